"""git's log, read as little as possible: one path at a time at first, and whole once that stops paying."""

import contextlib
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from memory_hooks.repo.diff import RENAMES, Delta, Row, compare, delta_of, moves, rows
from memory_hooks.repo.git import RAW, Git, GitError
from memory_hooks.repo.snapshot import ancestors, basename

_SINGLE_READS = 4
_LOG = ("log", *RAW, "--full-history", "--date-order", "--format=%H %ct %at %s")


class Revision(NamedTuple):
    """A commit. One with no id stands for changes that are not committed yet."""

    id: str
    committed: int
    authored: int
    subject: str


class Event(NamedTuple):
    revision: Revision
    delta: Delta


def _changes(output: bytes, git: Git) -> Iterator[tuple[Revision, Row]]:
    revision = Revision("", 0, 0, "")
    for item in rows(output, git.prefix):
        if isinstance(item, str):
            commit, committed, authored, subject = item.split(" ", 3)
            revision = Revision(commit, int(committed or 0), int(authored or 0), subject)
        else:
            yield revision, item


def _events(changes: Iterable[tuple[Revision, Row]]) -> list[Event]:
    return [Event(revision, delta_of(*row)) for revision, row in changes]


def events_between(git: Git, base: str, tip: str) -> list[Event]:
    """What each commit of a range changed, newest first. For a merge, what it changed itself."""
    output = git.run(*_LOG, "--no-renames", "-c", f"{base}..{tip}", "--", *git.whole_root)
    return _events(_changes(output, git))


class Log:
    """Events come newest first. A rename is a deletion and an addition, until `renames` is asked."""

    def __init__(self, git: Git, tips: list[str]) -> None:
        self.git, self._tips = git, tips
        self.failure = ""  # why some history could not be read
        self._read: dict[str, list[Event]] = {}
        self._renames: dict[str, dict[str, str]] = {}
        self._moved: dict[str, list[Row]] = {}
        self._whole = (*_LOG, *RENAMES, *tips, "--", *git.whole_root)
        self._meanwhile: Iterable[object] = ()
        self._reads_all = self._has_renames = False

    @cached_property
    def boundary(self) -> set[str]:
        """A shallow clone's oldest commits, which only seem to add every file."""
        if not self.git.shallow:
            return set()
        linked = os.path.exists(os.path.join(self.git.folder, "commondir"))
        return set(self.git.listed("../../shallow" if linked else "shallow"))

    def _plain(self, *pathspecs: str) -> bytes:
        try:
            return self.git.run(*_LOG, "--no-renames", *self._tips, "--", *pathspecs)
        except GitError as error:
            self.failure = str(error)
            return b""

    def read_ahead(self, meanwhile: Iterable[object]) -> None:
        """Starts on the whole log. Whoever has to wait for it takes steps of `meanwhile` instead."""
        self._meanwhile = meanwhile
        if not self._reads_all:
            self._reads_all = True
            self.git.run_ahead(*self._whole, long=True)

    @cached_property
    def _by_path(self) -> dict[str, list[tuple[Revision, Row]]]:
        """Under a file, all its changes. Under a folder, the deletions in it. Few are ever looked at."""
        self._reads_all = True
        for _ in self._meanwhile:
            if not self.git.is_running(*self._whole):
                break
        try:
            output, self._has_renames = self.git.run(*self._whole), True
        except GitError:  # finding renames takes contents, which a partial clone lacks
            output = self._plain(*self.git.whole_root)
        index: defaultdict[str, list[tuple[Revision, Row]]] = defaultdict(list)
        for change in _changes(output, self.git):
            revision, (description, old, new) = change
            if old and old != new:
                gone = revision, (description, old, None)
                for path in (old, *ancestors(old)):
                    index[path].append(gone)
                if new:
                    self._moved.setdefault(revision.id, []).append((description, old, new))
                    index[new].append((revision, (description, None, new)))
            else:
                index[new or ""].append(change)
        return dict(index)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._by_path:
            index.setdefault(basename(path), []).append(path)
        return index

    @cached_property
    def _deleting(self) -> set[str]:
        return {revision.id for revision, _ in self._by_path.get("", ())}

    def events(self, path: str) -> list[Event]:
        """A file's events, or the deletions in a folder."""
        if path not in self._read:
            # A name outside ASCII may be stored in another Unicode form, which a pathspec would miss.
            if (
                self._reads_all
                or len(self._read) >= _SINGLE_READS
                or not (path.isascii() and path.isprintable())
            ):
                self._read[path] = _events(self._by_path.get(path, ()))
            else:
                events = _events(_changes(self._plain(self.git.pathspec(path)), self.git))
                self._read[path] = [event for event in events if event.delta.new in (None, path)]
        return self._read[path]

    def named(self, name: str) -> list[str]:
        """Every path that ever had this last part."""
        return self._by_name.get(name, [])

    def renames(self, commit: str) -> dict[str, str]:
        """Old path to new path."""
        if commit not in self._renames:
            deltas: list[Delta] = []
            if self._reads_all and self._by_path and self._has_renames:
                deltas = [delta_of(*row) for row in self._moved.get(commit, ())]
            elif not self._reads_all or commit in self._deleting:
                with contextlib.suppress(GitError):  # the first commit has no parent
                    deltas = compare(self.git, f"{commit}^", commit)
            self._renames[commit] = moves(deltas)
        return self._renames[commit]
