"""The verify-citations family: a verdict on every reference."""

from collections.abc import Callable, Hashable, Iterator

from memory_hooks.checks.citations import cites, commands, links, names, paths
from memory_hooks.checks.citations.case import Case
from memory_hooks.checks.citations.reach import reach
from memory_hooks.finding import Verdict
from memory_hooks.memory import records
from memory_hooks.memory.document import Document
from memory_hooks.memory.marked import Reference
from memory_hooks.memory.references import references
from memory_hooks.scope import Scope
from memory_hooks.workspace import Workspace

__all__ = ["check", "reach"]

_JUDGES: dict[str, Callable[[Case], Verdict | None]] = {
    "cite": cites.judge,
    "link": links.judge,
    "import": links.judge_import,
    "mem": names.judge_mem,
    "memlink": names.judge_link,
    "wikilink": names.judge_wikilink,
    "path": paths.judge,
    "symbol": paths.judge_symbol,
    "command": commands.judge,
}


def check(workspace: Workspace, scope: Scope) -> Iterator[Verdict]:
    # All parsing comes first, while git is still reading the log.
    for document, picked in [(d, scope.pick(d, references, _identity)) for d in scope.documents]:
        for reference in picked:
            if verdict := _JUDGES[reference.kind](Case(workspace, document, reference)):
                yield verdict


def _identity(document: Document, reference: Reference) -> Hashable:
    mood = 0 if reference.kind in ("cite", "link") else records.mood(document, reference.start, reference.end)
    line = document.line_at(reference.start) if reference.tail else ""
    return reference.kind, reference.path, reference.type, reference.parent, mood, line
