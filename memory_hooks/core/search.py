"""The one search for words and phrases: many of them at once, or one with its places."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from memory_hooks.core.patterns import places

_IN_A_WORD = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
_FEW_PHRASES = 64  # for no more, the library can rule out a text twenty times as fast
_MOST_IN_A_TABLE = 15_000  # phrases; a full table searches faster, but is slow to build for more
_SPACE = ord(" ")
_WORDS_ONLY = bytes(byte if byte in _IN_A_WORD else _SPACE for byte in range(256))

Test = Callable[[str], object]  # of a line in lower case, with `¤` in the phrase's place


class Phrase(NamedTuple):
    """Something to look for in the notes, in any letter case."""

    text: str
    test: Test | None = None
    company: Collection[str] = ()  # words in lower case, of which the note says at least half


class Finder:
    """Tells which of some phrases a text holds, other than as parts of longer words."""

    def __init__(self, phrases: Iterable[str]) -> None:
        from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

        spelled = {phrase: phrase.encode(errors="replace") for phrase in phrases if phrase}
        # A word may be part of a great many others, so it is sought between spaces. The rest are rare.
        self._words = [phrase for phrase, data in spelled.items() if _IN_A_WORD.issuperset(data)]
        self._others = [phrase for phrase, data in spelled.items() if not _IN_A_WORD.issuperset(data)]
        kind = Implementation.DFA if len(spelled) <= _MOST_IN_A_TABLE else None
        self._find_words = BytesAhoCorasick([b" %s " % spelled[w] for w in self._words], implementation=kind)
        self._find_others = BytesAhoCorasick([spelled[p] for p in self._others], implementation=kind)
        is_few = 0 < len(spelled) <= _FEW_PHRASES
        self._quick = BytesAhoCorasick(list(spelled.values()), MatchKind.LeftmostFirst) if is_few else None

    def __call__(self, data: bytes) -> list[str]:
        if self._quick and not self._quick.find_matches_as_indexes(data):
            return []
        spaced = b" %s " % data.translate(_WORDS_ONLY)
        words = self._find_words.find_matches_as_indexes(spaced, overlapping=True) if self._words else ()
        others = self._find_others.find_matches_as_indexes(data, overlapping=True) if self._others else ()
        # `spaced` is one byte ahead, so these are the two bytes that meet at each edge.
        whole = {n for n, a, b in others if _SPACE in spaced[a : a + 2] and _SPACE in spaced[b : b + 2]}
        return [self._words[n] for n in {hit[0] for hit in words}] + [self._others[n] for n in whole]


def _continues(char: str) -> bool:
    return char == "_" or (char.isascii() and char.isalnum())


def phrase_places(text: str, phrase: str) -> Iterator[int]:
    """Yields where a phrase stands, other than as part of a longer word."""
    starts_a_word, ends_a_word = _continues(phrase[:1]), _continues(phrase[-1:])
    for at in places(phrase, text):
        before, after = text[at - 1 : at], text[at + len(phrase) : at + len(phrase) + 1]
        if not (starts_a_word and _continues(before)) and not (ends_a_word and _continues(after)):
            yield at


def has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and next(phrase_places(text, phrase), None) is not None


def lines_with(text: str, phrase: str) -> Iterator[tuple[int, str]]:
    """Yields each line that holds the phrase, with its number."""
    number, counted, end = 1, 0, -1
    for at in phrase_places(text, phrase):
        if at > end:
            number, counted = number + text.count("\n", counted, at), at
            end = found if (found := text.find("\n", at)) >= 0 else len(text)
            yield number, text[text.rfind("\n", 0, at) + 1 : end]
