"""Decides from their names which paths are memory, and whose."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from memory_hooks.agents.places import FILES, FOLDERS, agent_files, by_file_name, in_folder, owned
from memory_hooks.agents.table import COMMAND, GRAPH, RULE, SKILL, SKILL_FILE, TASKS, AgentFile
from memory_hooks.core.paths import NOTES, basename, dirname, files_under
from memory_hooks.core.patterns import vocabulary

_TOP_FOLDERS = (".", *(name for name in FOLDERS if not name.startswith(".")))
_PROSE = (*NOTES, ".MD", ".Md")
_DATA = (
    *(".json", ".jsonl", ".ndjson", ".jsonc", ".yaml", ".yml", ".toml", ".xml", ".csv", ".tsv"),
    *(".txt", ".log", ".env", ".ini", ".cfg", ".conf", ".properties", ".bak", ".rst"),
)
# These hold no text that a search for secrets could read.
_MEDIA = vocabulary("""
    png jpg jpeg gif webp avif bmp tif tiff ico icns heic psd pdf mp3 m4a wav ogg flac mp4 mov webm mkv
    avi ttf otf woff woff2 eot zip gz tgz bz2 xz zst 7z jar whl docx xlsx pptx pyc so dylib dll exe wasm
""")
# An agent's folder below one of these is a sample, and is about no repository.
_FIXTURES = vocabulary("""
    fixture fixtures __fixtures__ testdata test-data test_data snapshots __snapshots__ golden expected
""")
_SAMPLES = _FIXTURES | vocabulary("template templates example examples sample samples scaffold scaffolds")

# The primary files. Their ids and fingerprints are a stored format, so these lists never change.
_PRIMARY_NAMES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md")
_PRIMARY_FILES = vocabulary(f"""
    MEMORY.md SOUL.md IDENTITY.md USER.md TOOLS.md HEARTBEAT.md BOOTSTRAP.md {GRAPH}
    .clinerules .roorules .cursorrules .windsurfrules .github/copilot-instructions.md
""")
_PRIMARY_FOLDERS = {
    (".md",): (
        *("memory/", ".learnings/", ".serena/memories/", "memory-bank/", ".agents/memory/"),
        *(".claude/rules/", ".claude/memory/", ".claude/agent-memory/", ".github/instructions/"),
    ),
    (".md", ".mdc", ".txt"): (
        *(".clinerules/", ".roo/rules", ".kilocode/rules/"),
        *(".cursor/rules/", ".windsurf/rules/", ".devin/rules/"),
    ),
}


class NoteInfo(NamedTuple):
    """Whose memory a file is, and the memory folder that holds it."""

    agent: str = ""
    folder: str = ""
    task: str = ""  # for a skill's file, the skill's folder; for a command or a subagent, its own path
    secrets_only: bool = False  # it is data, code or a sample, and makes no claims about this repository
    is_secondary: bool = False  # it takes no short id, and changes no other file's id or fingerprint
    kind: str = ""  # the kind of its place


def known(
    paths: Iterable[str], in_workspace: bool = False, plugins: Iterable[AgentFile] = ()
) -> dict[str, NoteInfo]:
    """Returns the paths that are in some agent's place. An OpenClaw workspace has more places."""
    ordered = sorted(paths)
    found: dict[str, NoteInfo] = {}
    for place in plugins:
        if not owned(in_folder(place.folder), in_workspace):
            found |= _in_a_place(files_under(ordered, place.folder), place, in_workspace)
    parts = [path.rpartition("/") for path in ordered]
    folders = {part[0] for part in parts}
    # A place is in a dot folder, or is one of a few folders at the root.
    likely = (f for f in folders if "/." in f or f.startswith(_TOP_FOLDERS))
    closest = {file.folder: file for folder in likely for file in owned(in_folder(folder), in_workspace)[:1]}
    for folder in sorted(closest):  # so that an inner place overrides the one around it
        found |= _in_a_place(files_under(ordered, folder), closest[folder], in_workspace)
    may_be_misspelt = {f for f in folders if "/" not in f and f[:1] in ("", ".")} - closest.keys()
    named = ["".join(part) for part in parts if part[2] in FILES or part[0] in may_be_misspelt]
    for path in named:
        if info := _by_own_name(path, found.get(path), in_workspace):
            found[path] = info
    return found


def is_media(path: str) -> bool:
    return path.rpartition(".")[2].lower() in _MEDIA


def _in_a_place(paths: list[str], file: AgentFile, in_workspace: bool) -> dict[str, NoteInfo]:
    """Describes the sorted paths, which all lie in the place of `file`."""
    kind, agent = file.place.kind, file.agent.name
    primary_types, primary_folder = _primary_types(file.folder + "/")
    prose_types = (*_PROSE, *file.place.types, *[".txt"] * (kind == RULE))
    folder, is_a_sample = "" if kind in TASKS else file.folder, is_sample(file)
    # Outside an assistant's workspace, a folder such as `memory/` may be a part of the program.
    may_be_code = kind != SKILL and not in_workspace and not file.place.path.startswith((".", "**/."))
    infos = {}
    for task, inside in _by_task(paths, file):
        primary = NoteInfo(agent, primary_folder, task, False, False, kind)
        prose = NoteInfo(agent, folder, task, is_a_sample, True, kind)
        data = NoteInfo(agent, folder, task, True, True, kind)
        for path in inside:
            if path.endswith(primary_types):
                infos[path] = primary
            elif path.endswith(prose_types):
                infos[path] = prose
            elif (path.endswith(_DATA) or "/.env." in path) if may_be_code else not is_media(path):
                infos[path] = data
    return infos


def _by_task(paths: list[str], file: AgentFile) -> Iterator[tuple[str, list[str]]]:
    """Yields each task with its files. A file's skill is the last one that it is yielded with.

    That is the nearest folder with a `SKILL.md`, or else the folder directly in the place.
    """
    if file.place.kind not in TASKS:
        yield "", paths
    elif file.place.kind != SKILL:
        yield from ((path, [path]) for path in paths)
    else:
        cut = len(file.folder) + 1
        for name, inside in groupby(paths, lambda path: path[cut:].partition("/")[0]):
            yield f"{file.folder}/{name}".rstrip("/"), list(inside)
        skills = sorted(dirname(path) for path in paths if path.endswith("/" + SKILL_FILE))
        yield from ((skill, files_under(paths, skill)) for skill in skills if "/" in skill[cut:])


def _primary_types(folder: str) -> tuple[tuple[str, ...], str]:
    """Returns the suffixes of a folder's primary files, and their memory folder."""
    for types, starts in _PRIMARY_FOLDERS.items():
        if folder.startswith(starts):
            start = next(filter(folder.startswith, starts))
            return types, folder[: folder.index("/", len(start) - 1)]
    return (), ""


def is_sample(file: AgentFile) -> bool:
    return holds_samples(file.base)


def holds_samples(folder: str) -> bool:
    return not _SAMPLES.isdisjoint(folder.lower().split("/"))


def _by_own_name(path: str, of_folder: NoteInfo | None, in_workspace: bool) -> NoteInfo | None:
    file = next(iter(owned(by_file_name(path), in_workspace)), None)
    is_primary = path in _PRIMARY_FILES or basename(path) in _PRIMARY_NAMES
    if of_folder and not is_primary:
        return of_folder
    if file is None:
        return None
    task = of_folder.task if of_folder else ""
    # `fixtures/CLAUDE.md` describes the fixtures, and `fixtures/broken/CLAUDE.md` is one.
    is_a_fixture = not _FIXTURES.isdisjoint(path.lower().split("/")[:-2])
    secrets_only = is_a_fixture or (is_sample(file) and not is_primary)
    return NoteInfo(file.agent.name, "", task, secrets_only, not is_primary, file.place.kind)


def is_for_people(path: str) -> bool:
    """Whether a file among rules or subagents is not meant to be one, as `README.md` and `_shared.md`."""
    stem = basename(path).partition(".")[0]
    return stem.isupper() or stem[:1] in ("", "_") or stem.lower() in ("readme", "index", "template")


def task_name(path: str) -> str | None:
    """Returns the name by which the skill, command or subagent at this path is invoked."""
    file = next((s for s in owned(agent_files(path)) if s.place.kind in TASKS and not s.place.instead), None)
    if file is None:
        return None
    *folders, last = file.inner.split("/")
    if file.place.kind == SKILL:
        return folders[-1] if folders and last == SKILL_FILE else None
    suffix = next(filter(last.endswith, file.place.types), None)
    if suffix is None or last.lower() == "readme.md":
        return None
    stem = last.removesuffix(suffix)
    return ":".join([*folders, stem]) if file.place.kind == COMMAND else stem
