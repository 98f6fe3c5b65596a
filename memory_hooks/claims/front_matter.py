"""Front matter as an agent's loader meets it: where it is, its fields, and whether it is YAML."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.claims.document import Document
from memory_hooks.core.patterns import regex

_LONGEST = 50_000  # characters; a longer block is not judged
_OPENING = regex(r"((?:\s|<!--(?:(?!-->).){0,2000}+-->){0,200}+)(?<![^\n])---[ \t]*\n", re.DOTALL)
_CLOSING = regex(r"(?m)^---")
_KEY = regex(r"(?m)^( *+)[\"']?([\w-]{1,100}+)[\"']?[ \t]*+:(?=\s)")
_COMMENT = regex(r"(?<!\S)#[^\n]*")
_NO_VALUE = regex(r"[|>][+-]?|null|~|-")
# Lines that are YAML at a glance, so that the parser is seldom needed.
_SCALAR = r"""(?:"[^"\\\n]*+"|'[^'\n]*+'|[\w./(](?:[^:#\n]|:(?=\S)|(?<=\S)#)*+)"""
_ITEM = r"""(?:"[^"\\\n]*+"|'[^'\n]*+'|\w[\w ./-]*+)"""
_SIMPLE = regex(
    rf"(?:[\w-]++:(?: ++(?:{_SCALAR}|\[ *+(?:{_ITEM}(?:, *+{_ITEM})*+)?+\]) *+\n"
    rf"| *+\n(?:( *+)- {_SCALAR} *+\n(?:\1- {_SCALAR} *+\n)*+)?)|\n)*"
)


class Value(NamedTuple):
    text: str
    start: int
    end: int


class Field(NamedTuple):
    line: int
    start: int  # of all that follows the colon, up to the next key
    written: str

    @property
    def text(self) -> str:
        """The field's value as one string, without its quotes."""
        return self.written.strip().strip("\"'")

    @property
    def values(self) -> list[Value]:
        """The items of a list, or the parts of a string between commas. Quotes need not be there."""
        blanked = _COMMENT.sub(lambda match: " " * len(match[0]), self.written)
        bare = blanked.strip()
        if bare.startswith("[") and bare.endswith("]"):
            blanked = blanked.replace("[", " ", 1).rstrip()[:-1]
        values = []
        for start, end in _pieces(blanked):
            text = blanked[start:end].strip().removeprefix("- ").strip()
            if text and not _NO_VALUE.fullmatch(text):
                at = self.start + blanked.rindex(text, start, end)
                values.append(Value(text, at, at + len(text)))
        return values


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    start = depth = 0
    for at, char in enumerate(text + "\n"):
        depth += (char == "{") - (char == "}")
        if char in "\"'\n" or (char == "," and depth <= 0):
            yield start, at
            start, depth = at + 1, 0


class FrontMatter:
    """Get it by `document.derive(FrontMatter)`."""

    def __init__(self, document: Document) -> None:
        self.fields: dict[str, Field] = {}
        self.block = ""
        self.line = 0  # of the opening `---`; 0 with no front matter
        self.end = 0  # the offset after the closing `---`
        self.is_closed = True
        text = document.text
        opening = _OPENING.match(text) if "---" in text[:5000] else None
        if opening is None:
            return
        closing = _CLOSING.search(text, opening.end())
        start, end = opening.end(), closing.start() if closing else len(text)
        keys = list(_KEY.finditer(text, start, min(end, start + _LONGEST)))
        keys = [key for key in keys if len(key[1]) <= len(keys[0][1])]  # the first shows the margin
        if not keys and (opening[1] or not closing or text[start:end].strip()):
            return  # a rule across the page
        self.line, self.is_closed = document.position(opening.end(1))[0], closing is not None
        self.block, self.end = text[start:end], closing.end() if closing else end
        for key, stop in zip(keys, [*(key.start() for key in keys[1:]), end], strict=False):
            written = text[key.end() : min(stop, key.end() + _LONGEST)]
            self.fields[key[2]] = Field(document.position(key.start())[0], key.end(), written)

    @property
    def is_seen(self) -> bool:
        """Whether a loader takes it for front matter."""
        return self.line == 1 and self.is_closed

    def text(self, key: str) -> str:
        return self.fields[key].text if key in self.fields else ""


def yaml_fault(block: str) -> int | None:
    """The line of the block, from 1, at which it stops being YAML."""
    if len(block) > _LONGEST or block.count("[") + block.count("{") > 2000 or _SIMPLE.fullmatch(block):
        return None
    import yaml

    try:
        for _ in yaml.parse(block, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            pass
    except yaml.MarkedYAMLError as error:
        is_unfinished = isinstance(error, yaml.scanner.ScannerError) or error.problem_mark is None
        mark = (is_unfinished and error.context_mark) or error.problem_mark
        return min(mark.line + 1, block.count("\n")) if mark else 1
    except yaml.YAMLError:  # about a character, on which parsers differ
        pass
    return None
