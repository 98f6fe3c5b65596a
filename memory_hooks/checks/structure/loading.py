"""NOT-LOADED: a file that an agent silently does not read as its writer meant."""

from collections.abc import Iterator

from memory_hooks.agents.loading import Load, is_in_use, load
from memory_hooks.agents.table import (
    AGENTS,
    HEARSAY,
    NEVER,
    NOTE,
    AgentFile,
)
from memory_hooks.checks import Check
from memory_hooks.claims.document import Document
from memory_hooks.core.finding import Finding
from memory_hooks.core.grounds import Grounds, doubt_if
from memory_hooks.core.paths import basename, dirname, tails
from memory_hooks.facts import Facts
from memory_hooks.facts.loading import AgentRoot

_MOST_NAMESAKES = 10


def _check(note: Document, facts: Facts) -> Iterator[Finding]:
    root = AgentRoot(facts)
    loads = [(file, load(file, note, root)) for file in root.agent_files_of(note) if file.place.kind != NOTE]
    if "@" in note.text:
        from memory_hooks.checks.structure.imports import failed_imports

        yield from failed_imports(note, loads, root)
    if any(found.fault for _, found in loads):
        counted = [(f, found) for f, found in loads if not f.place.is_borrowed or is_in_use(f.agent, root)]
        yield from _faults(note, counted, root, facts)


def _faults(
    note: Document, loads: list[tuple[AgentFile, Load]], root: AgentRoot, facts: Facts
) -> Iterator[Finding]:
    """Yield one finding for each kind of fault, from the first agent that has it under every name."""
    importers = [agent for agent in AGENTS.values() if root.hops(agent, note.path)]
    readers = [file.agent for file, found in loads if _is_read(file, found)]
    other = next((agent for agent in (*readers, *importers) if is_in_use(agent, root)), None)
    found_by_key: dict[str, Finding] = {}
    for file, found in loads:
        is_read_anyway = file.agent in readers or (found.when == NEVER and file.agent in importers)
        if not found.fault or is_read_anyway or found.fault.key in found_by_key:
            continue
        fault, remark = found.fault, f"; {other.name} reads it" if other else ""
        is_mild = fault.is_mild or file.agent.evidence == HEARSAY
        way_in = _another_way_in(file, note, root, facts) if fault.line is None else ""
        remark = remark or way_in
        doubts = doubt_if(is_mild, "it may do no harm, or the agent's maker does not say")
        doubts += doubt_if(remark, "the text reaches an agent all the same")
        found_by_key[fault.key] = Finding(
            "NOT-LOADED",
            note.path,
            found.reason + ("" if is_mild else remark),
            fault.line,
            fault.line and 1,
            suggestion=fault.remedy,
            grounds=Grounds(doubts=doubts, is_advice=is_mild and bool(way_in)),
            key=fault.key,
        )
    yield from found_by_key.values()


def _is_read(file: AgentFile, found: Load) -> bool:
    """`.gemini/GEMINI.md` is also a subfolder's file, but that is not what it was written for."""
    return found.when != NEVER and not found.fault and not basename(file.base).startswith(".")


def _another_way_in(file: AgentFile, note: Document, root: AgentRoot, facts: Facts) -> str:
    """Return a remark if the agent can come by the text all the same."""
    if pointer := _pointer_to(file, note, facts):
        return f"; `{pointer}` points to it"
    for path in facts.files.ending_in(note.name)[:_MOST_NAMESAKES]:
        twin = facts.files.document(path)
        if twin.text == note.text and any(
            other.agent is file.agent and _is_read(other, load(other, twin, root))
            for other in root.agent_files_of(twin)
        ):
            return f"; `{path}` is the same, and loads"
    return ""


def _pointer_to(file: AgentFile, note: Document, facts: Facts) -> str | None:
    """Return another note that gives this one's path, so that an agent can open it by itself."""
    tail = [*tails(file.name)][-2:][0]
    said = facts.notes.saying((tail, note.name), facts.notes.prose)
    likely = [path for path in said if tail in said[path] or dirname(path) == note.folder]
    for path in facts.notes.mentioning(basename(file.name).removesuffix(".md"), likely):
        if path != note.path and basename(path).lower() != "readme.md":
            text = facts.files.text(path)
            if tail in text or (dirname(path) == note.folder and note.name in text):
                return path
    return None


CHECK = Check(note=_check)
