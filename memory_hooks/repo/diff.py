"""git's raw diff format: which files differ between two states."""

import contextlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from memory_hooks.repo.git import RAW, Git, GitError, composed, to_text

LINK, SUBMODULE = "120000", "160000"
RENAMES = ("-M", "--no-rename-empty")  # two empty files are alike, and prove nothing
_MOST_ALIKE = 100


class Delta(NamedTuple):
    """One file's change. An added file has no `old`, a deleted one no `new`; a rename has both."""

    old: str | None
    new: str | None
    old_blob: str = ""
    new_blob: str = ""
    special: bool = False  # a symbolic link or a submodule, on either side

    @property
    def paths(self) -> list[str]:
        return [path for path in dict.fromkeys((self.old, self.new)) if path]


Row = tuple[str, str | None, str | None]  # git's description of a change, the old path and the new


def rows(output: bytes, prefix: str) -> Iterator[Row | str]:
    """The changes in `--raw -z` output; any other field, such as a log's commit line, as it is."""
    fields = iter(composed(to_text(output)).replace("\0\n:", "\0:").split("\0"))
    cut = len(composed(prefix))
    for field in fields:
        if field[:1] != ":":
            if field := field.lstrip("\n"):
                yield field
            continue
        path = next(fields)[cut:]
        status = field[field.rfind(" ") + 1]
        if status == "R" and field[1] != ":":  # a merge's row names one path only
            yield field, path, next(fields)[cut:]
        else:
            yield field, None if status == "A" else path, None if status == "D" else path


def delta_of(description: str, old: str | None, new: str | None) -> Delta:
    # A merge has a mode and a blob for each parent; the first parent stands for them all.
    facts = description.lstrip(":").split(" ")
    sides = len(facts) // 2
    special = facts[0] in (LINK, SUBMODULE) or facts[sides - 1] in (LINK, SUBMODULE)
    return Delta(old, new, facts[sides], facts[-2], special)


def moves(deltas: Iterable[Delta]) -> dict[str, str]:
    """Old path to new path. git may cross identical files, so each gets the nearest of their places."""
    alike: dict[str, dict[str, str]] = {}
    for delta in deltas:
        if delta.old and delta.new and delta.old != delta.new:
            alike.setdefault(delta.old_blob or delta.old, {})[delta.old] = delta.new
    found: dict[str, str] = {}
    for pairs in alike.values():
        found |= pairs
        if 1 < len(pairs) <= _MOST_ALIKE:
            for old, new in pairs.items():  # on a tie, git's own choice stands
                found[old] = max(new, *pairs.values(), key=partial(_parts_in_common, old))
    return found


def _parts_in_common(one: str, other: str) -> int:
    return len(set(one.lower().split("/")) & set(other.lower().split("/")))


def command(git: Git, sides: Sequence[str], renames: Sequence[str] = RENAMES) -> tuple[str, ...]:
    return "diff", *RAW, *renames, *sides, "--", *git.whole_root


def compare(git: Git, *sides: str) -> list[Delta]:
    """`git diff` under the root, with renames. Where contents are not at hand, only with exact ones."""

    def attempt(*renames: str) -> list[Delta]:
        output = git.run(*command(git, sides, renames))
        return [delta_of(*row) for row in rows(output, git.prefix) if isinstance(row, tuple)]

    for renames in (RENAMES, (*RENAMES, "-M100%")):
        with contextlib.suppress(GitError):
            return attempt(*renames)
    return attempt("--no-renames")
