"""git's log, indexed by path. A rename counts as a deletion and an addition."""

import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from memory_hooks.core.paths import ancestors, basename, composed, dirname
from memory_hooks.repo.diff import Delta, delta_of, fields_of
from memory_hooks.repo.git import RAW, Git, GitError

_HEADERS = ("log", "--date-order", "--format=%H %ct %at %P")
_CHANGES = (*_HEADERS, *RAW, "--full-history", "--no-renames", "-c")
_LOST_A_FILE = "/"  # in place of git's description: a file in this folder was deleted
_MOST_AT_ONCE = 100  # paths, which must fit a command line
_MOST_WALKS = 8  # through the commits, each for a few paths; more would cost as much as the whole log


class Revision(NamedTuple):
    """A commit. One with no id stands for changes that are not committed yet."""

    id: str
    order: int  # its date, raised where need be to come after its parents'
    committed: int
    authored: int
    parents: tuple[str, ...]
    deletes: bool = True  # false if it is known to delete no file, and so to rename none


class Event(NamedTuple):
    revision: Revision
    delta: Delta


class Entry(NamedTuple):
    """A commit as the log prints it. A merge lists what differs from all its parents."""

    header: list[str]
    changes: list[tuple[str, str]]  # git's description, and the path

    @property
    def deltas(self) -> list[Delta]:
        return [delta_of(*change) for change in self.changes]


Changes = dict[str, list[tuple[str, str]]]  # for each path, the commits with their descriptions


def read_entries(git: Git, tips: Sequence[str], without: Sequence[str] = ()) -> list[Entry]:
    """Returns the commits that lead to the tips and not to the others, oldest first. Raises GitError."""
    if set(tips) <= set(without):
        return []
    run = git.run_once if without else git.run
    return _entries(git, run(*_whole_log(git, tips, without)))


def _whole_log(git: Git, tips: Sequence[str], without: Sequence[str] = ()) -> tuple[str, ...]:
    return *_CHANGES, "--sparse", *tips, *(f"^{commit}" for commit in without), "--", *git.whole_root


def _entries(git: Git, output: bytes) -> list[Entry]:
    fields, cut = fields_of(output), len(composed(git.prefix))
    entries: list[Entry] = []
    for field in fields:
        if field.startswith(":"):
            entries[-1].changes.append((field, next(fields)[cut:]))
        elif field:
            entries.append(Entry(field.split(), []))
    return entries[::-1]


def _by_path(entries: list[Entry]) -> Changes:
    """A folder has a deletion for each commit that removed a file from it."""
    found: Changes = defaultdict(list)
    for (commit, *_), changes in entries:
        for description, path in changes:
            found[path].append((commit, description))
        emptied = {dirname(path) for description, path in changes if description[-1] == "D"}
        for folder in emptied.union(*map(ancestors, emptied)) - {""}:
            found[folder].append((commit, _LOST_A_FILE))
    return found


class Log:
    """The history that leads to some tips. It is read when it is first needed.

    With a `base`, it starts at that commit, which then stands for all that came before.
    """

    def __init__(self, git: Git, tips: Sequence[str], base: str | None = None) -> None:
        self.git, self.tips, self.base = git, tips, base
        self.failure = ""  # why the history could not be read
        self._without = [base] if base else []

    @property
    def is_read(self) -> bool:
        return "_index" in self.__dict__

    def read_ahead(self) -> None:
        """Lets git start on the log while the caller does other work."""
        if not self.base and not self.is_read:
            self.git.run_ahead(*_whole_log(self.git, self.tips), long=True)

    def expect(self, paths: Iterable[str]) -> None:
        """Says that these paths may be asked about, for a log that is read by path."""

    def load(self) -> None:
        """Reads and indexes it now, so that the processes that share an audit need not each do so."""
        self.named("")

    @cached_property
    def _index(self) -> tuple[Changes, dict[str, Revision]]:
        """The entries are not kept, since those of a long history take much memory."""
        try:
            entries = read_entries(self.git, self.tips, self._without)
        except GitError as error:
            self.failure, entries = str(error), []
        return _by_path(entries), self._graph(entries, lists_changes=True)

    @cached_property
    def _changes(self) -> Changes:
        return self._index[0]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for path in self._changes:
            found[basename(path)].append(path)
        return found

    @cached_property
    def _revisions(self) -> dict[str, Revision]:
        return self._index[1]

    def _graph(self, entries: list[Entry], lists_changes: bool) -> dict[str, Revision]:
        found = {self.base: Revision(self.base, 0, 0, 0, (), False)} if self.base else {}
        for (commit, committed, authored, *parents), changes in entries:
            parents = [parent if parent in found else self.base or parent for parent in parents]
            order = max([int(committed), *(found[parent].order + 1 for parent in parents)])
            deletes = not lists_changes or len(parents) > 1 or any(what[-1] == "D" for what, _ in changes)
            found[commit] = Revision(commit, order, int(committed), int(authored), tuple(parents), deletes)
        return found

    def revision(self, commit: str) -> Revision:
        return self._revisions.get(commit) or Revision(commit, 0, 0, 0, ())

    def named(self, name: str, later: Collection[str] = ()) -> list[str]:
        """Returns every file that ever had this last part, and every such folder that ever lost a file."""
        paths = self._by_name.get(name, [])
        return [p for p in paths if any(c not in later for c, _ in self._changes[p])] if later else paths

    def _changes_to(self, path: str) -> list[tuple[str, str]]:
        return self._changes.get(path, [])

    def events(self, path: str) -> list[Event]:
        """Returns what happened to a file, or each deletion in a folder, newest first."""
        events = (
            Event(
                self.revision(commit),
                Delta(path + "/", None) if what == _LOST_A_FILE else delta_of(what, path),
            )
            for commit, what in self._changes_to(path)
        )
        return sorted(events, key=lambda event: (event.revision.order, event.revision.id), reverse=True)

    def replaced_since(self, moments: list[int], wanted: Callable[[str], bool]) -> Iterator[tuple[str, str]]:
        """Yields the path and the blob of each replaced file that stood at one of these orders."""
        for path, changes in self._changes.items():
            passed, found = 0, []
            for commit, description in changes if wanted(path) else ():
                reached = bisect_left(moments, self._revisions[commit].order)
                if reached > passed and description.startswith((":10", "::10")):
                    found.append((path, delta_of(description, path).old_blob))
                passed = reached
            yield from reversed(found)

    def merges_that_drop(self, path: str) -> Iterator[tuple[Revision, str]]:
        """Yields each merge that left the path out, which `events` misses, and the parent that had it."""
        commits = (*self.tips, *(f"^{commit}" for commit in self._without))
        asked = ("--full-history", "--merges", "--format=%H", *commits, "--", self.git.pathspec(path))
        for commit in self.git.run("log", *asked).decode().split():
            revision = self.revision(commit)
            sides = (commit, *revision.parents)
            kept, *had = self.git.objects([f"{side}:{self.git.prefix}{path}" for side in sides])
            parents = [p for p, found in zip(revision.parents, had, strict=True) if found is not None]
            if kept is None and parents:
                yield revision, parents[0]


class Past(NamedTuple):
    """The history that leads to a state."""

    log: Log | None = None
    tips: tuple[str, ...] = ()  # the commits that the state builds on
    later: frozenset[str] = frozenset()  # commits of the log that do not lead to it


class LogByPath(Log):
    """All of history, for a change that needs little of it: git is asked about one path at a time.

    No such question finds a file by its name alone, so `named` knows only what the `recent` log does.
    """

    def __init__(self, recent: Log, whole: Log) -> None:
        """If the `whole` log has been read already, as for an audit, git need not be asked."""
        super().__init__(recent.git, recent.tips)
        self._recent, self._walks = recent, 0
        self._looked_up: Changes = {}
        if whole.is_read:
            self._walks, self._changes, self._revisions = _MOST_WALKS, whole._changes, whole._revisions
        self._expected: dict[str, None] = {}

    def read_ahead(self) -> None:
        """Nothing is read ahead, since most changes need no log."""

    def named(self, name: str, later: Collection[str] = ()) -> list[str]:
        return self._recent.named(name, later)

    @cached_property
    def _revisions(self) -> dict[str, Revision]:
        return self._graph(self._read(*_HEADERS, "-z", *self.tips, "--"), lists_changes=False)

    def expect(self, paths: Iterable[str]) -> None:
        self._expected |= dict.fromkeys(paths)

    def _changes_to(self, path: str) -> list[tuple[str, str]]:
        if path not in self._looked_up and self._walks < _MOST_WALKS:
            others = (other for other in self._expected if other not in self._looked_up)
            self._look_up([path, *islice(others, _MOST_AT_ONCE)])
        return self._looked_up[path] if path in self._looked_up else super()._changes_to(path)

    def _look_up(self, paths: list[str]) -> None:
        """Reads the changes to some paths in one walk through the commits."""
        self._walks += 1
        names = {unicodedata.normalize(form, path) for path in paths for form in ("NFC", "NFD")}
        found = _by_path(self._read(*_CHANGES, *self.tips, "--", *map(self.git.pathspec, sorted(names))))
        self._looked_up |= {path: found.get(path, []) for path in paths}

    def _read(self, *command: str) -> list[Entry]:
        try:
            return _entries(self.git, self.git.run(*command))
        except GitError as error:
            self.failure = str(error)
            return []
