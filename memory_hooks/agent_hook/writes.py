"""Finds what an editing tool is about to write, and where.

Any MCP server may bring such a tool, so a tool is known by the names of its arguments, not by its own.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from memory_hooks.agent_hook.event import Event, located, text_of
from memory_hooks.core.encoding import Text, decode_lossy
from memory_hooks.core.errors import Unreadable
from memory_hooks.core.patterns import regex
from memory_hooks.repo.disk import read_file

_FILE = regex(r"(?i)(?:.*path(?:InProject)?|(?:target_?)?file(?:_?name)?|destination)")
_OLD_TEXT = regex(r"(?i)(?:old|search|find|needle).*")
_NEW_TEXT = regex(r"(?i)(?:new|repl).*|.*(?:text|contents?|body|code)(?:_?edit)?")
_FILE_OF_A_PATCH = regex(r"(?m)^[ \t]*\*\*\* (Add|Update|Delete) File: (.+)\n?(?:\*\*\* Move to: (.+)\n?)?")
_BETWEEN_HUNKS = regex(r"(?m)^(?:@@|\*\*\* ).*\n?")


class Write(NamedTuple):
    location: str
    text: str  # all that the file will hold, or else the command that may write it
    sources: tuple[str, ...] = ()  # other files, whose text it may be moving or removing
    is_command: bool = False


def text_at(location: str) -> str:
    """Return a file's text, or "" if it cannot be read."""
    with contextlib.suppress(Unreadable, ValueError):
        return decode_lossy(read_file(os.path.realpath(location)))
    return ""


def copied(source: str, target: str) -> Write:
    """Describe the copy or move of a file to another name, or into a folder."""
    place = os.path.join(target, os.path.basename(source)) if os.path.isdir(target) else target
    return Write(place, text_at(source), (source,))


def edits(event: Event) -> list[Write]:
    """List the files that a tool writes. A shell command has none."""
    given, folder = event.tool_input, event.folder
    if (source := text_of(given, "source")) and (target := text_of(given, "destination")):
        return [copied(located(folder, source), located(folder, target))]
    if (patch := text_of(given, "command", "input", "patch")).lstrip().startswith("*** Begin Patch"):
        return list(_patched(folder, patch))
    texts: dict[str, str] = {}
    for path, old, new in _replacements(given, ""):
        location = located(folder, path)
        before = texts[location] if location in texts else "" if old is None else text_at(location)
        texts[location] = _replaced(before, Text(old or "").plain, Text(new).plain)
    return [Write(location, text) for location, text in texts.items()]


def _replacements(given: dict[str, Any], path: str) -> Iterator[tuple[str, str | None, str]]:
    """Yield a file, the text that goes (None for all) and the text that comes, from lists of edits too."""

    def values(keys: re.Pattern[str]) -> list[str]:
        return [value for key, value in given.items() if isinstance(value, str) and keys.fullmatch(key)]

    if name := text_of(given, "memory_name", "memory_file_name"):
        path = f".serena/memories/{name.removesuffix('.md')}.md"
    path, old = next(iter(values(_FILE)), path), values(_OLD_TEXT)
    if path and (new := [text for text in values(_NEW_TEXT) if text not in old]):
        yield path, old[0] if old else None, "\n".join(new)
    for value in given.values():
        for inner in value if isinstance(value, list) else [value]:
            yield from _replacements(inner, path) if isinstance(inner, dict) else ()


def _replaced(text: str, old: str, new: str) -> str:
    """Replace in place, since a value may be a secret only by its label. Append if `old` is not found."""
    if old.strip() and old in text:
        return text.replace(old, new)
    return text + "\n" * bool(text and not text.endswith("\n")) + new


def _patched(folder: str, patch: str) -> Iterator[Write]:
    parts = iter(_FILE_OF_A_PATCH.split(Text(patch).plain)[1:])
    for action, path, moved_to, body in zip(parts, parts, parts, parts, strict=True):
        location = located(folder, path.strip())
        text = text_at(location) if action == "Update" else ""
        for hunk in filter(None, _BETWEEN_HUNKS.split(body)):
            rows = hunk.splitlines()
            old, new = ("".join(row[1:] + "\n" for row in rows if row[:1] != sign) for sign in "+-")
            text = _replaced(text, old, new)
        if moved_to:
            yield Write(location, "")
            yield Write(located(folder, moved_to.strip()), text, (location,))
        else:
            yield Write(location, text)
