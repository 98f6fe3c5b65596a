"""git's raw diff format: which files differ between two states."""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.repo.git import RAW, Git, GitError, composed, to_text

LINK, SUBMODULE = "120000", "160000"
RENAMES = ("-M", "--no-rename-empty")  # two empty files are alike, and prove nothing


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


def parse(output: bytes, prefix: str) -> Iterator[Delta | str]:
    """The deltas in `--raw -z` output; any other field, such as a log's commit line, as it is."""
    fields = iter(to_text(output).split("\0"))
    cut = len(prefix)
    for field in fields:
        field = field.lstrip("\n")
        if not field.startswith(":"):
            if field:
                yield field
            continue
        # A merge has a mode and a blob for each parent; the first parent stands for them all.
        facts = field.lstrip(":").split(" ")
        sides, status = len(facts) // 2, facts[-1][0]
        old = composed(next(fields)[cut:])
        new = composed(next(fields)[cut:]) if status == "R" and sides == 2 else old
        special = facts[0] in (LINK, SUBMODULE) or facts[sides - 1] in (LINK, SUBMODULE)
        yield Delta(
            None if status == "A" else old, None if status == "D" else new, facts[sides], facts[-2], special
        )


def compare(git: Git, *sides: str) -> list[Delta]:
    """`git diff` under the root, with renames. Where contents are not at hand, only with exact ones."""

    def attempt(*renames: str) -> list[Delta]:
        output = git.run("diff", *RAW, *renames, *sides, "--", *git.whole_root)
        return [delta for delta in parse(output, git.prefix) if isinstance(delta, Delta)]

    for renames in (RENAMES, (*RENAMES, "-M100%")):
        with contextlib.suppress(GitError):
            return attempt(*renames)
    return attempt("--no-renames")
