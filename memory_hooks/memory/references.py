"""Everything in a memory file that points at something, marked up or not."""

from memory_hooks.memory.commands import commands
from memory_hooks.memory.document import Document
from memory_hooks.memory.marked import Reference, marked
from memory_hooks.memory.unmarked import unmarked


def references(document: Document) -> list[Reference]:
    if not document.is_markdown:
        return []
    explicit = marked(document)
    found = [*explicit, *unmarked(document, explicit), *commands(document)]
    return sorted(found, key=lambda reference: reference.start)
