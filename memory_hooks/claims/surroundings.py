"""What stands around a short name, and so may say where it is: its neighbours, and the folders above it."""

from bisect import bisect_left

from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import Span, covering, innermost
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.references import references
from memory_hooks.core.patterns import regex

_FOLDER = regex(
    r"(?a)(?<![\w/.:~$}>-])((?:s3:|gs:|[A-Z]:(?=/))?[\w.~$/{}<>%-]{1,200}+)(?:(?<=/)|(?=`)|(?=\)?:?\**\s*$))"
)
_BACKSLASH = regex(r"(?<=[\w%:])\\(?!_)")
_EXTENSION = regex(r"[^/]\.[a-z]\w{0,7}$")
_EACH_SIDE = 8


def group_at(document: Document, at: int) -> Span:
    """The code block, table, list or paragraph around a place."""
    markdown = document.markdown
    group = covering(markdown.blocks, at) or covering(markdown.tables, at) or innermost(markdown.lists, at)
    return group or covering(markdown.paragraphs, at) or Span(at, at)


def paths_of(document: Document) -> list[Reference]:
    return [reference for reference in document.derive(references) if reference.kind == "path"]


def neighbours(document: Document, reference: Reference) -> list[Reference]:
    """The nearest other paths of its group."""
    paths, group = document.derive(paths_of), group_at(document, reference.start)
    at = bisect_left(paths, reference.start, key=lambda other: other.start)
    near = paths[max(at - _EACH_SIDE, 0) : at + _EACH_SIDE + 1]
    return [
        other for other in near if group.start <= other.start < group.end and other.path != reference.path
    ]


def children_in_tree(document: Document, at: int, folder: str) -> list[str]:
    """The names directly under a folder, in the diagram around a place."""
    return document.derive(_trees).get((group_at(document, at).start, folder), [])


def _trees(document: Document) -> dict[tuple[int, str], list[str]]:
    found: dict[tuple[int, str], list[str]] = {}
    for entry in (one for one in document.derive(paths_of) if one.parent):
        found.setdefault((group_at(document, entry.start).start, entry.parent), []).append(
            entry.path.rstrip("/")
        )
    return found


def folders_in(text: str) -> list[str]:
    """Returns the folders that a text names, as they are written but without the last slash."""
    names = _FOLDER.findall(_BACKSLASH.sub("/", text) if "\\" in text else text)
    found = (name for name in names if "/" in name and not _EXTENSION.search(name))
    return [name.rstrip("/").removeprefix("./") for name in found if name.strip("./")]


def leading_folder(document: Document, at: int) -> str:
    """The last folder that is named earlier on the line, or else in what introduces the list or table."""
    line, column = document.position(at)
    earlier = document.lines[line - 1][max(column - 300, 0) : column - 1] + "\0"
    found = (folders_in(text) for text in (earlier, *records.leads(document, at)))
    return next((folders[-1] for folders in found if folders), "")


def lead_places(document: Document, at: int) -> list[int]:
    """Where the headings above a place start, and the line that introduces its list, table or block."""
    start = group_at(document, at).start
    before = document.text[max(start - 40, 0) : start]
    lead = max(start - len(before) + len(before.rstrip()) - 1, 0)
    return [*(records.section_at(document, at).starts or [0]), lead]


def heading_folder(document: Document, at: int) -> str:
    """The last folder that a heading above a place names. A heading does not stand under itself."""
    titles = records.section_at(document, at).titles
    above = titles[:-1] if covering(document.markdown.headings, at) else titles
    found = (folders_in(title) for title in reversed(above))
    return next((folders[-1] for folders in found if folders), "")
