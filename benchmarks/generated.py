"""A seeded repository with code, memory about it, and a history that leaves some of the memory stale."""

import random
import subprocess
from pathlib import Path

MEMORIES = ".serena/memories"
_WORDS = "cache queue token retry build review session index report client worker schema layout limit".split()  # noqa: SIM905


def sentence(rng: random.Random) -> str:
    return " ".join(rng.choices(_WORDS, k=rng.randint(8, 20))).capitalize() + "."


def note(rng: random.Random, code: list[str], notes: int) -> str:
    """About 3 kB with eight references, like a real one."""
    sections = [f"# {sentence(rng)}\n"]
    for _ in range(4):
        sections.append(
            f"## {rng.choice(_WORDS).title()}\n\n{' '.join(sentence(rng) for _ in range(4))}\n\n"
            f"- **{rng.choice(_WORDS)}** is handled in `{rng.choice(code)}`. {sentence(rng)}\n"
            f"- See [the {rng.choice(_WORDS)} note](note-{rng.randrange(notes)}.md). {sentence(rng)}\n"
        )
    return "\n".join(sections)


def generate(place: Path, notes: int = 1000, files: int = 9000, commits: int = 2600) -> None:
    rng = random.Random(0)
    code = [f"src/{rng.choice(_WORDS)}/part{n % 40}/{rng.choice(_WORDS)}_{n}.py" for n in range(files)]
    cited, stream = code[: files // 5], []

    def put(path: str, text: str) -> str:
        return f"M 100644 inline {path}\ndata {len(text)}\n{text}\n"

    def module() -> str:
        return "".join(
            f'def step_{rng.randrange(10**6)}():\n    """{sentence(rng)}"""\n\n' for _ in range(20)
        )

    def commit(changes: list[str]) -> None:
        when = 1_750_000_000 + 3600 * len(stream)
        header = f"commit refs/heads/main\ncommitter Bench <bench@example.com> {when} +0000\ndata 6\nChange\n"
        stream.append(header + "".join(changes))

    commit([put(path, module()) for path in code])
    commit([put(f"{MEMORIES}/note-{n}.md", note(rng, cited, notes)) for n in range(notes)])
    for _ in range(commits - 2):
        changes = [put(path, module()) for path in rng.sample(code, 5)]
        if rng.random() < 0.3:
            old = code.pop(rng.randrange(len(code)))
            changes.append(rng.choice((f"D {old}\n", f"R {old} lib/{old}\n")))
        commit(changes)
    subprocess.run(["git", "init", "-q", "-b", "main", place], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(stream).encode(), cwd=place, check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=place, check=True)
