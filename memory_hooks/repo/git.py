"""Runs every git process. Output never depends on the user's settings, and nothing is downloaded unasked."""

import contextlib
import os
import subprocess
from collections.abc import Iterator
from functools import cache, cached_property
from typing import IO, cast

from memory_hooks.core.errors import CannotRun
from memory_hooks.repo.objects import Objects, Pipes

RAW = ("--raw", "-z", "--no-abbrev", "--no-ext-diff", "--no-color", "--ignore-submodules=dirty")
_SETTINGS = (
    "core.hooksPath=/dev/null",
    "core.quotePath=false",
    "core.splitIndex=false",
    "diff.autoRefreshIndex=false",  # refreshing takes the lock that `git add` needs
    "diff.orderFile=/dev/null",  # git knows this name on Windows too
    "diff.relative=false",
    "diff.renameLimit=5000",
    "grep.fullName=false",
    "i18n.logOutputEncoding=UTF-8",
    "log.follow=false",
    "log.showRoot=true",
    "log.showSignature=false",
    "submodule.recurse=false",
)
_QUIET = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0", "LC_ALL": "C"}
# The second one stops a partial clone's download in versions of git that lack the first.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none"}
_LOCATION = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_PROMISES = frozenset({"promisor", "partialclone"})  # the keys with which git sets up a partial clone
_END_MARK = b"over and out\n"  # `--stdin` repeats a line that names no object


class GitError(CannotRun):
    """git is missing, or refused."""


def to_text(data: bytes) -> str:
    """Read names as git or the disk has them, the same way in every locale."""
    return data.decode("utf-8", "surrogateescape")


def to_system(name: str) -> str:
    """Spell a name from `to_text` as this process must give it to the system."""
    try:
        return name if name.isascii() else os.fsdecode(name.encode("utf-8", "surrogateescape"))
    except UnicodeError:  # Windows has no names that are not Unicode, so this one will match nothing
        return name


def is_inside(path: str, folder: str) -> bool:
    """Whether a path is the folder or lies in it. Both are real paths on this machine."""
    return os.path.normcase(path + os.sep).startswith(os.path.normcase(folder.rstrip(os.sep) + os.sep))


def repository_above(path: str) -> str | None:
    """Return the nearest folder at or above a path that holds `.git`, without asking git."""
    folder = os.path.realpath(path)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


class Git:
    """The repository around a root. Commands run from its top; `prefix` leads from there to the root."""

    def __init__(self, start: str) -> None:
        """Raises GitError if `start` is in no repository that git will open."""
        self.top = start
        self._running: list[subprocess.Popen[bytes]] = []
        self._ahead: dict[tuple[str, ...], tuple[subprocess.Popen[bytes], IO[bytes] | None]] = {}
        self._stdin_commands: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}
        self.objects = Objects(self._cat_file)
        self.run_once = cache(self.run)
        # A hook's variables describe the repository being committed to, seen from its top.
        given = {name: os.path.abspath(os.environ[name]) for name in _LOCATION[:3] if os.environ.get(name)}
        self._env = {k: v for k, v in os.environ.items() if k not in _LOCATION and "_PATHSPECS" not in k}
        if "GIT_WORK_TREE" in given and is_inside(start, os.path.realpath(given["GIT_WORK_TREE"])):
            self._env |= given
        places = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-prefix")
        answer = self.run("rev-parse", *places, "--revs-only", "HEAD")
        *folders, self.prefix, head = to_text(answer).split("\n", 4)
        self.top, self.folder, self.common = (
            os.path.realpath(os.path.join(start, to_system(folder))) for folder in folders
        )
        self.head = head.strip() or None
        # A shallow clone's oldest commits, which only seem to add every file.
        self.boundary = frozenset(_words_in(self.common, "shallow"))
        self.shallow = bool(self.boundary)
        if "GIT_INDEX_FILE" in given and is_inside(os.path.realpath(os.curdir), self.top):
            self._env["GIT_INDEX_FILE"] = os.path.join(self.top, os.environ["GIT_INDEX_FILE"])

    @cached_property
    def is_partial(self) -> bool:
        """Whether the clone lacks contents. A marked pack is not enough: a local clone copies the mark."""
        packs = os.path.join(self.common, "objects", "pack")
        is_marked = os.path.isdir(packs) and any(name.endswith(".promisor") for name in os.listdir(packs))
        return is_marked and not _PROMISES.isdisjoint(map(str.lower, _words_in(self.common, "config")))

    @property
    def whole_root(self) -> tuple[str, ...]:
        """The pathspec of the root."""
        return (self.pathspec(""),) if self.prefix else ()

    def pathspec(self, path: str) -> str:
        return f":(literal){self.prefix}{path}"

    def start(
        self, *args: str, online: bool = False, output: IO[bytes] | None = None
    ) -> subprocess.Popen[bytes]:
        """Start a git command. Only with `online` may it use the network."""
        settings = [word for setting in _SETTINGS for word in ("-c", setting)]
        # The default lets a long log take 60 MB more, and is no faster.
        settings += ["-c", "core.deltaBaseCacheLimit=32m"] * (args[0] == "log")
        env = self._env | _QUIET | ({} if online else _OFFLINE)
        env["GIT_FLUSH"] = str(int("--stdin" in args))
        pipe = subprocess.PIPE
        try:
            process = subprocess.Popen(
                [_program(), *settings, *map(to_system, args)],
                cwd=self.top,
                env=env,
                stdin=pipe,
                stdout=output or pipe,
                stderr=subprocess.DEVNULL if args[0] in ("cat-file", "diff-tree") else pipe,
            )
        except FileNotFoundError:
            raise GitError("git is not installed") from None
        self._running.append(process)
        return process

    def finish(
        self,
        process: subprocess.Popen[bytes],
        accept: tuple[int, ...] = (0,),
        timeout: float | None = None,
        given: bytes | None = None,
    ) -> bytes:
        try:
            output, complaint = process.communicate(given, timeout)
        except subprocess.TimeoutExpired:
            raise GitError(f"git gave no answer in {timeout} s") from None
        self._running.remove(process)
        if process.returncode not in accept:
            lines = to_text(complaint).splitlines() or [f"exit {process.returncode}"]
            fatal = next((line for line in lines if line.startswith("fatal: ")), lines[0])
            raise GitError("git: " + fatal.removeprefix("fatal: "))
        return output

    def run(self, *args: str, accept: tuple[int, ...] = (0,)) -> bytes:
        process, spool = self._ahead.pop(args) if args in self._ahead else (self.start(*args), None)
        if spool is None:
            return self.finish(process, accept)
        with spool:
            self.finish(process, accept)
            spool.seek(0)
            return spool.read()

    def run_ahead(self, *args: str, long: bool = False) -> None:
        """Starts a command that `run` will be asked for, so that git works while the caller does.

        `long` output goes to a file with no name, since git would stop at a full pipe.
        """
        if args not in self._ahead:
            spool = _spool() if long else None
            self._ahead[args] = self.start(*args, output=spool), spool

    def converse(self, args: tuple[str, ...], request: str) -> bytes | None:
        """Return one answer of a `--stdin` command that keeps running, or None if the request ended it."""
        process = self._stdin_commands[args] = self._stdin_commands.get(args) or self.start(*args)
        ask, hear = cast("Pipes", (process.stdin, process.stdout))
        ask.write(request.encode() + b"\n" + _END_MARK)
        ask.flush()
        answer = bytearray()
        while line := hear.readline():
            answer += line
            if answer == _END_MARK or answer.endswith(b"\0" + _END_MARK):
                return bytes(answer[: -len(_END_MARK)])
        del self._stdin_commands[args]
        return None

    @contextlib.contextmanager
    def scratch_index(self) -> Iterator[None]:
        """Within this, git writes to a copy of the index and to an object store of its own."""
        import shutil
        import tempfile

        real = self._env
        with tempfile.TemporaryDirectory() as scratch:
            index = os.path.join(scratch, "index")
            shutil.copy2(real.get("GIT_INDEX_FILE") or os.path.join(self.folder, "index"), index)
            self._env = real | {
                "GIT_INDEX_FILE": index,
                "GIT_OBJECT_DIRECTORY": scratch,
                "GIT_ALTERNATE_OBJECT_DIRECTORIES": os.path.join(self.common, "objects"),
            }
            try:
                yield
            finally:
                self._env = real

    def commit(self, ref: str) -> str | None:
        """Return the id of the commit that `ref` names, if there is one."""
        asked = ("--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")
        return to_text(self.run("rev-parse", *asked, accept=(0, 1, 128))).strip() or None

    def merge_base(self, one: str, other: str) -> str | None:
        return to_text(self.run("merge-base", one, other, accept=(0, 1))).strip() or None

    def merging(self) -> list[str]:
        """Return the commits being merged. Before its hook, git has named them only in variables."""
        named = [name.removeprefix("GITHEAD_") for name in self._env if name.startswith("GITHEAD_")]
        return sorted({c.lower() for c in _words_in(self.folder, "MERGE_HEAD") or named} - {self.head})

    def can_apply(self, patch: bytes) -> bool:
        """Whether `git apply` would take the patch now."""
        process = self.start("apply", "--check")
        self.finish(process, accept=(0, 1, 128), given=patch)
        return process.returncode == 0

    def blob(self, name: str) -> bytes | None:
        (answer,) = self.objects([name])
        return answer if isinstance(answer, bytes) else None

    def _cat_file(self) -> Pipes:
        process = self.start("cat-file", "--batch")
        return cast("Pipes", (process.stdin, process.stdout))

    def disown(self) -> None:
        """Forget the running processes, which in a forked copy belong to the original."""
        self._running, self._ahead, self._stdin_commands = [], {}, {}
        self.objects = Objects(self._cat_file)

    def close(self) -> None:
        for spool in filter(None, (spool for _, spool in self._ahead.values())):
            spool.close()
        for process in list(self._running):
            process.kill()
            process.wait()
            for pipe in (process.stdin, process.stdout, process.stderr):
                with contextlib.suppress(OSError):
                    if pipe:
                        pipe.close()


def _words_in(folder: str, name: str) -> list[str]:
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return to_text(file.read()).split()
    except FileNotFoundError:
        return []


def _spool() -> IO[bytes] | None:
    try:
        if hasattr(os, "memfd_create"):  # not every build has it, and `tempfile` is slow to import
            return open(os.memfd_create("git"), "w+b")
        import tempfile

        return tempfile.TemporaryFile()
    except OSError:  # nowhere to write, so a pipe must do
        return None


def _program() -> str:
    """Windows would look in the current folder first, where a checkout could hold a `git.exe`."""
    if os.name != "nt":
        return "git"
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(program := os.path.join(folder, "git.exe")):
            return program
    raise FileNotFoundError("git.exe")
