"""Lists, tables and trees, as the names that they give side by side."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.claims import records, surroundings
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import TREE
from memory_hooks.core.patterns import regex

FEWEST = 3
_NAME = regex(r"(?:`|\*\*)([A-Za-z][\w.-]{1,60}+)/?:?(?:`|\*\*)")
_BETWEEN = regex(r"[/`*]*(?: \([^()]{0,100}\))?(?:,?\s++(?:and|or|[+/·&])\s|[,、，])\s*+[`*]*")
_GOES_ON = regex(
    r"\.\.\.|…|\betc\b|\be\.g\.|(?i:\b(?:key|main|important|notable|core|common|some|selected)\b)|主要|等"
)


class Listing(NamedTuple):
    entries: list[Reference]
    is_a_selection: bool  # it says that there is more


def listings(document: Document) -> Iterator[Listing]:
    """The names under one folder of a tree, or all those of a list, table, block or paragraph."""
    groups: dict[tuple[int, int, str], dict[int, Reference]] = {}
    for reference in (*document.derive(surroundings.paths_of), *_marked_names(document)):
        start, end, *_ = surroundings.group_at(document, reference.start)
        parent = reference.parent if reference.style == TREE else ""
        groups.setdefault((start, end, parent), {}).setdefault(reference.start, reference)
    for entries in groups.values():
        ordered = sorted(entries.values(), key=lambda reference: reference.start)
        if len(ordered) >= FEWEST and len(listed := _listed(document, ordered)) >= FEWEST:
            yield Listing(listed, _says_there_is_more(document, listed))


def _listed(document: Document, names: list[Reference]) -> list[Reference]:
    """Keeps the names that open an item, or stand in a row with only commas between them."""
    runs: list[list[Reference]] = []
    for name in names:
        if runs and _BETWEEN.fullmatch(document.text, runs[-1][-1].end, name.start):
            runs[-1].append(name)
        else:
            runs.append([name])
    return [
        name
        for run in runs
        if run[0].style == TREE or len(run) > FEWEST or records.is_entry(document, run[0].start)
        for name in run
    ]


def _marked_names(document: Document) -> Iterator[Reference]:
    """A folder or a module may be listed without a slash or an extension."""
    markdown = document.markdown
    for match in _NAME.finditer(document.text) if markdown.lists or markdown.tables else ():
        if not covering(markdown.blocks, match.start()):
            yield Reference("name", *match.span(1), match[1], match[1])


def _says_there_is_more(document: Document, entries: list[Reference]) -> bool:
    last = document.position(entries[-1].start)[0]
    below = " ".join(line[:60] for line in document.lines[last : last + 1])
    labels = records.labels(document, entries[0].start)[:1]
    return any(map(_GOES_ON.search, labels)) or "..." in below or "…" in below
