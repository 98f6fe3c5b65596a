"""Picks lines of one note: those that say a phrase, and those that a change wrote."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from memory_hooks.claims.document import Document
from memory_hooks.core.patterns import Wording, lowered, regex
from memory_hooks.core.search import Phrase, Test, phrase_places

Lines = Collection[int] | None  # None stands for a whole note

_HEADING = regex(r"#{1,6} |[=-]{3,}\s*$|.*<\w+ [^>]*(?:id|name)=")
REACH = 200  # characters on each side of a phrase that its test sees
_UNDER_A_LEAD = 40  # lines
WITH_A_DIGIT = regex(r"\d").search
NUMBER = r"(?:\d|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty)\b)"
MAY_COUNT = Wording(rf"{NUMBER}|^\s*[-*+|`~]").search  # a line may lead in to counts in a list or a block


def lines_saying(text: str, phrases: Iterable[Phrase]) -> dict[int, set[str]]:
    """Returns the lines that say any of the phrases, each with those that it says, in lower case."""
    text, found = lowered(text), dict[int, set[str]]()
    number, counted = 1, 0
    for at, phrase in sorted(_places_that_pass(text, phrases)):
        number, counted = number + text.count("\n", counted, at), at
        found.setdefault(number, set()).add(phrase)
    return found


def _places_that_pass(text: str, phrases: Iterable[Phrase]) -> Iterator[tuple[int, str]]:
    tests: dict[str, list[Test | None]] = {}
    says = cache(text.__contains__)  # many phrases have the same company
    for phrase, test, company in phrases:
        if 2 * sum(map(says, company)) >= len(company):
            tests.setdefault(lowered(phrase), []).append(test)
    for phrase, at in ((one, at) for one in tests for at in phrase_places(text, one)):
        before = text[max(at - REACH, 0) : at].rpartition("\n")[2]
        after = text[at + len(phrase) : at + len(phrase) + REACH].partition("\n")[0]
        if any(test is None or test(f"{before}¤{after}") for test in tests[phrase]):
            yield at, phrase


def written_lines(note: Document, other: Document) -> Lines:
    """The lines that the other version of a note lacks, and those whose meaning depends on one of them."""
    ours, theirs = Counter(note.lines), Counter(other.lines)
    if note.path != other.path or not other.text or any(map(_HEADING.match, theirs - ours)):
        return None
    found, lead, is_in_a_new_section = set(), -_UNDER_A_LEAD, False
    for number, line in enumerate(note.lines, 1):
        differs = bool(line.strip()) and ours[line] != theirs[line]
        is_in_a_new_section = differs if _HEADING.match(line) else is_in_a_new_section
        lead = number if differs and line.rstrip(" *").endswith((":", "：", "/")) else lead
        if differs or is_in_a_new_section or number - lead < _UNDER_A_LEAD:
            found.add(number)
    return found
