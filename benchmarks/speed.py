"""Speed as ratios: `python -m benchmarks.speed [REPOSITORY] [--memories-dir DIR]`.

With no repository it generates one. A repository that is given is copied, and never changed.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.generated import MEMORIES, generate
from benchmarks.timing import TOOL, side_by_side

CODE = (".py", ".go", ".ts", ".js", ".rs", ".cs", ".java", ".ps1", ".sh")


def git(place: Path, *args: str) -> str:
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]
    return subprocess.check_output(["git", *identity, *args], cwd=place, text=True)


def commit(place: Path) -> None:
    """With plumbing, which runs no hook and works in a clone that lacks some contents."""
    git(place, "add", "-A")
    tree = git(place, "write-tree", "--missing-ok").strip()
    git(place, "update-ref", "HEAD", git(place, "commit-tree", "-p", "HEAD", "-m", "Bench", tree).strip())


def undo(place: Path) -> None:
    if changed := git(place, "diff", "--cached", "--name-only", "--no-renames", "-z").split("\0")[:-1]:
        git(place, "--literal-pathspecs", "restore", "--staged", "--worktree", "--", *changed)
    git(place, "write-tree", "--missing-ok")  # leaves the index as a commit does


def duplicate(source: Path, copy: Path) -> None:
    if not (source / ".git").is_dir():  # a copy of a linked worktree would share its index
        sys.exit(f"{source} is not the top of a repository with a .git folder of its own")
    shutil.copytree(source, copy, symlinks=True)
    commit(copy)


def row(work: str, figure: str, seconds: float | None = None) -> None:
    print(f"{work:<44}{figure:<28}" + (f"{seconds * 1000:>8,.0f} ms" if seconds else ""), flush=True)


def changes(place: Path, folder: str) -> dict[str, Callable[[Path], object]]:
    """Typical commits: to the memory of median size, and to a file with the median count of citations."""
    notes = sorted((place / folder).rglob("*.md"), key=lambda note: (note.stat().st_size, note))
    text = "".join(note.read_text(errors="replace") for note in notes)
    code = [name for name in git(place, "ls-files", "-z").split("\0") if name.endswith(CODE)]
    uncited = next(name for name in code if Path(name).name not in text)
    report = subprocess.run([*TOOL, "verify-all", "--json"], cwd=place, capture_output=True).stdout
    counts = Counter(citation["target"] for citation in json.loads(report) if citation["valid"])
    cited = sorted((name for name in code if counts[name]), key=counts.__getitem__)
    renamed, edited = Path(cited[len(cited) // 2]), notes[len(notes) // 2].relative_to(place)

    def edit(file: Path) -> None:
        """Near the top, where it moves every other line."""
        file.write_bytes(file.read_bytes().replace(b"\n", b"\n\nOne more line.\n", 1))

    return {
        "one memory edited": lambda root: edit(root / edited),
        "uncited code edited": lambda root: edit(root / uncited),
        "a cited file renamed": lambda root: (root / renamed).rename(root / renamed.with_stem("renamed")),
    }


def stage(place: Path, change: Callable[[Path], object]) -> None:
    undo(place)
    change(place)
    git(place, "add", "-A")


def tenfold(place: Path, folder: str) -> Path:
    """The repository with nine more copies of the memory."""
    copy = place.with_name("tenfold")
    duplicate(place, copy)
    for number in range(9):
        shutil.copytree(place / folder, copy / folder / f"copy-{number}")
    commit(copy)
    return copy


def measure(place: Path, folder: str, rounds: int) -> None:
    audit, staged = [*TOOL, "check", "--memories-dir", folder], [*TOOL, "check", "--staged"]
    jobs = [["git", "log", "-M", "--name-status"], audit]
    if shutil.which("lychee"):
        jobs.append(["lychee", "--offline", "--no-progress", "--hidden", folder])
    unit, full, *lychee = side_by_side(rounds, *((job, place) for job in jobs))
    row("git log -M --name-status", "1 unit", unit.seconds)
    row("full audit", f"{full.seconds / unit.seconds:.2f} units, {full.megabytes:.0f} MB", full.seconds)
    for cost in lychee:
        row("lychee, links only", f"{cost.seconds / unit.seconds:.2f} units", cost.seconds)

    commits = changes(place, folder)
    for name, change in commits.items():
        stage(place, change)
        bare, hook = side_by_side(rounds * 5, ([sys.executable, "-c", "pass"], place), (staged, place))
        row(f"--staged, {name}", f"{hook.seconds / bare.seconds:.1f} x python -c pass", hook.seconds)

    undo(place)
    large = tenfold(place, folder)
    one, ten = side_by_side(max(rounds // 2, 1), (audit, place), (audit, large))
    row("ten times the memory: full audit", f"{ten.seconds / one.seconds:.1f} x", ten.seconds)
    for root in (place, large):
        stage(root, commits["one memory edited"])
    one, ten = side_by_side(rounds * 5, (staged, place), (staged, large))
    row("ten times the memory: one memory edited", f"{ten.seconds / one.seconds:.2f} x", ten.seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", nargs="?", type=Path)
    parser.add_argument("--memories-dir", default=MEMORIES)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        place = Path(scratch, "repo")
        if options.repository:
            duplicate(options.repository, place)
        else:
            # Elsewhere, since a child's peak memory is never below this process's own.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(generate, place).result()
        measure(place, options.memories_dir, options.rounds)


if __name__ == "__main__":
    main()
