"""The `#anchors` of a Markdown file, as GitHub makes them."""

import unicodedata

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering, rendered_headings
from memory_hooks.core.patterns import regex

_HTML_HEADING = regex(r"(?is)<h([1-6])\b[^<>]{0,400}+>(.{0,2000}?)</h\1>")
_TAG = regex(r"<[^<>]*+>")
_NAMED = regex(r"""(?i)<[a-z][^<>]{0,400}?\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_CUSTOM = regex(r"\{#([\w-]{1,200})\}\s*$")  # not GitHub's, but its author has named it
_EMOJI = regex(r":[a-z0-9_+-]+:")
_NOT_ALNUM = regex(r"[\W_]+")
_LETTERS_IN_SHAPES = ((0x24B6, 0x24E9), (0x1F130, 0x1F149), (0x1F150, 0x1F169), (0x1F170, 0x1F189))


def fold(anchor: str) -> str:
    """Takes out the punctuation, in which renderers differ."""
    return _NOT_ALNUM.sub("", anchor.removeprefix("user-content-").lower())


def _is_kept(char: str) -> bool:
    category = unicodedata.category(char)
    if char in " -" or category[0] in "LM" or category in ("Nd", "Nl", "Pc"):
        return True
    return category == "So" and any(low <= ord(char) <= high for low, high in _LETTERS_IN_SHAPES)


def slug(title: str) -> str:
    return "".join(filter(_is_kept, title.lower())).replace(" ", "-")


def anchors(document: Document) -> dict[str, None]:
    """Returns a file's anchors in their order, in lower case."""
    found: dict[str, None] = {}
    repeats: dict[str, int] = {}
    titles = _titles(document)
    for base in map(slug, titles):
        name = base
        while name in found:
            repeats[base] = repeats.get(base, 0) + 1
            name = f"{base}-{repeats[base]}"
        found[name] = None
    others = [custom[1] for title in titles if (custom := _CUSTOM.search(title))]
    others += [slug(_EMOJI.sub("", title)) for title in titles if _EMOJI.search(title)]
    for span in document.markdown.html:
        matches = _NAMED.finditer(document.text, span.start, span.end)
        others += [
            "".join(m.groups("")) for m in matches if not covering(document.markdown.comments, m.start())
        ]
    return found | dict.fromkeys(name.lower().removeprefix("user-content-") for name in others)


def folded_anchors(document: Document) -> dict[str, str]:
    return {fold(anchor): anchor for anchor in reversed(document.derive(anchors))}


def _titles(document: Document) -> list[str]:
    text, markdown = document.text, document.markdown
    found = rendered_headings(text)
    counted = offset = 0
    for match in _HTML_HEADING.finditer(text) if markdown.html else ():
        counted, offset = match.start(), offset + len(text[counted : match.start()].encode())
        if not markdown.is_literal(match.start()):
            from html import unescape

            found.append((offset, unescape(_TAG.sub("", match[2])).strip()))
    return [title for _, title in sorted(found)]
