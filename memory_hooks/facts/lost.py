"""What the code has lost since some notes were written: its old lines, and the numbers that were changed.

For a change that is its diff. For an audit it is the versions of the files that stood beside each version of
the notes. This only says where to look: a verdict rests on the commit that wrote the claim.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby, islice, starmap
from typing import NamedTuple

from memory_hooks.claims.document import Document
from memory_hooks.claims.values import numbers
from memory_hooks.core.paths import basename
from memory_hooks.core.search import Finder
from memory_hooks.facts.files import Files
from memory_hooks.facts.history import History
from memory_hooks.facts.languages import (
    COMMENT,
    LONGEST_LINE,
    is_manual,
    is_of_the_product,
    is_searched,
    is_trace,
)
from memory_hooks.facts.replacements import ValueChange, changed_values, leads_of_numbers
from memory_hooks.facts.words import LARGEST_FILE, Words, as_utf8

# A line that was copied forward may name what went before it was written, so these many days count too.
_EARLIER_DAYS = (1, 2, 4, 8, 32, 128)
_COMMENT = re.compile(COMMENT.pattern.encode())
_MOST_VERSIONS = 200  # of a note
_MOST_OF_A_FILE = 24  # old versions. Of more, an even sample is read


class OldFile(NamedTuple):
    path: str
    blob: str


class LostValue(NamedTuple):
    change: ValueChange
    old_path: str
    path: str


class Lost:
    def __init__(self, history: History, files: Files, words: Words, notes: Sequence[Document]) -> None:
        self._history, self._files, self._words, self._notes = history, files, words, notes
        self._found: dict[str, list[OldFile]] = {}

    def search(self, phrases: Iterable[str]) -> None:
        """Looks for many phrases in one pass."""
        wanted = set(phrases).difference(self._found)
        self._found |= {phrase: [] for phrase in wanted}
        if wanted:
            finder = Finder(wanted)
            for file, lines in self._lines_of_code.items():
                for phrase in finder(lines):
                    self._found[phrase].append(file)

    def lines_of(self, file: OldFile) -> str:
        """Returns the lines that an old file of code has lost, in no order."""
        return self._lines_of_code[file].decode(errors="replace")

    def files_with(self, phrase: str) -> list[OldFile]:
        """Returns the old files that had the phrase on a line that has gone, each path's newest first."""
        if phrase not in self._found:
            self.search([phrase])
        return self._found[phrase]

    @cached_property
    def values(self) -> list[LostValue]:
        found: dict[LostValue, None] = {}
        for old_path, versions in groupby(self._lines, key=lambda pair: pair[0].path):
            if is_of_the_product(old_path) or is_manual(old_path):
                found |= dict.fromkeys(self._values_of(old_path, versions))
        return list(found)

    def _values_of(self, old_path: str, versions: Iterable[tuple[OldFile, bytes]]) -> Iterator[LostValue]:
        """A version is compared only if a line that it lost starts as one of today's does, up to a digit."""
        said, has_comments = self._numbers_said, not is_manual(old_path)
        lost = {file.blob: leads_of_numbers(lines.decode(errors="replace"), said) for file, lines in versions}
        path = self._present_path(old_path) if any(lost.values()) else None
        text = self._files.text(path) if path else ""
        today = leads_of_numbers(text)
        for blob, leads in lost.items():
            if path and (shared := leads & today):
                changes = changed_values(self._history.blob_text(blob) or "", text, has_comments, shared)
                yield from (LostValue(change, old_path, path) for change in changes)

    @cached_property
    def _numbers_said(self) -> set[str] | None:
        """The first part of each number in the notes. None for a change, which picks its notes later."""
        if self._history.base:
            return None
        written = (number for note in self._notes for _, number in note.derive(numbers))
        return {number.replace(",", "").replace("_", "").partition(".")[0] for number in written}

    def _present_path(self, path: str) -> str | None:
        """Following every rename would be slow, so a committed one counts only if the file kept its name."""
        if self._files.is_file(path):
            return path
        namesakes = self._files.ending_in(basename(path))
        return self._history.moves("").get(path) or (namesakes[0] if len(namesakes) == 1 else None)

    @cached_property
    def _lines_of_code(self) -> dict[OldFile, bytes]:
        return {file: lines for file, lines in self._lines if not is_manual(file.path)}

    @cached_property
    def _lines(self) -> list[tuple[OldFile, bytes]]:
        """For each old file, the lines that neither today's nor a newer old one has, less its comments."""
        if not self._history.knows_every_name:
            return []
        old = list(self._old_files())
        moves = {  # code that moves among the tests has left the product
            path: now
            for path, now in self._history.moves("").items()
            if is_of_the_product(now) or not is_of_the_product(path)
        }
        paths = {path: now for path, _ in old if self._files.is_file(now := moves.get(path, path))}
        today = self._words.contents(list(paths.values()))  # in the order of `old`
        found, last, seen = [], "", set[bytes]()
        for file, data in zip(old, self._history.blobs([file.blob for file in old]), strict=True):
            if file.path != last:
                last, seen = file.path, set(next(today).split(b"\n") if file.path in paths else [b""])
            lines = set(as_utf8(data).split(b"\n")) - seen if len(data) <= LARGEST_FILE else set()
            seen |= lines
            code = (line[:LONGEST_LINE] for line in lines if is_manual(file.path) or not _COMMENT.match(line))
            found += [(file, b"\n".join(code))] if lines else []
        return found

    def _old_files(self) -> Iterator[OldFile]:
        replaced = self._history.replaced_since(self._moments(), self._is_wanted)
        for _, group in groupby(replaced, key=lambda version: version[0]):
            versions = list(group)
            yield from starmap(OldFile, versions[:: len(versions) // _MOST_OF_A_FILE + 1])

    def _is_wanted(self, path: str) -> bool:
        """An audit leaves the tests out, whose old versions are most of a history."""
        is_code = is_searched(path) if self._history.base else is_of_the_product(path)
        return (is_code or is_manual(path)) and not is_trace(path) and not self._files.is_foreign(path)

    def _moments(self) -> list[int]:
        """Returns the places in history at which the notes were written, in order."""
        history, found = self._history, set()
        if history.base:
            return [history.base.order]
        for note in self._notes:
            dated = history.at(self._files.dates[note.path]) if note.path in self._files.dates else None
            events = islice(history.versions(note.path), _MOST_VERSIONS)
            revisions = [dated] if dated else [event.revision for event in events]
            found |= {revision.order - before for revision in revisions for before in (0, 1)}
            found |= {first.committed - days * 86_400 for first in revisions[-1:] for days in _EARLIER_DAYS}
        return sorted(found)
