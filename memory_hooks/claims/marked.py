"""References with markup of their own: citations, links, imports, `mem:` names and wikilinks."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import Span, covering
from memory_hooks.core.patterns import CJK, regex


class Reference(NamedTuple):
    """A place in a note that points at something. The module that finds a kind says more of its fields."""

    kind: str  # such as cite, link, import, path, symbol, name or command
    start: int  # where the target is written
    end: int
    text: str  # the target as written
    path: str  # the file, folder or name in it
    tail: str = ""  # what follows the path in `text`: `:10-20`, `::name`, `#anchor`
    type: str = ""  # which sort of its kind it is: a citation's type, a name's shape, a command's runner
    style: str = ""  # what it stands in, such as prose, a code span or a tree diagram
    way: str = ""  # how a command asks its tool
    parent: str = ""  # the folder that a tree diagram or a `cd` puts it in
    whole: tuple[int, int] = (0, 0)  # the markup around it


_INSIDE = r"((?:[^()\n]|\([^()\n]{0,200}+\)){0,1000}+)"
_TYPED = regex(rf"\[(cite|link):[ \t]?([^\[\]\n]{{0,40}}+)\]\({_INSIDE}\)")
_SPACED = regex(r"\]\(([^\s()<>\"\[\]]{1,200}+(?: [^\s()<>\"\[\]]{1,200}+){1,8}+)(?<=\.md)\)")
_ATTRIBUTE = regex(r"""<(?:a|img)\s[^<>]{0,400}?(?:href|src)=["']([^"'<>\n]{1,1000})["']""")
_DESTINATION = regex(r"[ \t\n]*(?:<([^<>\n]*)>|((?:\\.|[^\s()]|\([^\s()]*+\))++))")
_IMPORT = regex(r"@(?<![^\s*_>]@)((?:\\ |[^\s*`<>，。；、）]){1,1000}+)")
_MEM = regex(rf"mem:(?<![A-Za-z0-9_/-]mem:)([A-Za-z0-9_/-]{{1,400}}+|[{CJK}][\w/-]{{0,400}}+(?=`))")
_WIKILINK = regex(
    r"\[\[(?![\s:])([^\[\]|#\n]{1,200}+)(?<! )(#[^\[\]|\n]{0,200}+)?(?:\|[^\[\]\n]{0,200}+)?\]\]"
)


def marked(document: Document) -> list[Reference]:
    text = document.text
    found = list(_typed(document)) if "[cite:" in text or "[link:" in text else []
    taken = {reference.whole[1] for reference in found}
    found += [link for link in _links(document) if link.whole[1] not in taken]
    if "@" in text:
        found += imports(document)
    if "mem:" in text:
        found += _mem_names(document)
    if "[[" in text:
        found += _wikilinks(document)
    return found


def written_at(kind: str, start: int, text: str, **more: Any) -> Reference:
    """Makes the reference that is written at a place. Its `path` is all of its text, unless one is given."""
    return Reference(kind, start, start + len(text), text, more.pop("path", text), **more)


def _outside_code(pattern: re.Pattern[str], document: Document) -> Iterator[re.Match[str]]:
    matches = pattern.finditer(document.text)
    return (match for match in matches if not document.markdown.is_literal(match.start()))


def _typed(document: Document) -> Iterator[Reference]:
    for match in _outside_code(_TYPED, document):
        if not document.text.endswith("\\", 0, match.start()):
            target = match[3].strip()
            target = target[1:].removesuffix(">") if match[3].startswith("<") else target
            kind, start = "cite" if match[1] == "cite" else "memlink", match.start(3) + match[3].index(target)
            yield written_at(kind, start, target, type=match[2].strip().lower(), whole=match.span())


def _wikilinks(document: Document) -> Iterator[Reference]:
    for match in _outside_code(_WIKILINK, document):
        yield written_at("wikilink", match.start(1), match[1].removesuffix("\\"), whole=match.span())


def _links(document: Document) -> Iterator[Reference]:
    text, markdown = document.text, document.markdown

    def link(span: Span, after: int) -> Iterator[Reference]:
        if match := _DESTINATION.match(text, after, span.end):
            group = match.lastindex or 0
            yield _link(match.start(group), match[group], span.text, (span.start, span.end))

    for span in markdown.links:
        yield from link(span, text.rfind("](", span.start, span.end) + 2)
    for span in markdown.definitions:
        yield from link(span, text.find("]:", span.start, span.end) + 2)
    for span in markdown.html:
        for match in _ATTRIBUTE.finditer(text, span.start, span.end):
            if not covering(markdown.comments, match.start()):
                yield _link(match.start(1), match[1], _without_entities(match[1]), match.span())
    if ".md)" in text:  # the parser takes a destination with a space for plain text; an agent does not
        for match in _outside_code(_SPACED, document):
            yield _link(match.start(1), match[1], match[1], match.span())


def _without_entities(attribute: str) -> str:
    from html import unescape

    return unescape(attribute)


def _link(start: int, written: str, destination: str, whole: tuple[int, int]) -> Reference:
    cut = min((at for at in (written.find("#"), written.find("?")) if at >= 0), default=len(written))
    path = destination.partition("#")[0].partition("?")[0]
    return Reference("link", start, start + len(written), written, path, written[cut:], whole=whole)


def imports(document: Document) -> Iterator[Reference]:
    for match in _outside_code(_IMPORT, document):
        written = match[1].rstrip(".,;:!?)_")
        if path := written.partition("#")[0]:
            name, tail = path.replace("\\ ", " "), written[len(path) :]
            yield written_at("import", match.start(1), written, path=name, tail=tail, whole=match.span())


def _mem_names(document: Document) -> Iterator[Reference]:
    """Backticks are their documented style, so they count in a code span."""
    markdown = document.markdown
    for match in _MEM.finditer(document.text):
        at = match.start()
        hidden = at < markdown.body or covering(markdown.blocks, at) or covering(markdown.comments, at)
        if not hidden and not document.text.startswith(("<", "{", "*`", "$"), match.end()):
            yield Reference("mem", match.start(1), match.end(), match[1], match[1], whole=match.span())
