"""The states that git stores: the index, and a commit."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from memory_hooks.core.errors import CannotRun, Unreadable
from memory_hooks.repo.blobs import Blobs
from memory_hooks.repo.diff import LINK, Delta, command, compare
from memory_hooks.repo.git import Git, to_text
from memory_hooks.repo.snapshot import Snapshot, by_composed_name, with_twins

_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # how its SHA-1 and SHA-256 start
_LIST_INDEX = ("ls-files", "-z", "--stage")
_WITH_PLANNED = ("--cached", "--ita-visible-in-index")
_WITHOUT_PLANNED = ("--cached", "--ita-invisible-in-index")


def _listing(git: Git, *lister: str) -> dict[str, str]:
    """Map each path that `ls-files` or `ls-tree` prints under the root to what stands before it."""
    text = to_text(git.run(*lister, "--", *git.whole_root))
    fields = text.replace("\t", "\0").split("\0")
    if len(fields) != 2 * text.count("\0") + 1:  # a name holds a tab
        fields = [field for row in text.split("\0") for field in row.split("\t", 1)]
    paths = [path[len(git.prefix) :] for path in fields[1::2]] if git.prefix else fields[1::2]
    files = dict(zip(paths, fields[::2], strict=False))
    return files if text.isascii() else by_composed_name(files)


class _Stored(Snapshot):
    """A state whose contents are git's blobs."""

    git: Git

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | Unreadable]:
        return self.blobs.read([("" if self.files[p].startswith(LINK) else p, self.blob(p)) for p in paths])


class Index(_Stored):
    """The index, which is what would be committed now."""

    def __init__(self, git: Git) -> None:
        super().__init__()
        self.git, self.commit = git, git.head
        git.run_ahead(*_LIST_INDEX, "--", *git.whole_root, long=True)
        git.run_ahead(*command(git, _WITH_PLANNED))
        git.objects.open()

    @cached_property
    def _staged(self) -> tuple[list[Delta], set[str | None]]:
        """The staged changes, and the files of `git add --intent-to-add`, which look empty and are not."""
        deltas = compare(self.git, *_WITH_PLANNED)
        if not any(delta.new_blob.startswith(_EMPTY_BLOBS) for delta in deltas):
            return deltas, set()
        real = compare(self.git, *_WITHOUT_PLANNED)
        return real, {delta.new for delta in deltas} - {delta.new for delta in real}

    def _list(self) -> dict[str, str]:
        files = _listing(self.git, *_LIST_INDEX)
        if unmerged := [path for path, entry in files.items() if entry[-1] != "0"]:
            raise CannotRun(f"{unmerged[0]} has an unresolved conflict, so there is no staged state to judge")
        for path in self._staged[1]:
            files.pop(path or "", None)
        return files

    def _compare(self, base: str) -> list[Delta]:
        deltas = self._staged[0] if base == self.commit else compare(self.git, base, *_WITHOUT_PLANNED)
        return with_twins(deltas, self)


class Commit(_Stored):
    """A commit's tree. With no commit, the empty state before the first one."""

    def __init__(self, git: Git, commit: str | None, like: Snapshot | None = None) -> None:
        """`like` is a state that is listed anyway. Undoing its changes is quicker than a new listing."""
        super().__init__()
        self.git, self.commit, self._like = git, commit, like
        self._deltas[commit] = []

    @cached_property
    def blobs(self) -> Blobs:
        return self._like.blobs if self._like else Blobs(self.git, self.files)

    def _list(self) -> dict[str, str]:
        if self.commit is None:
            return {}
        if self._like is None:
            return _listing(self.git, "ls-tree", "-r", "-z", self.commit)
        files, deltas = dict(self._like.files), self._like.since(self.commit)
        for delta in deltas:
            files.pop(delta.new or "", None)
        return files | {delta.old: f"{delta.old_mode} {delta.old_blob}" for delta in deltas if delta.old}

    def _compare(self, base: str) -> list[Delta]:
        return with_twins(compare(self.git, base, self.commit or base), self)
