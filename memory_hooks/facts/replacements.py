"""What replaced what between two versions of a file, in any language: a name, or a number."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from memory_hooks.core.patterns import regex
from memory_hooks.core.search import has_phrase, lines_with
from memory_hooks.facts.languages import is_a_comment

_LONGEST_LINE, _MOST_LINES, _LONGEST_BLOCK = 400, 10, 8
_MOST_ALIKE = 50  # changed lines that start alike. More are a table of data
_NUMBER = regex(r"(?a)(?<![\d#_])(?<!\d\.)(?:(?<![A-Za-uw-z])|(?=\d+\.\d))\d++(?:[._]\d++)*+")
_A_DATE = regex(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+-]++)?")  # its parts are no values
_DIGITS = regex(r"[0-9]+")
_AT_A_DIGIT = regex(r"\n[ \t]*+([^0-9\n]*+)([0-9].*)")
_WORD = regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_UNIT = regex(r"(?: ?\* ?|[ .])?[A-Za-z][\w.]*")
_SHORT_UNIT = regex(r"[A-Za-z]{1,3}\b")
_A_NAME = r"([\w@./#](?:[\w./:@+-]|\{\w+\})*?)"
_OPENS_A_REMARK = regex(r"\s(?:#|//) ")


class ValueChange(NamedTuple):
    """A number that became another on a line that is otherwise much the same."""

    old: str
    new: str
    old_line: str
    new_line: str
    before: str  # the text before the number; where that names nothing, the line that does too
    after: str
    head: str  # the line that opens the block around it
    new_unit: str  # what follows the new number, if the old one was followed by another unit


def words_of(text: str) -> list[str]:
    """The words of names and of prose alike, in lower case: `maxRows` and `MAX_ROWS` have the same."""
    return [word.lower() for word in _WORD.findall(text)]


def kebab(name: str) -> str:
    return "-".join(words_of(name))


def has_number(text: str, number: str) -> bool:
    """Whether the text gives that number, with or without a unit, and not as a part of a longer one."""
    return number in (found.replace("_", "") for found in _NUMBER.findall(text))


def new_name(old_text: str, new_text: str, name: str) -> str | None:
    """The name that stands where this one stood. None unless there is just one.

    It must also be new to the file, unless it is the string that an unchanged call is given.
    """
    old, new = ({line.strip() for _, line in lines_with(text, name)} for text in (old_text, new_text))
    removed = sorted(line for line in old - new - {name} if len(line) < _LONGEST_LINE)[:_MOST_LINES]
    for in_its_place in (_on_the_same_line, _between_the_same_signs):
        found: set[str] = set()
        for line in removed:
            lead = line.partition(name)[0]
            alike = [other for other in _added_lines(old_text, new_text) if other.startswith(lead)]
            candidates = in_its_place(line, name, alike) if alike else ()
            is_telling = in_its_place is _on_the_same_line and _is_an_argument(name, line)
            names = {one for one in candidates if is_telling or not _was_there(old_text, one, name)} - {name}
            found |= names if len(names) == 1 else set()
        if found:
            return found.pop() if len(found) == 1 else None
    return None


def _is_an_argument(name: str, line: str) -> bool:
    return f'("{name}"' in line or f"('{name}'" in line


def _was_there(old_text: str, candidate: str, name: str) -> bool:
    """`profiles.json` is new to a text that had it only as a part of `auth-profiles.json`."""
    return has_phrase(old_text.replace(name, " ") if candidate in name else old_text, candidate)


@lru_cache(32)
def _added_lines(old_text: str, new_text: str) -> list[str]:
    added = set(new_text.split("\n")).difference(old_text.split("\n"))
    return [line for line in map(str.strip, added) if len(line) < _LONGEST_LINE]


def _on_the_same_line(line: str, name: str, added: list[str]) -> Iterator[str]:
    first, *rest = map(re.escape, line.split(name))
    shape = re.compile(first + _A_NAME + r"(?:\1)".join(rest))
    return (match[1] for match in map(shape.fullmatch, added) if match)


def _between_the_same_signs(line: str, name: str, added: list[str]) -> Iterator[str]:
    """Where more of the line has changed, the new name must keep half of the old one's words."""
    before, _, after = line.partition(name)
    shape = re.compile(re.escape(before) + _A_NAME + (re.escape(after[:1]) or "$"))
    words = set(words_of(name))
    names = (match[1] for match in map(shape.match, added) if match)
    return (one for one in names if 2 * len(words.intersection(words_of(one))) >= max(len(words), 2))


def changed_values(
    old_text: str, new_text: str, has_comments: bool = True, leads: Collection[str] | None = None
) -> list[ValueChange]:
    """Lines are paired by being the same but for their numbers, or else the same up to a number.

    `leads` limits that to certain lines, as `leads_of_numbers` gives them.
    """
    leads = leads_of_numbers(new_text) if leads is None else leads
    old, new = _numbered_lines(old_text, leads), _numbered_lines(new_text, leads)
    removed, added = (
        [
            number
            for lead in sorted(old.keys() & new.keys())
            if len(lines := [line for line in own[lead] if line not in other[lead]]) <= _MOST_ALIKE
            for line in lines
            for number in _numbers_on(*line, _head(text, own[lead][line]))
        ]
        for text, own, other in ((old_text, old, new), (new_text, new, old))
    )
    pairs: dict[_Number, _Number] = {}
    for likeness in (_whole_line, _start_of_line, _with_any_unit):
        groups: dict[tuple[str, str] | None, tuple[list[_Number], list[_Number]]] = {}
        for side, numbers in enumerate((removed, added)):
            for number in numbers:
                groups.setdefault(likeness(number), ([], []))[side].append(number)
        for key, (went, came) in groups.items():
            if key and len(went) == len(came):
                pairs = dict(zip(went, came, strict=True)) | pairs
    return [
        ValueChange(
            was.value, now.value, was.line, now.line, was.before, was.after, was.head, _new_unit(was, now)
        )
        for was, now in pairs.items()
        if not has_phrase(now.line, was.value) or was.line.count(was.value) > 1
        if was.value != now.value and not (has_comments and _is_in_a_comment(was))
    ]


def _is_in_a_comment(number: "_Number") -> bool:
    before = number.line[: number.start]
    return is_a_comment(before) or bool(_OPENS_A_REMARK.search(before))


def leads_of_numbers(text: str, numbers: set[str] | None = None) -> set[str]:
    """Returns the text before the first digit of each line that has one of the numbers, or any."""
    return {
        lead
        for lead, rest in _AT_A_DIGIT.findall("\n" + text)
        if numbers is None or not numbers.isdisjoint(_DIGITS.findall(rest.replace("_", "")))
    }


class _Number(NamedTuple):
    value: str
    line: str
    start: int
    before: str
    after: str
    head: str


def _numbered_lines(text: str, leads: Collection[str]) -> dict[str, dict[tuple[str, str], int]]:
    """Maps each of the leads to the lines that start with it and go on with a digit.

    A line comes with its owner, and with the place where it ends.
    """
    found: dict[str, dict[tuple[str, str], int]] = {}
    for lead, matches in _by_lead(text).items():
        for match in matches if lead in leads else ():
            if len(match[0]) <= _LONGEST_LINE:
                line, end = match[0].strip(), match.end() - 1
                found.setdefault(lead, {})[line, _owner(line, text, end)] = end
    return found


@lru_cache(2)  # today's text is compared with one old version after another
def _by_lead(text: str) -> dict[str, list[re.Match[str]]]:
    found: dict[str, list[re.Match[str]]] = {}
    for match in _AT_A_DIGIT.finditer("\n" + text):
        found.setdefault(match[1], []).append(match)
    return found


def _owner(line: str, text: str, end: int) -> str:
    """The line that says whose version or default a line gives: the one above, or the head of its block."""
    if "version" in line[:30].lower():
        return "".join(_lines_up_to(text, end)[-2:-1]).strip()[:100]
    return _head(text, end) if line.lstrip("\"'").lower().startswith("default") else ""


def _head(text: str, end: int) -> str:
    """The nearest line above that is indented less. If that opens a call, a first string says more."""
    lines = _lines_up_to(text, end)
    for above, below in reversed(list(pairwise(lines))):
        if above.strip() and _indent(above) < _indent(lines[-1]):
            is_named_below = above.rstrip().endswith("(") and below.lstrip().startswith(("'", '"'))
            return (below if is_named_below else above).strip()[:100]
    return ""


def _lines_up_to(text: str, end: int) -> list[str]:
    return text[max(end - _LONGEST_BLOCK * _LONGEST_LINE, 0) : end].split("\n")[-_LONGEST_BLOCK:]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _numbers_on(line: str, above: str, head: str) -> Iterator[_Number]:
    for match in _NUMBER.finditer(_A_DATE.sub(lambda date: " " * len(date[0]), line)):
        before = line[: match.start()]
        is_bare = above and set(words_of(before)) <= {"required", "version", "v", "default", "value"}
        lead = f"{above}\n{before}" if is_bare else before
        yield _Number(match[0].replace("_", ""), line, match.start(), lead, line[match.end() :], head)


def _whole_line(number: _Number) -> tuple[str, str]:
    return _NUMBER.sub("0", number.before), _NUMBER.sub("0", number.after)


def _start_of_line(number: _Number) -> tuple[str, str] | None:
    lead = number.before.rpartition("\n")[2]
    return (_NUMBER.sub("0", lead), number.after[:2].rstrip(",; ")) if len(words_of(lead)) else None


def _with_any_unit(number: _Number) -> tuple[str, str] | None:
    """Pairs `768Mi` with `2Gi`."""
    return _start_of_line(number._replace(after="")) if _SHORT_UNIT.match(number.after) else None


def _new_unit(was: _Number, now: _Number) -> str:
    old, new = (unit[0] if (unit := _UNIT.match(number.after)) else "" for number in (was, now))
    return new if old and old != new else ""
