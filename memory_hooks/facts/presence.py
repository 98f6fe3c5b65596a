"""How much of a name is left in the code."""

from collections.abc import Iterator
from enum import IntEnum
from itertools import islice

from memory_hooks.core.memo import remembered
from memory_hooks.core.patterns import regex
from memory_hooks.core.search import phrase_places
from memory_hooks.facts import Facts
from memory_hooks.facts.definitions import definitions_of
from memory_hooks.facts.languages import (
    SOURCE_SUFFIXES,
    code_of,
    is_a_comment,
    is_test_or_sample,
    is_trace,
    language_of,
    without_noise,
)

_SIGNS = frozenset("\"'#/-")  # with which a string or a comment may start
_LONG_COMMENTS = (("/*", "*/"), ("<#", "#>"), ("\n=begin", "\n=end"))
_LONG_QUOTES = ('"""', "'''", "`")
_GENERATED = regex(
    r"(?im)do not edit|@generated|^\W*(?:this \w+ (?:is|was) |code |auto\w*[- ]?)?generated (?:by|from|code)"
)
_SHOWS_THE_PRODUCT = regex(r"(?:^|/)(?:examples?|samples?)/|(?:^|/)docs?/.*\.html$")
_MOST_PLACES = 200
_MOST_FILES = 20  # what more of them hold is no leftover


class Presence(IntEnum):
    NONE = 0  # or only in comments
    LEFTOVER = 1  # in a test's strings or data, an example, a migration or generated code
    IN_TEXT = 2  # inside a longer string of the product's
    LITERAL = 3  # a string of the product's is just that name
    IN_USE = 4


def name_places(text: str, name: str) -> Iterator[int]:
    """Where a name stands by itself. `my-db` is only a part of `my-db-data`."""
    for at in phrase_places(text, name):
        before, after = text[max(at - 2, 0) : at], text[at + len(name) : at + len(name) + 2]
        is_continued = (before[-1:] == "-" and before[0].isalnum()) or (
            after[:1] == "-" and after[-1].isalnum()
        )
        if not (is_continued and "-" in name):
            yield at


@remembered
def presence(facts: Facts, name: str, enough: Presence = Presence.LITERAL) -> Presence:
    """Returns how much of a name today's code has. The search ends once it has found `enough`."""
    paths = facts.words.files_containing(name)
    kept = [path for path in paths if not is_trace(path)]
    if len(kept) > _MOST_FILES:
        return enough
    best = Presence.NONE if kept == paths else Presence.LEFTOVER
    for path in kept:
        best = max(best, presence_in(path, facts.files.text(path), name, enough))
        if best >= enough:
            return enough
    return best


def presence_in(path: str, text: str, name: str, enough: Presence) -> Presence:
    """Returns how much of a name one file has. Taking out its comments is slow, and comes last."""
    best, is_in_doubt = Presence.NONE, False
    for left in _line_by_line(path, text, name):
        best, is_in_doubt = max(best, left or Presence.NONE), is_in_doubt or left is None
        if best >= enough:
            break
    if best < enough and is_in_doubt and any(True for _ in name_places(code_of(path, text), name)):
        best = Presence.IN_USE
    if best <= Presence.LEFTOVER:
        return best
    is_only_shown = _SHOWS_THE_PRODUCT.search(path) and not (
        path.endswith(SOURCE_SUFFIXES) and definitions_of(name, path, text)
    )
    return Presence.LEFTOVER if is_only_shown or _GENERATED.search(text, 0, 300) else best


def _line_by_line(path: str, text: str, name: str) -> Iterator[Presence | None]:
    """What each line shows by itself. None for one that may be inside a long string or comment."""
    is_source, is_in_doubt = path.endswith(SOURCE_SUFFIXES), False
    most = Presence.LEFTOVER if is_test_or_sample(path) else Presence.IN_USE  # of what is not code
    for at in islice(name_places(text, name), _MOST_PLACES):
        before, after = (
            text[max(at - 500, 0) : at].rpartition("\n")[2],
            text[at + len(name) : at + len(name) + 2],
        )
        if is_a_comment(before) or (not is_source and " # " in before and '"' not in before):
            continue
        if not is_source:
            yield min(Presence.IN_TEXT if _is_prose(before) else Presence.IN_USE, most)
        elif _is_a_whole_string(before[-1:], after) or name[0] in "\"'":
            yield min(Presence.LITERAL, most)
        elif not _is_code_on_its_line(path, before):
            is_a_remark = " # " in before or " // " in before
            yield Presence.NONE if is_a_remark else min(_in_a_string(before), most)
        elif is_in_doubt := is_in_doubt or _may_be_in_a_long_string(path, text, at):
            yield None
        else:
            yield most if name.isdigit() else Presence.IN_USE


def _is_a_whole_string(before: str, after: str) -> bool:
    """Whether a name is all of a string, or all but a version, as a requirement is."""
    return before in ('"', "'") and (after[:1] == before or after in (">=", "==", "~="))


def _is_prose(before: str) -> bool:
    """A description in a data file: many words, and none of the signs of a command or of markup."""
    return before.count(" ") - len(before) + len(before.lstrip()) > 8 and not set(before) & set("$=<|")


def _is_code_on_its_line(path: str, before: str) -> bool:
    if _SIGNS.isdisjoint(before):
        return True
    return "\0" in without_noise(path, before + '\0"')  # in some languages a string must end


def _in_a_string(before: str) -> Presence:
    """`f"{name}"` and `"${name}"` use it."""
    return Presence.LITERAL if before.endswith(("$", "{")) else Presence.IN_TEXT


def _may_be_in_a_long_string(path: str, text: str, at: int) -> bool:
    """Whether a place may be in a string or a comment of several lines, by the marks of its language."""
    language = language_of(path)
    noise = language.noise.replace("\\", "") if language else ""
    comments = (marks for marks in _LONG_COMMENTS if marks[0].strip() in noise)
    is_open = any(text.rfind(start, 0, at) > text.rfind(end, 0, at) for start, end in comments)
    return is_open or any(text.count(mark, 0, at) % 2 for mark in _LONG_QUOTES if mark in noise)
