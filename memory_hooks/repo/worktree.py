"""The files on disk: those that git tracks or could, or all of them where there is no repository."""

import contextlib
import os
import stat
import time
from collections.abc import Callable, Iterator, Sequence

from memory_hooks.core.errors import Unreadable
from memory_hooks.core.paths import composed, under
from memory_hooks.repo.diff import FILE, LINK, SUBMODULE, Delta, command, compare
from memory_hooks.repo.disk import read_blob, read_file
from memory_hooks.repo.git import Git, GitError, is_inside, to_system, to_text
from memory_hooks.repo.snapshot import NEVER_ENTERED, Snapshot, by_composed_name, with_twins
from memory_hooks.repo.status import GitStatus

_LIST_TRACKED = ("ls-files", "-z", "-v", "--stage")
_LIST_CHANGED = ("ls-files", "-z", "-t", "--others", "--modified", "--exclude-standard")
_ADD_BY_NAME = ("add", "--intent-to-add", "--force", "--pathspec-from-file=-", "--pathspec-file-nul")
_MOST_UNTRACKED = 5000  # among which a move is looked for
_FRESH_NS = 2 * 10**9


def replace_file(location: str, data: bytes, last_look: Callable[[], None] = lambda: None) -> None:
    """Replace a file atomically, keeping its mode, owner and attributes, and any symbolic link to it.

    `last_look` is called when only the last step is left, and may raise to prevent it.
    """
    from shutil import copystat

    real = os.path.realpath(location)
    draft = os.path.join(os.path.dirname(real), f".memory-hooks-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            with contextlib.suppress(FileNotFoundError):
                status = os.stat(real)
                with contextlib.suppress(PermissionError, AttributeError):  # Windows has no `chown`
                    os.chown(draft, status.st_uid, status.st_gid)
                copystat(real, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        last_look()
        os.replace(draft, real)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(draft)


def check_replaceable(location: str) -> None:
    """Raises Unreadable for a file that is to be left as it is."""
    status = os.stat(location)
    if not os.access(location, os.W_OK) or not status.st_mode & 0o222:
        raise Unreadable("it is read-only")
    if status.st_nlink > 1:  # a swap would part the names, and writing in place would reach unknown files
        raise Unreadable("it has hard links, so edit it by hand")


def rewrite_file(location: str, old: bytes, new: bytes) -> None:
    """Replace a file only if it still holds `old`. Raises Unreadable otherwise."""

    def last_look() -> None:
        if read_file(location) != old:
            raise Unreadable("it has changed since it was read")

    check_replaceable(location)
    if os.name == "nt":  # where a file that is open cannot be replaced
        replace_file(location, new, last_look)
        return
    with open(location, "rb") as replaced:
        replace_file(location, new, last_look)
        # A writer that had the file open during the swap has written to the old one.
        replaced.seek(len(old))
        if appended := replaced.read():
            with open(location, "ab") as file:
                file.write(appended)


def keep_copy(location: str, data: bytes, git: Git | None) -> str:
    """Keep a file's bytes beside it, or in git's folder if `git add` could pick them up. Return where."""
    from tempfile import mkstemp

    folder, name = os.path.split(location)
    if git and is_inside(folder, git.top):
        os.makedirs(folder := os.path.join(git.common, "memory-hooks-copies"), exist_ok=True)
    handle, copy = mkstemp(".bak", f"{name}.", folder)
    with open(handle, "wb") as file:
        file.write(data)
    return copy


class WorkTree(Snapshot):
    def __init__(
        self, root: str, git: Git | None, named: Sequence[str] = (), status: GitStatus | None = None
    ) -> None:
        """`named` files and folders are listed even if git ignores them."""
        super().__init__()
        self.root, self.git, self.commit = root, git, git.head if git else None
        self._named = named
        self._spelling: dict[str, str] = {}  # where the disk has a name in another Unicode form
        self._sparse: set[str] = set()  # tracked, and left out of the checkout
        self._untracked: set[str] = set()
        self._hidden_edits: dict[str, Delta] = {}  # which git has been told not to see
        self._inside: dict[str, bool] = {}
        self._listed_at = status.taken_at if status else time.time_ns()
        self._unsettled = status.pathspecs if status else git.whole_root if git else ()
        if git:
            git.run_ahead(*_LIST_CHANGED, "--", *self._unsettled)
            git.run_ahead(*_LIST_TRACKED, "--", *git.whole_root, long=True)
        if git and git.head:
            git.run_ahead(*command(git, [git.head], among=self._unsettled))

    def location(self, path: str) -> str:
        return os.path.join(self.root, to_system(self._spelling.get(path, path)))

    @property
    def is_fresh(self) -> bool:
        """Whether it was listed a moment ago. During a long run, someone may be editing."""
        return time.time_ns() - self._listed_at < _FRESH_NS

    def is_as_listed(self, path: str) -> bool:
        return self.is_fresh or not _state_of(self.location(path), self._listed_at)[1]

    def holds_blob(self, path: str, blob: str) -> bool:
        """Whether a plain file on disk has that content, as far as git knows."""
        entry = self.files.get(path, "")
        is_plain = entry[1:2] == "0" and path not in self._sparse and path.isascii()
        return bool(blob) and blob in entry and is_plain

    def _list(self) -> dict[str, str]:
        files = self._known_to(self.git) if self.git else {}
        for start in self._named if self.git else [""]:
            # Only what git ignores wholly: a named folder does not bring in its ignored build output.
            if not any(under(path, start) for path in files):
                found = dict(self._walk(start))
                files |= found
                self._untracked |= set(map(composed, found))
        if "".join(files).isascii():
            return files
        renamed = by_composed_name(files)
        self._spelling = dict(zip(renamed, files, strict=True))
        return renamed

    def _known_to(self, git: Git) -> dict[str, str]:
        def rows(lister: tuple[str, ...], among: tuple[str, ...]) -> list[str]:
            return to_text(git.run(*lister, "--", *among)).split("\0")[:-1]

        files, cut = {}, len(git.prefix)
        for row in rows(_LIST_TRACKED, git.whole_root):
            entry, _, path = row.partition("\t")
            files[path[cut:]] = entry[2:]
            if entry[0] not in "HM":
                self._look_behind_flag(files, path[cut:], is_sparse=entry[0] in "Ss")
        for row in rows(_LIST_CHANGED, self._unsettled):
            path = row[2 + cut :]
            if not files.get(path, "").startswith(SUBMODULE):
                files.pop(path, None)
                if mode := SUBMODULE if path.endswith("/") else self._mode(path):
                    files[path.rstrip("/")] = mode
                    self._untracked.update([composed(path.rstrip("/"))] if row[0] == "?" else [])
        return files

    def _look_behind_flag(self, files: dict[str, str], path: str, is_sparse: bool) -> None:
        """git takes a file for unchanged if it is marked `skip-worktree` or `assume-unchanged`."""
        mode, blob, _ = files[path].split(" ")
        if not os.path.lexists(self.location(path)):
            self._sparse.update([composed(path)] if is_sparse else [])
        elif mode not in (LINK, SUBMODULE) and read_blob(self.location(path), blob) is None:
            files[path], name = mode, composed(path)
            self._hidden_edits[name] = Delta(name, name, blob, "", mode, mode)

    def _mode(self, path: str) -> str | None:
        try:
            mode = os.lstat(self.location(path)).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError:
            return FILE  # reading it will tell what is wrong
        return None if stat.S_ISDIR(mode) else LINK if stat.S_ISLNK(mode) else FILE

    def _walk(self, start: str) -> Iterator[tuple[str, str]]:
        waiting = [start]
        while waiting:
            path = waiting.pop()
            if mode := self._mode(path):
                yield path, mode
                continue
            try:
                names = [to_text(name) for name in os.listdir(os.fsencode(self.location(path)))]
            except OSError as error:
                self.closed[composed(path)] = (error.strerror or "it cannot be listed").lower()
                continue
            if path == start or "pyvenv.cfg" not in names:
                waiting += [f"{path}/{name}".lstrip("/") for name in names if name not in NEVER_ENTERED]

    def _compare(self, base: str) -> list[Delta]:
        assert self.git
        among = self._unsettled if base == self.commit else ()
        files, deltas = self.files, compare(self.git, base, among=among)
        if self._untracked and any(delta.new is None and delta.old not in files for delta in deltas):
            with contextlib.suppress(GitError, OSError):
                deltas = self._compare_with_untracked(self.git, base, among)
        # A file that is out of the index and still on disk is both deleted and untracked to git.
        deltas = [d._replace(new=d.old) if d.new is None and d.old in files else d for d in deltas]
        # git also lists a file that was only touched.
        deltas = [d._replace(new_blob=self.blob(d.new)) if d.new in files else d for d in deltas]
        deltas = [d for d in deltas if (d.old, d.old_blob, d.old_mode) != (d.new, d.new_blob, d.new_mode)]
        listed = {delta.new for delta in deltas}
        deltas += [Delta(None, path, new_mode=files[path]) for path in sorted(self._untracked - listed)]
        return with_twins(deltas + [d for path, d in self._hidden_edits.items() if path not in listed], self)

    def _compare_with_untracked(self, git: Git, base: str, among: Sequence[str]) -> list[Delta]:
        """git sees a move only between files that are in an index."""
        files = [path for path in sorted(self._untracked) if self.files[path] != SUBMODULE]
        names = "".join(git.pathspec(self._spelling.get(p, p)) + "\0" for p in files[:_MOST_UNTRACKED])
        with git.scratch_index():
            adding = git.start(*_ADD_BY_NAME)
            git.finish(adding, given=names.encode("utf-8", "surrogateescape"))
            return compare(git, base, among=among)

    def read_all(self, paths: Sequence[str]) -> Iterator[bytes | Unreadable]:
        for path in paths:
            try:
                yield self._stored(path) if path in self._sparse else self._read(path)
            except Unreadable as error:
                yield error

    def _stored(self, path: str) -> bytes | Unreadable:
        return next(self.blobs.read([("" if self.files[path].startswith(LINK) else path, self.blob(path))]))

    def _read(self, path: str) -> bytes | Unreadable:
        location = self.location(path)
        folder = os.path.dirname(location)
        if folder not in self._inside:
            self._inside[folder] = is_inside(os.path.realpath(folder), self.root)
        if not self._inside[folder]:
            raise Unreadable("a symbolic link on its way leaves the root")
        is_link, is_changed = _state_of(location, self._listed_at)
        if is_changed and path in self.files and self.blob(path):
            return self._stored(path)  # as it was listed, so that a run sees one state
        if not is_link:
            return read_file(location)
        if not self.files.get(path, "").startswith(LINK):
            raise Unreadable("it has become a symbolic link")
        target = os.readlink(location)
        if os.path.isabs(target) and is_inside(os.path.realpath(location), self.root):
            target = os.path.relpath(os.path.realpath(location), folder)
        return os.fsencode(target.replace(os.sep, "/"))


def _state_of(location: str, then: int) -> tuple[bool, bool]:
    """Whether it is a symbolic link, and whether it has changed or gone since then."""
    try:
        facts = os.lstat(location)
    except OSError as error:
        return False, isinstance(error, FileNotFoundError)
    return stat.S_ISLNK(facts.st_mode), (facts.st_mtime_ns if os.name == "nt" else facts.st_ctime_ns) > then
