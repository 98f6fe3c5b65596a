"""ORPHAN-FILE and FILE-MISSING: notes that nothing leads to, and core files that are not there."""

from collections.abc import Iterator

from memory_hooks.agents.table import AGENTS
from memory_hooks.checks import Check
from memory_hooks.claims.dates import date_of_path, front_matter
from memory_hooks.claims.document import Document
from memory_hooks.core.finding import Finding
from memory_hooks.core.paths import ancestors, basename
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.facts import Facts

_INDEX = "MEMORY.md"
_MEMORY_BANK = vocabulary("projectbrief productContext activeContext systemPatterns techContext progress")
_LOOKS_DATED = regex(r"\d{4}[-_]\d\d?[-_]\d|\d{8}")


def _is_primary(path: str, facts: Facts) -> bool:
    info = facts.notes.info(path)
    return info is not None and not info.is_secondary


def _is_indexed(note: Document, facts: Facts) -> bool:
    """Tell whether agents reach this note through a `MEMORY.md`."""
    path, home = note.path, facts.notes.folder_of(note.path)
    if note.name in (_INDEX, "README.md") or not note.name.endswith(".md") or not _is_primary(path, facts):
        return False
    if not path.startswith(("memory/", ".claude/", ".agents/")) and not facts.files.own_folder_of(path):
        return False
    indexes = [f"{folder}/{_INDEX}" for folder in ancestors(path) if home and folder.startswith(home)]
    indexes += [_INDEX] if home == "memory" else []
    is_dated = date_of_path(note.short_path) or _LOOKS_DATED.search(note.short_path)
    return any(map(facts.notes.info, indexes)) and not is_dated


def _check_orphan(note: Document, facts: Facts) -> Iterator[Finding]:
    if not _is_indexed(note, facts):
        return
    names = [note.name.removesuffix(".md"), front_matter(note).get("name", "")]
    if note.folder != facts.notes.folder_of(note.path) and not facts.notes.info(f"{note.folder}/{_INDEX}"):
        names.append(basename(note.folder) + "/")  # naming its folder leads to it too
    mentioners = (path for name in names for path in facts.notes.mentioning(name))
    is_mentioned = any(path != note.path and _is_primary(path, facts) for path in mentioners)
    if not is_mentioned and not _is_named_anywhere(note, facts):
        advice = f"link to it from {_INDEX}, or delete it"
        message = "no other memory mentions this file"
        yield Finding("ORPHAN-FILE", note.path, message, suggestion=advice, cause="orphan")


def _is_named_anywhere(note: Document, facts: Facts) -> bool:
    """A name with a space or in Chinese has no edges that a pattern could find."""
    if note.name.isascii() and " " not in note.name:
        return False
    others = (path for path in facts.notes.all() if path != note.path and _is_primary(path, facts))
    return any(note.name in facts.files.text(other) for other in others)


def _check_core_files(facts: Facts) -> Iterator[Finding]:
    files = facts.files
    is_openclaw = any(map(files.is_file, AGENTS["openclaw"].signs))
    wanted = {"AGENTS.md": "an OpenClaw workspace"} if is_openclaw else {}
    bank = [f"memory-bank/{name}.md" for name in sorted(_MEMORY_BANK)]
    if any(map(files.is_file, bank)):
        present = {name.lower() for name in files.children("memory-bank")}
        wanted |= {path: "a memory bank" for path in bank if basename(path).lower() not in present}
    for path, layout in wanted.items() if facts.config.memories_dir is None else ():
        if not files.is_file(path) and not files.unverifiable_reason(path):
            message = f"{layout} is expected to have this file"
            yield Finding("FILE-MISSING", path, message, suggestion="create it")


CHECK = Check(note=_check_orphan, root=_check_core_files)
