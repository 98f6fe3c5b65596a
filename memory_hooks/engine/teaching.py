"""Showing the redactor the secrets in memory before anything is printed.

A password is known only by the label beside it, and may be quoted without one from any other note.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from memory_hooks.claims.document import Document
from memory_hooks.core.patterns import lowered, places, regex
from memory_hooks.facts import Facts

_FEW_NOTES = 200  # are all scanned sooner than they are searched
_MOST_FOR_A_WORD = 5  # notes
_REACH = 200  # characters between a value and its label
_WORD = regex(r"[^\s`\"'()\[\]<>|,;/]{4,}")


def teach(facts: Facts, notes: Collection[str]) -> None:
    facts.files.load(sorted(notes))
    for path in sorted(notes):
        facts.secrets(facts.files.document(path))


def teach_about(facts: Facts, unscanned: set[str], texts: Iterable[str]) -> None:
    """Scans the notes that could show one of the texts to hold a secret."""
    if len(unscanned) <= _FEW_NOTES:
        teach(facts, unscanned)
        return
    shared = _sharing_a_word(facts, unscanned, texts)
    facts.files.load(list(shared))
    for path, words in shared.items():
        passages = "\n\n".join(_passages(facts.files.text(path), words))
        facts.secrets(Document(path, passages.encode(errors="replace")))


def _sharing_a_word(facts: Facts, notes: set[str], texts: Iterable[str]) -> dict[str, list[str]]:
    """Returns the first few notes that hold each word of the texts, with their words."""
    words = {word.strip("*_.:-#{}") for text in texts for word in _WORD.findall(text)}
    words, paths = set(filter(_may_be_a_password, words)), sorted(notes)
    found, seen = {}, Counter[str]()
    for at in range(0, len(paths), _FEW_NOTES):  # the common words soon drop out, and the search speeds up
        sought = [word for word in words if seen[word] < _MOST_FOR_A_WORD]
        for path, held in facts.notes.saying(sought, paths[at : at + _FEW_NOTES]).items():
            seen.update(held)
            if rare := [word for word in held if seen[word] <= _MOST_FOR_A_WORD]:
                found[path] = rare
    return found


def _passages(text: str, words: list[str]) -> Iterator[str]:
    """Yields the paragraphs around each word, far enough to take in its label or the head of its table."""
    lower, end = lowered(text), 0
    for at in sorted(at for word in words for at in places(lowered(word), lower)):
        if at + _REACH > end and end < len(text):
            end = (text + "\n\n").find("\n\n", min(at + 2 * _REACH, len(text)))
            yield text[max(text.rfind("\n\n", 0, max(at - _REACH, 0)), 0) : end]


def _may_be_a_password(word: str) -> bool:
    """Printing an ordinary word gives nothing away."""
    from memory_hooks.secrets.values import is_password

    return not (word.isalpha() and (word.islower() or word.istitle())) and is_password(word, certain=True)
