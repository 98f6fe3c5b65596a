"""git's log, read as little as possible: one path at a time at first, and whole once that stops paying."""

import contextlib
import os
import threading
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from memory_hooks.repo.diff import RENAMES, Delta, compare, parse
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


def read_events(output: bytes, git: Git) -> Iterator[Event]:
    revision = Revision("", 0, 0, "")
    for item in parse(output, git.prefix):
        if isinstance(item, str):
            commit, committed, authored, subject = item.split(" ", 3)
            revision = Revision(commit, int(committed or 0), int(authored or 0), subject)
        else:
            yield Event(revision, item)


def events_between(git: Git, base: str, tip: str) -> list[Event]:
    """What each commit of a range changed, newest first. For a merge, what it changed itself."""
    return list(
        read_events(git.run(*_LOG, "--no-renames", "-c", f"{base}..{tip}", "--", *git.whole_root), git)
    )


class Log:
    """Events come newest first. A rename is a deletion and an addition, until `renames` is asked."""

    def __init__(self, git: Git, tips: list[str]) -> None:
        self.git, self._tips = git, tips
        self.failure = ""  # why some history could not be read
        self._single: dict[str, list[Event]] = {}
        self._renames: dict[str, dict[str, str]] = {}
        self._reader: threading.Thread | None = None
        self._output, self._has_renames = b"", False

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

    def read_ahead(self) -> None:
        """Start reading the whole log beside the caller's own work."""
        if self._reader is None:
            process = self.git.start(*_LOG, *RENAMES, *self._tips, "--", *self.git.whole_root)

            def wait() -> None:
                with contextlib.suppress(OSError, ValueError):  # the run ended first and closed the pipe
                    try:
                        self._output = self.git.finish(process)
                        self._has_renames = True
                    except GitError:  # finding renames takes contents, which a partial clone lacks
                        self._output = self._plain(*self.git.whole_root)

            self._reader = threading.Thread(target=wait, daemon=True)
            self._reader.start()

    @cached_property
    def _whole(self) -> list[Event]:
        self.read_ahead()
        assert self._reader
        self._reader.join()
        output, self._output = self._output, b""
        events = []
        for revision, delta in read_events(output, self.git):
            if delta.old and delta.new and delta.old != delta.new:
                self._renames.setdefault(revision.id, {})[delta.old] = delta.new
                events.append(Event(revision, delta._replace(new=None)))
                delta = delta._replace(old=None)
            events.append(Event(revision, delta))
        return events

    @cached_property
    def _by_path(self) -> dict[str, list[Event]]:
        """Under a file, all its events. Under a folder, the deletions in it."""
        index: dict[str, list[Event]] = {}
        for event in self._whole:
            path = event.delta.new or event.delta.old or ""
            index.setdefault(path, []).append(event)
            if event.delta.new is None:
                for folder in ancestors(path):
                    index.setdefault(folder, []).append(event)
        return index

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in self._by_path:
            index.setdefault(basename(path), []).append(path)
        return index

    @cached_property
    def _deleting(self) -> set[str]:
        return {event.revision.id for event in self._by_path.get("", ())}

    def events(self, path: str) -> list[Event]:
        """A file's events, or the deletions in a folder."""
        if path in self._single:
            return self._single[path]
        # A name outside ASCII may be stored in another Unicode form, which a pathspec would miss.
        if self._reader or len(self._single) >= _SINGLE_READS or not (path.isascii() and path.isprintable()):
            return self._by_path.get(path, [])
        output = self._plain(self.git.pathspec(path))
        self._single[path] = [e for e in read_events(output, self.git) if e.delta.new in (None, path)]
        return self._single[path]

    def named(self, name: str) -> list[str]:
        """Every path that ever had this last part."""
        return self._by_name.get(name, [])

    def renames(self, commit: str) -> dict[str, str]:
        """Old path to new path."""
        if self._reader and self._whole and self._has_renames:
            return self._renames.get(commit, {})
        if commit not in self._renames:
            deltas: list[Delta] = []
            if not self._reader or commit in self._deleting:
                with contextlib.suppress(GitError):  # the first commit has no parent
                    deltas = compare(self.git, f"{commit}^", commit)
            self._renames[commit] = {d.old: d.new for d in deltas if d.old and d.new and d.old != d.new}
        return self._renames[commit]
