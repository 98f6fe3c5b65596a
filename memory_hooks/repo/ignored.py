"""Which paths a snapshot's `.gitignore` files cover.

Personal ignore files play no part, so the answer is the same on every machine.
"""

import os
from collections.abc import Callable
from functools import cache

from memory_hooks.encoding import lenient
from memory_hooks.errors import Unreadable
from memory_hooks.patterns import gitignore, regex
from memory_hooks.repo.git import to_system
from memory_hooks.repo.snapshot import Snapshot, ancestors
from memory_hooks.repo.worktree import read_file

_WILD = regex(r"\[[^\]]*\]|[*?/!\\\s]")


class Ignored:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._prefix = snapshot.git.prefix if snapshot.git else ""
        self._rules = cache(self._read_rules)
        self._matches = cache(self._match)

    def __contains__(self, path: str) -> bool:
        """Whether it is ignored, as a file or as a folder."""
        return self._matches(self._prefix + path) or self._matches(f"{self._prefix}{path}/")

    def _match(self, path: str) -> bool:
        for folder in ancestors(path.rstrip("/")):
            rest = path[len(folder) :].lstrip("/")
            # Compiling a pattern is slow, so only those whose fixed text is in the path are tried.
            lines = tuple(line for fixed, line in self._rules(folder) if fixed in rest)
            if (answer := _compiled(lines)(rest)) is not None:
                return answer
        return False

    def _read_rules(self, folder: str) -> list[tuple[str, str]]:
        name = f"{folder}/.gitignore".lstrip("/")
        if name.startswith(self._prefix):
            text = self._snapshot.text(name.removeprefix(self._prefix))
        else:
            assert self._snapshot.git
            try:
                text = lenient(read_file(os.path.join(self._snapshot.git.top, to_system(name))))
            except Unreadable:
                text = ""
        lines = (line for line in text.split("\n") if line.strip() and not line.startswith("#"))
        return [(max(_WILD.split(line), key=len), line) for line in lines]


@cache
def _compiled(lines: tuple[str, ...]) -> Callable[[str], bool | None]:
    try:
        return gitignore(lines)
    except ValueError:  # git passes over a line that it cannot read
        return gitignore(line for line in lines if _is_pattern(line))


def _is_pattern(line: str) -> bool:
    try:
        gitignore([line])
    except ValueError:
        return False
    return True
