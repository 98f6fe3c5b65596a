"""Where things are in a Markdown text. The only module that knows the parser.

Positions are offsets in characters.
"""

import re
from bisect import bisect_left, insort
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

import pyromark

from memory_hooks.core.patterns import regex

# The parser's own front matter option is left off: it swallows `---` blocks in mid-file.
_OPTIONS = (
    pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH | pyromark.Options.ENABLE_FOOTNOTES
)
_FRONT_MATTER = regex(r"---[ \t]*\n(?=[^\n]*:|#|---)(?:[^\n]*\n){0,400}?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_TITLE = regex(r"\A[ \t]*#+[ \t]*|\n[ \t]*[=-]+[ \t]*\Z|[ \t]#+\Z")
_FENCE = regex(r"`{3,}|~{3,}")
_PLAIN = {"Paragraph": "paragraphs", "Item": "items", "Strikethrough": "struck", "TableHead": "heads"}


class Span(NamedTuple):
    start: int
    end: int
    text: str = ""  # a heading's title, a block's language, a link's destination
    level: int = 0  # of a heading; for a code block, 1 if it is fenced


S = TypeVar("S", bound=tuple[Any, ...])


def covering(spans: Sequence[S], at: int) -> S | None:
    """The last span to start at or before `at`, if it reaches `at`. Spans are tuples, in order."""
    index = bisect_left(spans, (at + 1,)) - 1
    return spans[index] if index >= 0 and at < spans[index][1] else None


def innermost(spans: Sequence[Span], at: int) -> Span | None:
    """Returns the innermost of some nested spans that covers a place."""
    index = bisect_left(spans, (at + 1,))
    return next((span for span in reversed(spans[max(index - 50, 0) : index]) if at < span.end), None)


def front_matter_end(text: str) -> int:
    match = _FRONT_MATTER.match(text) if text.startswith("---") else None
    return match.end() if match else 0


class Markdown:
    def __init__(self, text: str) -> None:
        self.body = front_matter_end(text)
        # Blanked, so that positions hold and the parser does not take the block for a heading.
        source = "\n" * self.body + text[self.body :]
        found = _spans(source)
        self.unclosed_fence = _unclosed_fence(source, found["blocks"])
        if self.unclosed_fence:
            found = _spans_past(self.unclosed_fence, source)
        self.headings = [
            Span(h.start, h.end, _title(text[h.start : h.end]), h.level) for h in found["headings"]
        ]
        self.code, self.blocks, self.struck = found["code"], found["blocks"], found["struck"]
        self.paragraphs, self.items, self.html = found["paragraphs"], found["items"], found["html"]
        self.tables, self.heads, self.lists = found["tables"], found["heads"], found["lists"]
        self.links = found["links"]  # inline links and images
        self.definitions = found["definitions"]  # `[name]: destination`, where the name is used
        self.comments = [comment for html in self.html for comment in _comments(text, html)]

    @property
    def sole_title(self) -> Span | None:
        """The top-level heading, if there is just one."""
        titles = [heading for heading in self.headings if heading.level == 1]
        return titles[0] if len(titles) == 1 else None

    def is_literal(self, at: int) -> bool:
        """Whether a place is in front matter, code or a comment, where markup means nothing."""
        return at < self.body or any(covering(spans, at) for spans in (self.code, self.blocks, self.comments))


def _unclosed_fence(source: str, blocks: list[Span]) -> Span | None:
    """Return the last code block if it is fenced, holds something, and only the end of the text ends it."""
    if not blocks or source[blocks[-1].end :].strip():
        return None
    block = blocks[-1]
    opening = _FENCE.match(source, block.start)
    lines = source[block.start : block.end].rstrip().split("\n")
    if not opening or not block.level or len(lines) < 2:
        return None
    last = lines[-1].lstrip("> \t")
    return None if last.startswith(opening[0]) and not last.strip(opening[0][0]) else block


def _spans_past(fence: Span, source: str) -> dict[str, list[Span]]:
    """Parse as if an unclosed fence ended at its first blank line, so that it hides nothing from us."""
    end = (source + "\n\n").find("\n\n", fence.start)
    found = _spans(source[: fence.start] + " " * (end - fence.start) + source[end:])
    insort(found["blocks"], fence._replace(end=min(end + 1, len(source))))
    return found


def _title(heading: str) -> str:
    heading = heading.strip()
    is_plain = "\n" not in heading and not heading.endswith("#")
    return (heading.lstrip("#") if is_plain else _TITLE.sub("", heading)).strip()


def _comments(text: str, html: Span) -> list[Span]:
    comments, at = [], text.find("<!--", html.start, html.end)
    while at >= 0:
        close = text.find("-->", at + 2, html.end)
        end = html.end if close < 0 else close + 3
        comments.append(Span(at, end))
        at = text.find("<!--", end, html.end)
    return comments


def _spans(source: str) -> dict[str, list[Span]]:
    names = (
        "headings",
        "code",
        "blocks",
        "html",
        "tables",
        "lists",
        "links",
        "definitions",
        *_PLAIN.values(),
    )
    found: dict[str, list[Span]] = {name: [] for name in names}
    used = set()
    parser = pyromark.Markdown(options=_OPTIONS)
    events: Any = parser.events_with_range(source)
    for event, place in events:
        if "Text" in event or "End" in event or isinstance(event, str):
            continue
        start, end = place["start"], place["end"]
        tag = event.get("Start")
        if tag is None:
            if "Code" in event:
                found["code"].append(Span(start, end))
            elif "InlineHtml" in event:
                found["html"].append(Span(start, end))
        elif isinstance(tag, str):
            if name := _PLAIN.get(tag) or (tag == "HtmlBlock" and "html"):
                found[name].append(Span(start, end))
        elif "Heading" in tag:
            found["headings"].append(Span(start, end, "", int(tag["Heading"]["level"][1])))
        elif "CodeBlock" in tag:
            is_fenced = tag["CodeBlock"] != "Indented"
            info = tag["CodeBlock"]["Fenced"] if is_fenced else ""
            found["blocks"].append(Span(start, end, re.split("[ ,{]", info.lower())[0], is_fenced))
        elif "Table" in tag or "List" in tag:
            found["tables" if "Table" in tag else "lists"].append(Span(start, end))
        elif link := tag.get("Link") or tag.get("Image"):
            if link["link_type"] == "Inline":
                found["links"].append(Span(start, end, link["dest_url"]))
            elif link["id"]:
                used.add(link["id"].casefold())
    if used:
        definitions: Any = parser.reference_definitions(source)
        wanted = (d for name, d in definitions.items() if name.casefold() in used)
        found["definitions"] = sorted(Span(d["span"]["start"], d["span"]["end"], d["dest"]) for d in wanted)
    return found if source.isascii() else _in_characters(found, source.encode())


def _in_characters(found: dict[str, list[Span]], data: bytes) -> dict[str, list[Span]]:
    """The parser counts UTF-8 bytes."""
    offsets = {0: 0}
    for low, high in pairwise(
        sorted({0, *(at for spans in found.values() for span in spans for at in span[:2])})
    ):
        offsets[high] = offsets[low] + len(data[low:high].decode())
    return {
        name: [Span(offsets[s[0]], offsets[s[1]], s[2], s[3]) for s in spans] for name, spans in found.items()
    }


def rendered_headings(text: str) -> list[tuple[int, str]]:
    """Each heading's offset in bytes, and its text as a browser would give it: no markup, no image."""
    body = front_matter_end(text)
    blanked = "\n" * len(text[:body].encode()) + text[body:]
    events: Any = pyromark.Markdown(options=_OPTIONS).events_with_range(blanked)
    found: list[tuple[int, list[str]]] = []
    inside = images = 0
    for event, place in events:
        tag = "" if isinstance(event, str) else event.get("Start") or event.get("End") or ""
        step = 1 if "Start" in event else -1
        if "Heading" in tag:
            inside += step
            found += [(place["start"], [])] * (step > 0)
        elif "Image" in tag:
            images += step
        elif inside and not images:
            found[-1][1].append(
                "\n" if isinstance(event, str) else event.get("Text") or event.get("Code") or ""
            )
    return [(start, "".join(parts)) for start, parts in found]
