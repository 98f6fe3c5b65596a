"""The files under the root as they are in one state."""

import posixpath
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property

from memory_hooks.core.errors import Unreadable
from memory_hooks.core.paths import ancestors, basename, composed, has_tail, in_subfolders, join
from memory_hooks.core.patterns import places
from memory_hooks.repo.blobs import Blobs
from memory_hooks.repo.diff import LINK, SUBMODULE, Delta
from memory_hooks.repo.git import Git, to_text

NEVER_ENTERED = frozenset({".git", "node_modules", ".venv", "site-packages", ".tox"})
VENDORED = frozenset({"vendor", "venv"})  # usually other people's code too, but any folder may be so named
_FOREIGN = NEVER_ENTERED | VENDORED
_LONGEST_PATH = 4096
_FEW_SEARCHES = 40  # through the listing, which together cost less than an index of it
_AFTER_SLASH = chr(ord("/") + 1)


class Snapshot(ABC):
    """Paths are relative to the root, and exact in letter case."""

    git: Git | None
    commit: str | None  # the newest commit that this state builds on

    def __init__(self) -> None:
        self._deltas: dict[str | None, list[Delta]] = {}
        self.closed: dict[str, str] = {}  # folders that could not be listed, and why
        self.unread: Mapping[str, str] = {}  # what stood in the way of finding personal memory, and why
        self._tails: dict[str, list[str]] = {}
        self.is_personal = False  # whether memory that is not committed has been added
        self.dates: Mapping[str, int] = {}  # when each file of that memory was last written
        self.own_folders: Mapping[str, str] = {}  # its folders, each with the key of the agent that keeps it

    @abstractmethod
    def _list(self) -> dict[str, str]:
        """Map each file to its git mode and, where git holds this very content, its blob."""

    @abstractmethod
    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | Unreadable]:
        """Yield each file's bytes, or why it has none. A symbolic link gives its target's name."""

    @abstractmethod
    def _compare(self, base: str) -> list[Delta]: ...

    @cached_property
    def files(self) -> dict[str, str]:
        return self._list()

    @cached_property
    def folders(self) -> set[str]:
        found = {""}
        waiting = {path.rpartition("/")[0] for path in self.files}
        while waiting := waiting - found:
            found |= waiting
            waiting = {folder.rpartition("/")[0] for folder in waiting}
        return found

    @cached_property
    def blobs(self) -> Blobs:
        assert self.git
        return Blobs(self.git, self.files)

    def blob(self, path: str) -> str:
        """Return the id of a file's blob, which is empty where git does not hold its content."""
        return next((word for word in self.files[path].split(" ") if len(word) >= 40), "")

    @cached_property
    def _special(self) -> dict[str, str]:
        return {path: entry[:6] for path, entry in self.files.items() if entry[1] != "0"}

    @cached_property
    def links(self) -> dict[str, str]:
        paths = [path for path, mode in self._special.items() if mode == LINK]
        targets = zip(paths, self.read_all(paths), strict=True)
        return {path: composed(to_text(target)) for path, target in targets if isinstance(target, bytes)}

    @cached_property
    def _link_names(self) -> tuple[str, ...]:
        return tuple(self.links)

    @cached_property
    def submodules(self) -> list[str]:
        return [path for path, mode in self._special.items() if mode == SUBMODULE]

    @cached_property
    def _listing(self) -> str:
        return "\0/".join(["", *self.files, *self.folders - {""}, ""])

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            index.setdefault(path.rpartition("/")[2], []).append(path)
        return index

    @cached_property
    def ordered(self) -> list[str]:
        return sorted(self.files)

    def children(self, folder: str) -> list[str]:
        """Return the names in a folder."""
        start, paths, names = folder and folder + "/", self.ordered, set()
        at = bisect_left(paths, start)
        while at < len(paths) and paths[at].startswith(start):
            name, slash, _ = paths[at][len(start) :].partition("/")
            names.add(name)
            at = bisect_left(paths, start + name + _AFTER_SLASH) if slash else at + 1
        return sorted(names)

    def ending_in(self, tail: str) -> list[str]:
        """Return the files, then the folders, whose last parts are `tail`."""
        if tail not in self._tails:
            if len(self._tails) < _FEW_SEARCHES:
                listing, end = self._listing, f"/{tail}\0"
                spans = ((listing.rfind("\0", 0, at) + 2, at + len(end) - 1) for at in places(end, listing))
                found = [listing[start:stop] for start, stop in spans]
            else:
                found = [path for path in self._by_name.get(basename(tail), ()) if has_tail(path, tail)]
            existing = (path for path in found if path and self.has(path))
            self._tails[tail] = sorted(existing, key=lambda path: (path not in self.files, path))
        return self._tails[tail]

    def follow(self, path: str) -> str | None:
        """Resolve the symbolic links in a path. Return None if one leaves the root, or they loop."""
        if not path.startswith(self._link_names) or len(path) > _LONGEST_PATH:
            return path
        for _ in range(40):
            link = next((p for p in (path, *ancestors(path)) if p in self.links), None)
            if link is None:
                return path
            if self.links[link].startswith("/") or ":" in self.links[link][:2]:
                return None
            followed = join(posixpath.dirname(link), self.links[link] + path[len(link) :])
            if followed is None:
                return None
            path = followed
        return None

    def has(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def find(self, path: str) -> str | None:
        """Return the file or folder that a path reaches, if any."""
        real = self.follow(path)
        return real if real is not None and self.has(real) else None

    @cached_property
    def _environments(self) -> tuple[str, ...]:
        return tuple(path.removesuffix("pyvenv.cfg") for path in in_subfolders("pyvenv.cfg", self.files))

    def is_outside(self, path: str) -> bool:
        """Whether the path is on the way to personal memory outside the root, or in it."""
        top = path.partition("/")[0]
        is_far = top in ("~", "") or top.endswith(":")
        return bool(path) and is_far and any(folder.startswith(top + "/") for folder in self.own_folders)

    def is_foreign(self, path: str, names: frozenset[str] = _FOREIGN) -> bool:
        """Whether the path is in a virtual environment, or in a folder with one of these names."""
        is_among = not names.isdisjoint(path.split("/")[:-1]) or path.startswith(self._environments)
        return is_among and not self.is_outside(path)

    def foreign_among(self, paths: Collection[str]) -> list[str]:
        """Returns the foreign paths. One search of all their names shows that there mostly are none."""
        names = "/".join(["", *paths])
        may_be_any = self._environments or any(f"/{name}/" in names for name in _FOREIGN)
        return list(filter(self.is_foreign, paths)) if may_be_any else []

    def since(self, base: str | None) -> list[Delta]:
        """Return how this state differs from a commit."""
        if base not in self._deltas:
            self._deltas[base] = self._compare(base) if base and self.git else self._all_as_added()
        return self._deltas[base]

    def _all_as_added(self) -> list[Delta]:
        return [Delta(None, p, "", self.blob(p), new_mode=entry[:6]) for p, entry in self.files.items()]


def by_composed_name(files: dict[str, str]) -> dict[str, str]:
    """Compose the files' names. A name stays as it is if another file has its composed form."""
    renamed: dict[str, str] = {}
    for path, entry in files.items():
        name = composed(path)
        renamed[path if name != path and (name in files or name in renamed) else name] = entry
    return renamed


def with_twins(deltas: list[Delta], snapshot: Snapshot) -> list[Delta]:
    """A diff's names are composed, so a change to either of two such files counts for both."""
    odd = {delta.new: delta for delta in deltas if delta.new and not delta.new.isascii()}
    twins = [path for path in snapshot.files if path not in odd and composed(path) in odd] if odd else []
    return deltas + [Delta(None, path) for path in twins]
