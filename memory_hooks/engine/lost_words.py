"""The names and the values that a change took out of the code, as phrases to look for in the notes."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import Wording, lowered, regex
from memory_hooks.core.search import Phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change
from memory_hooks.facts.languages import (
    DERIVES_NAMES,
    LONGEST_LINE,
    SOURCE_SUFFIXES,
    is_a_comment,
    is_manual,
    is_of_the_product,
    is_searched,
    is_trace,
)
from memory_hooks.repo.diff import Delta

if TYPE_CHECKING:
    from memory_hooks.facts.lost import LostValue

_WITH_A_UNIT = rb"([0-9](?<![0-9.][0-9])[0-9.]*+)[a-z]{1,8}\b"
_TOKEN = regex(r"(?a)(?:[@/]|\.(?<![\w)\]]\.)(?=\w++/))?\w++(?:[./-]\w++)*+")
_LITERAL = regex(r"(?a)[\w#@][\w#@+.-]*+(?::\w[\w.-]*+)*+")
_PART = regex(r"(?a)\w++(?:-\w++)*+")
_GIVEN_A_VALUE = regex(r"(?a)([A-Za-z_][\w-]{3,}+)(?=[\"']?(?: ?: ?\S+| \w+)? *[ :=,]>? *[\d\"'tTfF-]|: \w)")
STANDS_OUT = regex(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|\w[_./:+-]\w|^[/#]|^\d{6}|\d[a-z]")
_MARKED = regex(r"""(?a)(?:(?<=["'])(?=[a-z]++(?:["']| [<\[{]))|(?<= )(?=[a-z]++\()|(?<=--))[a-z]++""")
_OF_A_ROUTE = regex(r"""["']/?([\w{:<][\w{}:<>/-]{1,100}?)/?["']""")
_ENDS_A_SPAN = Wording(r"`[^` ]*¤[`(<!]")
_IN_A_ROUTE = Wording(r"(?:[ `(|*]|:\d{4})(?:/[\w{}:<>\[\]-]+)*¤")
_IN_CODE = Wording(r"`[^` ]*¤|(?:^[\s$]*|`)[\w./-]+(?: [\w-]+){0,4} ¤|--¤")
# So many names get a look at the file that lost them. Of more, the notes are first asked which count.
_MOST_CHECKED = 300


def removed_code(change: Change) -> Iterator[tuple[Delta, str]]:
    """The code that each file lost."""
    for delta in change.edited:
        old = change.old.files.document(delta.old or "")
        removed, _ = change.differing_lines(delta)
        if removed and is_searched(old.path) and not is_trace(old.path) and not old.problem:
            yield delta, "\n".join(line[:LONGEST_LINE] for line in removed if not is_a_comment(line))


def tokens_in(code: str) -> set[str]:
    """The names in some code, and the parts of those that are joined by dots, slashes or hyphens."""
    tokens = set(_TOKEN.findall(code.replace("://", " ")))
    parts = {part for token in tokens for word in _PART.findall(token) for part in (word, *word.split("-"))}
    return {token for token in tokens | parts | set(_LITERAL.findall(code)) if len(token) > 2}


def lost_names(change: Change) -> Iterator[Phrase]:
    """Yields the names that a note says and the code may have lost, or that left for another file."""
    lost, said = _lost_and_said(change)
    if not lost:
        return
    from memory_hooks.facts.replacements import kebab

    for name, (delta, _) in lost.items():
        if _derives_names(change, delta) and kebab(name) != name:
            yield Phrase(kebab(name), _IN_CODE.search)
    names = {name for found in said.values() for name in found if name in lost}
    spellings = {name: _spelling(name, lost[name][1]) for name in names}
    change.new.words.expect([*names, *spellings.values()])
    for name in names:
        if _may_be_gone(change.new, name, spellings[name]):
            yield Phrase(name, None if STANDS_OUT.search(name) else _IN_CODE.search)
        else:  # it lives on elsewhere, so it can be stale only in a note that names the file which lost it
            yield Phrase(name, _ENDS_A_SPAN.search, (lowered(basename(lost[name][0].old or "")),))


def _lost_and_said(change: Change) -> tuple[dict[str, tuple[Delta, str]], dict[str, list[str]]]:
    """Returns each name with the file and the code that lost it, and the names that each note says."""
    removed = [(delta, code, _likely_names(delta.old or "", code)) for delta, code in removed_code(change)]
    sought, notes, said = {token for *_, tokens in removed for token in tokens}, change.new.notes, None
    if len(sought) > _MOST_CHECKED:
        said = notes.saying(sought, notes.prose)
        sought = {token for found in said.values() for token in found}
    lost = {
        token: (delta, code)
        for delta, code, tokens in removed
        for token in tokens & sought
        if not _is_kept(change, delta, token, code)
    }
    return lost, said or (notes.saying(lost, notes.prose) if lost else {})


def _may_be_gone(facts: Facts, name: str, spelling: str) -> bool:
    """Any string keeps a name alive, unless a note may mean a definition by it, which takes code."""
    from memory_hooks.facts.presence import Presence, presence

    enough = Presence.IN_USE if name.isidentifier() or name[0].isupper() else Presence.IN_TEXT
    is_a_lost_string = spelling != name and presence(facts, spelling) < Presence.IN_TEXT
    return is_a_lost_string or presence(facts, name, enough) < enough


@remembered
def _derives_names(change: Change, delta: Delta) -> bool:
    return bool(DERIVES_NAMES.search(change.old.files.text(delta.old or "")))


def _spelling(name: str, code: str) -> str:
    """A plain word that was a whole string is gone when no such string is left."""
    quoted = [quote + name + quote for quote in "\"'"]
    return next((one for one in quoted if one in code and name.isalpha() and name.islower()), name)


def _likely_names(path: str, code: str) -> set[str]:
    """Returns the words that stand out by their shape, or that the code quotes, calls or takes as options.

    In settings and schemas, which need no quotes, any word may be a name.
    """
    if path.endswith(".sql") or not path.endswith(SOURCE_SUFFIXES):
        return tokens_in(code)
    marked = set(_MARKED.findall(code))
    return {one for one in tokens_in(code) if STANDS_OUT.search(one) or one[0].isupper() or one in marked}


def _is_kept(change: Change, delta: Delta, token: str, code: str) -> bool:
    """Whether the file has as much of the name as it had."""
    from memory_hooks.facts.presence import Presence, presence_in

    spelling, old = _spelling(token, code), delta.old or ""
    enough = Presence.IN_USE if spelling == token else Presence.LITERAL
    left = presence_in(delta.new or "", change.new.files.text(delta.new or ""), spelling, enough)
    return left >= enough or left >= presence_in(old, change.old.files.text(old), spelling, enough)


def lost_parts_of_routes(change: Change) -> Iterator[Phrase]:
    """The strings that a file lost and that may be part of a route, where a note has them after a slash."""
    for delta, code in removed_code(change):
        now = change.new.files.text(delta.new or "")
        for string in _OF_A_ROUTE.finditer(code) if (delta.old or "").endswith(SOURCE_SUFFIXES) else ():
            if string[0] not in now:
                yield Phrase("/" + string[1].rpartition("}/")[2], _IN_A_ROUTE.search)


def names_given_a_value(change: Change) -> Iterator[Phrase]:
    moved_out = (d.old or "" for d in change.deltas if d.new and d.old and not is_of_the_product(d.new))
    texts = [change.old.files.text(path) for path in moved_out if is_of_the_product(path)]
    for code in (*(code for _, code in removed_code(change)), *texts):
        for name in _GIVEN_A_VALUE.findall(code):
            if STANDS_OUT.search(name) or name.isupper():
                yield Phrase(name, _is_followed_by_a_value)


def _is_followed_by_a_value(line: str) -> bool:
    from memory_hooks.claims.values import FOLLOWED_BY_A_VALUE

    return bool(FOLLOWED_BY_A_VALUE.search(line))


def lost_values(change: Change) -> Iterator[Phrase]:
    """Each number that was replaced, on a line that may be about the same thing."""
    replaced = list(_replaced_values(change))
    if not replaced:
        return
    from memory_hooks.checks.ties import may_be_tied, may_carry_on_a_line, name_of, spellings

    with_units = _numbers_with_units(change)
    for lost in replaced:
        for value in spellings(lost):
            plain = (value, f"v{value}", f"{int(value):,}" if value.isdigit() else value)
            for text in {*plain, *with_units.get(value, ())}:
                yield Phrase(text, partial(may_be_tied, value, lost))
                yield Phrase(text, may_carry_on_a_line, (name_of(lost).lower(),))


def _replaced_values(change: Change) -> Iterator["LostValue"]:
    for delta in change.edited:
        old, new = delta.old or "", delta.new or ""
        removed = "".join(change.differing_lines(delta)[0])
        if new and (is_of_the_product(old) or is_manual(old)) and any(map(str.isdigit, removed)):
            from memory_hooks.facts.lost import LostValue
            from memory_hooks.facts.replacements import changed_values

            before, after = change.old.files.text(old), change.new.files.text(new)
            yield from (LostValue(one, old, new) for one in changed_values(before, after, not is_manual(old)))


def _numbers_with_units(change: Change) -> dict[str, set[str]]:
    """Maps each number to the words, such as `30s`, in which the notes join it to a unit."""
    found: dict[str, set[str]] = {}
    for data in change.new.files.lowered(change.new.notes.prose):
        for match in re.finditer(_WITH_A_UNIT, data):
            found.setdefault(match[1].decode(), set()).add(match[0].decode())
    return found
