"""Which files and folders there are, and what they hold."""

import os
from collections.abc import Iterator, Sequence
from functools import cached_property

from memory_hooks.claims.document import Document
from memory_hooks.core.encoding import decode_lossy
from memory_hooks.core.errors import Unreadable, nearest
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import NOTES, join, under
from memory_hooks.facts.ignored import Ignored
from memory_hooks.facts.languages import is_test_or_sample
from memory_hooks.repo.git import to_system
from memory_hooks.repo.snapshot import NEVER_ENTERED, Snapshot


class Files:
    def __init__(self, snapshot: Snapshot, roots: tuple[str, ...]) -> None:
        """`roots` are the ways to spell the root on this machine, each with a last slash."""
        self._snapshot = snapshot
        self._documents: dict[str, Document] = {}
        self._lowered: dict[str, bytes] = {}
        self._roots = roots
        self.find, self.follow, self.is_foreign = snapshot.find, snapshot.follow, snapshot.is_foreign
        self.foreign_among = snapshot.foreign_among
        self.unread = snapshot.unread
        self.dates, self.own_folders, self.is_personal = (
            snapshot.dates,
            snapshot.own_folders,
            snapshot.is_personal,
        )

    def is_installed(self, path: str) -> bool:
        """Whether the path is surely among installed packages. One that is foreign only may be."""
        return self._snapshot.is_foreign(path, NEVER_ENTERED)

    def all(self) -> dict[str, str]:
        return self._snapshot.files

    def ordered(self) -> list[str]:
        return self._snapshot.ordered

    @property
    def links(self) -> dict[str, str]:
        return self._snapshot.links

    def is_submodule(self, path: str) -> bool:
        return path in self._snapshot.submodules

    def is_file(self, path: str) -> bool:
        return path in self._snapshot.files

    def is_folder(self, path: str) -> bool:
        return path in self._snapshot.folders

    def ending_in(self, tail: str) -> list[str]:
        """The files, then the folders, whose last parts are `tail`."""
        return self._snapshot.ending_in(tail)

    def children(self, folder: str) -> list[str]:
        """The names in a folder."""
        return self._snapshot.children(folder)

    def load(self, paths: Sequence[str]) -> None:
        """Reads many files at once, which is quicker."""
        wanted = [p for p in dict.fromkeys(paths) if p not in self._documents and p in self._snapshot.files]
        for path, data in zip(wanted, self._snapshot.read_all(wanted), strict=True):
            document = self._documents[path] = Document(path, data)
            if self.is_personal and path.endswith(NOTES) and any(r in document.text for r in self._roots):
                document.roots = self._roots
            if folder := self.own_folder_of(path):
                document.short_path = path[len(folder) + 1 :]

    def bytes_of(self, paths: Sequence[str]) -> Iterator[bytes]:
        """Yields each file's bytes without keeping them. A file that cannot be read has none."""
        return (data if isinstance(data, bytes) else b"" for data in self._snapshot.read_all(paths))

    def lowered(self, paths: Sequence[str]) -> list[bytes]:
        """Returns each file's text as UTF-8 in lower case, to search many with no `Document` for each."""
        unread = [path for path in paths if path not in self._lowered and path not in self._documents]
        self._lowered |= zip(
            unread, (_as_plain_utf8(data).lower() for data in self.bytes_of(unread)), strict=True
        )
        self._lowered |= {
            p: self.text(p).encode(errors="replace").lower() for p in paths if p not in self._lowered
        }
        return [self._lowered[path] for path in paths]

    def own_folder_of(self, path: str) -> str:
        """The folder of personal memory that holds the path, if any."""
        return next((folder for folder in self.own_folders if path.startswith(folder + "/")), "")

    def document(self, path: str) -> Document:
        if path not in self._documents:
            self.load([path])
        return self._documents.get(path) or Document(path, Unreadable("it does not exist"))

    def version(self, path: str, blob: str) -> Document:
        """Reads a file as some commit has it."""
        return Document(path, next(self._snapshot.blobs.read([(path, blob)])))

    def text(self, path: str) -> str:
        """A file as evidence; empty if it cannot be read."""
        document = self.document(path)
        return (document.text or document.salvage) if document.is_searchable else ""

    def closed(self) -> dict[str, str]:
        """The folders that could not be listed, and why."""
        return self._snapshot.closed

    def is_on_this_machine(self, path: str) -> bool:
        return os.path.lexists(os.path.expanduser(to_system(path)))

    @cached_property
    def _ignored(self) -> Ignored:
        return Ignored(self._snapshot.git, self.text)

    def unverifiable_reason(self, path: str) -> str:
        """Why a path that is not there may exist all the same; empty if it may not."""
        real = self.follow(path)
        if real is not None and self.own_folder_of(real):
            return ""
        if real is None or self._snapshot.is_outside(real):
            return "Outside the root"
        if any(real != module and under(real, module) for module in self._snapshot.submodules):
            return "In a submodule"
        if self._ignored.covers(real) or ".git" in real.split("/"):
            return "Ignored by git"
        if not self._snapshot.git and self.is_installed(real + "/"):
            return "In a folder that is not read"
        return ""

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        paths = sorted([*self._snapshot.folders, *self._snapshot.files])
        return dict(zip(map(str.lower, paths), paths, strict=True))

    @remembered
    def near_name(self, path: str) -> str | None:
        """The same path in another letter case, the only file of that name, or a slip's twin beside it."""
        if same := self._by_lower_case.get(path.lower()):
            return same
        folder, _, name = path.rpartition("/")
        if "." in name and len(twins := self.ending_in(name)) == 1:
            return None if is_test_or_sample(twins[0]) and not is_test_or_sample(path) else twins[0]
        stem = name.rpartition(".")[0] or name
        beside = (other for other in self.children(folder) if abs(len(other) - len(name)) < 5)
        likely = [other for other in beside if other.startswith(stem[:3]) or stem[-3:] in other]
        close = nearest(name, likely[:30], 0.85) if likely else None
        return close and join(folder, close)


def _as_plain_utf8(data: bytes) -> bytes:
    is_utf8 = b"\0" not in data and (data.isascii() or "\ufffd" not in data.decode(errors="replace"))
    return data if is_utf8 and b"\r" not in data else decode_lossy(data).encode(errors="replace")
