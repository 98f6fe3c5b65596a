"""Remembers a conversation between the calls of its hooks, as hashes and never as text."""

import contextlib
import json
import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from hashlib import blake2b

from memory_hooks.core.errors import CannotRun

FOLDER = "memory-hooks-conversations"
_KEPT_S, _QUIET_S = 14 * 86_400, 86_400


def digest(value: object, size: int = 8) -> str:
    """Return a hash of `size` bytes, in hexadecimal."""
    return blake2b(ascii(value).encode(), digest_size=size).hexdigest()


class Conversation:
    """Its attributes are what is stored. A file is known by the hash of its path."""

    def __init__(self) -> None:
        self.has_begun = False
        self.head: str | None = None  # the commit at the last step
        self.stamps: dict[str, str] = {}  # of the files that were uncommitted at the last step
        self.inherited: list[str] = []  # the files that were uncommitted when it began
        self.excused: dict[str, str] = {}  # the faults that were there then, each with what was true instead
        self.said: dict[str, str] = {}  # the faults that the agent has been told, likewise
        self.watched: dict[str, tuple[str, list[str]]] = {}  # for each, its note and the files that it named
        self.has_forgotten = False  # its context was compacted, and it has not been told since
        self.forgot_at = 0.0  # when that was, until the next step
        self.summary = ""  # a hash of the last summary in its transcript


@contextlib.contextmanager
def opened(git_folder: str, name: object, patience: float) -> Iterator[Conversation]:
    """Yield a conversation, and store it afterwards. Other processes wait for up to `patience` seconds."""
    with contextlib.closing(_locked(_location(git_folder, name), patience)) as database:
        conversation = Conversation()
        (stored,) = database.execute("SELECT json FROM conversation").fetchone() or ["{}"]
        if (fields := json.loads(stored)).keys() == vars(conversation).keys():  # or another version wrote it
            vars(conversation).update(fields)
        try:
            yield conversation
        finally:
            if (changed := json.dumps(vars(conversation))) != stored:
                database.execute("REPLACE INTO conversation (rowid, json) VALUES (1, ?)", [changed])
                database.commit()


def _location(git_folder: str, name: object) -> str:
    folder = os.path.join(git_folder, FOLDER)
    with contextlib.suppress(OSError):
        os.mkdir(folder)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK)):
        folder, name = _private_folder(), (git_folder, name)
    location = os.path.join(folder, digest(name) + ".db")
    if not os.path.exists(location):
        _sweep(folder, _KEPT_S)
    return location


def _locked(location: str, patience: float) -> sqlite3.Connection:
    """Open the database in a transaction, which is a lock on every system. A damaged one is replaced."""
    database = sqlite3.connect(location, timeout=patience, isolation_level=None)
    try:
        database.execute("PRAGMA synchronous = OFF")
        database.execute("BEGIN IMMEDIATE")
        database.execute("CREATE TABLE IF NOT EXISTS conversation (json)")
    except sqlite3.DatabaseError as error:
        database.close()
        if isinstance(error, sqlite3.OperationalError):
            raise CannotRun(f"the record of this conversation cannot be used ({error})") from None
        os.unlink(location)
        return _locked(location, patience)
    return database


def is_first_time(what: object) -> bool:
    """Say whether this is the first call with `what` in a day. It needs no repository, which may be amiss."""
    try:
        folder = os.path.join(_private_folder(), "told")
        os.makedirs(folder, exist_ok=True)
        _sweep(folder, _QUIET_S)
        os.close(os.open(os.path.join(folder, digest(what)), os.O_CREAT | os.O_EXCL | os.O_WRONLY))
    except OSError as error:
        return not isinstance(error, FileExistsError)
    return True


def _private_folder() -> str:
    import tempfile

    user = 0 if sys.platform == "win32" else os.getuid()
    folder = os.path.join(tempfile.gettempdir(), f"memory-hooks-{user}")
    os.makedirs(folder, mode=0o700, exist_ok=True)
    if os.path.islink(folder) or os.stat(folder).st_uid != user:
        raise PermissionError(13, "the temporary folder belongs to someone else")
    return folder


def _sweep(folder: str, age: int) -> None:
    for entry in list(os.scandir(folder)):
        with contextlib.suppress(OSError):
            if entry.stat().st_mtime < time.time() - age:
                os.unlink(entry.path)
