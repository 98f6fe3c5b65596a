"""Which files a glob matches, or did."""

from collections.abc import Iterator, Sequence
from itertools import islice

from memory_hooks.agents.globs import Glob
from memory_hooks.core.paths import files_under, join
from memory_hooks.facts import Facts
from memory_hooks.repo.diff import Delta
from memory_hooks.repo.log import Revision

_MOST_COMMITS = 20  # that removed files near a glob, and are looked into


class Matches:
    """Finds which files a glob matches, or did. The glob is relative to `base`."""

    def __init__(self, facts: Facts, base: str) -> None:
        self._facts, self._files, self._base = facts, facts.files, base
        self._start = base + "/" if base else ""

    def start_of(self, glob: Glob) -> str:
        """The folder or file that it names first."""
        return join(self._base, glob.start or ".") or ""

    def is_match(self, glob: Glob, path: str) -> bool:
        return path.startswith(self._start) and glob.matches(path[len(self._start) :])

    def exist(self, globs: Sequence[Glob]) -> bool:
        """Whether any file matches one of them."""
        return any(next(glob.among(self._likely_paths(glob)), None) for glob in globs)

    def _likely_paths(self, glob: Glob) -> Iterator[str]:
        """Yields the paths under the base. Those where the glob starts come first, as one match will do."""
        ordered = self._files.ordered()
        for top in dict.fromkeys(((self._start + glob.start).rstrip("/"), self._base)):
            yield from (path[len(self._start) :] for path in files_under(ordered, top))

    def is_unverifiable(self, glob: Glob) -> bool:
        """Whether it is about files that git does not list."""
        start, files = self.start_of(glob), self._files
        if not glob.start:
            return any(files.unverifiable_reason(join(self._base, name) or name) for name in glob.names)
        is_linked = files.follow(start) != start and files.find(start) is not None
        sample = join(self._base, glob.text.strip("/").replace("*", "x")) or start
        return is_linked or files.is_submodule(start) or any(map(files.unverifiable_reason, (start, sample)))

    def last_removal(self, glob: Glob) -> tuple[Revision, list[Delta]] | None:
        """The commit that took away the last files to match, and what it did with each."""
        for revision in islice(self._removals(glob), _MOST_COMMITS):
            deltas = self._facts.history.changes(revision.id)
            if gone := [d for d in deltas if d.old and d.old != d.new and self.is_match(glob, d.old)]:
                return revision, gone
        return None

    def _removals(self, glob: Glob) -> Iterator[Revision]:
        """Yields the commits that deleted files near a glob, newest first. `*.py` has only this change."""
        history, start = self._facts.history, self.start_of(glob)
        near = [start] if glob.start or self._base else []
        yield history.pending
        if not (glob.start and glob.is_anchored):
            near += (path for name in glob.names[-1:] for path in history.once_ending_in(name))
        events = (event for path in near for event in history.events(path) if event.delta.new is None)
        revisions = {event.revision.id: event.revision for event in events if event.revision.id}
        yield from sorted(revisions.values(), key=lambda revision: (-revision.order, revision.id))
