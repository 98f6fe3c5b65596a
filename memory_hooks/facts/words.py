"""Which files of the code and its settings hold a phrase, now or in an earlier commit.

Phrases are announced first and looked up together, in one pass over the files.
"""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

from memory_hooks.core.encoding import decode_lossy
from memory_hooks.core.search import Finder
from memory_hooks.facts.files import Files
from memory_hooks.repo.snapshot import Snapshot

LARGEST_FILE = 2**20  # a larger one was made by a program
_FEW_PHRASES = 12  # git searches for each one in turn
_MANY_FILES = 5000  # from here on, git finds a few phrases sooner than they can be read
_MOST_KEPT = 64 * 2**20  # bytes


def as_utf8(data: bytes) -> bytes:
    return (
        decode_lossy(data).encode(errors="replace") if data.startswith((b"\xff\xfe", b"\xfe\xff")) else data
    )


class Words:
    def __init__(self, snapshot: Snapshot, files: Files) -> None:
        self._snapshot, self._files = snapshot, files
        self._expected: set[str] = set()
        self._found: dict[str, list[str]] = {}
        self._kept: dict[str, bytes] = {}
        self._room = _MOST_KEPT

    def expect(self, phrases: Iterable[str]) -> None:
        """These may be asked for. The first search finds them all."""
        self._expected.update(phrases)

    def search_expected(self) -> None:
        """Looks for all that were announced, in one pass."""
        wanted, self._expected = self._expected.difference(self._found), set()
        if not wanted:
            return
        found: dict[str, list[str]] = {phrase: [] for phrase in wanted}
        finder, unread = Finder(wanted), [path for path in self._searched if path not in self._kept]
        for path, data in chain(self._kept.items(), self._read(self._likely_files(unread, wanted))):
            for phrase in finder(data):
                found[phrase].append(path)
        self._found |= {phrase: sorted(paths) for phrase, paths in found.items()}

    def load(self) -> None:
        """Reads the files now, as many as can be kept, ahead of many searches."""
        for _ in self._read(self._searched):
            if self._room <= 0:
                break

    def contents(self, paths: list[str]) -> Iterator[bytes]:
        """Returns the bytes of each file, without reading again those that a search has kept."""
        kept = [self._kept.get(path) for path in paths]
        unread = self._files.bytes_of([path for path, data in zip(paths, kept, strict=True) if not data])
        return (data or next(unread) for data in kept)

    def _read(self, paths: list[str]) -> Iterator[tuple[str, bytes]]:
        """Keeps what it reads for the next search, while there is room."""
        for path, raw in zip(paths, self._files.bytes_of(paths), strict=True):
            data = as_utf8(raw) if len(raw) <= LARGEST_FILE else b""
            if self._room > 0:
                self._kept[path] = data
                self._room -= len(data)
            yield path, data

    @cached_property
    def _searched(self) -> list[str]:
        from memory_hooks.facts.languages import is_searched

        foreign = set(self._snapshot.foreign_among(self._snapshot.files))
        return [path for path in self._snapshot.files if is_searched(path) and path not in foreign]

    def _likely_files(self, paths: list[str], phrases: set[str]) -> list[str]:
        if len(phrases) > _FEW_PHRASES or len(paths) < _MANY_FILES:
            return paths
        from memory_hooks.repo.grep import may_hold

        return may_hold(self._snapshot, paths, [phrase.encode(errors="replace") for phrase in phrases])

    def files_containing(self, phrase: str) -> list[str]:
        if phrase not in self._found:
            self._expected.add(phrase)
            self.search_expected()
        return self._found[phrase]
