"""Reads files out of git as a checkout would write them, through any filter such as git-crypt or LFS."""

import contextlib
import os
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from memory_hooks.core.errors import Unreadable
from memory_hooks.core.paths import NOTES, ancestors, in_subfolders
from memory_hooks.repo.disk import TOO_LARGE, read_blob, read_file
from memory_hooks.repo.git import Git, GitError, to_system, to_text
from memory_hooks.repo.objects import MAX_FILE_BYTES, Answer

_NOT_HELD = "this clone does not hold its content"
_MANY = 100  # files; git gives fewer sooner than `hashlib` can be loaded to check their copies
_NO_FILTER = (b"unspecified", b"unset", b"set")
_LFS_OFFLINE = ("-c", "lfs.url=file:///nowhere")  # or git-lfs would download what the clone lacks


class Blobs:
    def __init__(self, git: Git, listing: Collection[str]) -> None:
        """`listing` holds the root's files, among which are those that name filters."""
        self._git, self._listing = git, listing

    def read(self, versions: Sequence[tuple[str, str]]) -> Iterator[bytes | Unreadable]:
        """Each version is a path and a blob. A symbolic link, which no filter touches, has an empty path."""
        filtered = self._filtered([path for path, _ in versions if path])
        for (path, blob), data in zip(versions, self._contents(versions), strict=True):
            if not isinstance(data, bytes):
                yield Unreadable(TOO_LARGE if data else _NOT_HELD)
            else:
                yield self._smudged(path, blob) if path in filtered else data

    def _contents(self, versions: Sequence[tuple[str, str]]) -> Iterator[Answer]:
        """Most of a long list are on disk as well, where they need no unpacking."""
        root = os.path.join(self._git.top, to_system(self._git.prefix))
        for at in range(0, len(versions), _MANY):
            batch = versions[at : at + _MANY]
            copies = [len(versions) > _MANY and read_blob(root + to_system(p), blob) for p, blob in batch]
            stored = self._git.objects(
                [blob for (_, blob), copy in zip(batch, copies, strict=True) if not copy]
            )
            yield from (copy or next(stored) for copy in copies)

    def _filtered(self, paths: list[str]) -> set[str]:
        if not paths or not self._may_have_filters:
            return set()
        git = self._git
        asked = "".join(f"{git.prefix}{path}\0" for path in paths).encode("utf-8", "surrogateescape")
        answers = git.finish(git.start("check-attr", "--stdin", "-z", "filter"), given=asked).split(b"\0")
        return {path for path, value in zip(paths, answers[2::3], strict=True) if value not in _NO_FILTER}

    @cached_property
    def filters_a_note(self) -> bool:
        return self._may_have_filters and bool(
            self._filtered([p for p in self._listing if p.endswith(NOTES)])
        )

    @cached_property
    def _may_have_filters(self) -> bool:
        """Most repositories name no filter, and are spared a call of git."""
        git = self._git
        inner = [git.prefix + path for path in in_subfolders(".gitattributes", self._listing)]
        outer = [f"{folder or '.'}/.gitattributes" for folder in ancestors(git.prefix or "/")]
        for name in (*outer, *inner, os.path.join(git.common, "info", "attributes")):
            with contextlib.suppress(Unreadable):
                if b"filter=" in read_file(os.path.join(git.top, to_system(name))):
                    return True
        return False

    @cached_property
    def _checked_out(self) -> set[tuple[str, str]]:
        """The name and blob of each file on disk that is as the index has it."""
        listed = self._git.run("ls-files", "-z", "-v", "--stage", "--cached", "--modified")
        rows = [row.split("\t", 1) for row in to_text(listed).split("\0")[:-1]]
        doubtful = {name for entry, name in rows if entry[0] != "H"}
        return {(name, entry.split()[2]) for entry, name in rows if name not in doubtful}

    def _smudged(self, path: str, blob: str) -> bytes | Unreadable:
        """A filter takes a process for each file, so the disk's copy is used where it is the same."""
        git, name = self._git, self._git.prefix + path
        with contextlib.suppress(Unreadable):
            if (name, blob) in self._checked_out:
                return read_file(os.path.join(git.top, to_system(name)))
        try:
            data = git.run(*_LFS_OFFLINE, "cat-file", "--filters", f"--path={name}", blob)
        except GitError:
            return Unreadable("its git filter failed")
        return data if len(data) <= MAX_FILE_BYTES else Unreadable(TOO_LARGE)
