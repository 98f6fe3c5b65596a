"""Finds the files that a shell command may write.

A command is not parsed: its text may end up in any file that it names. What reaches a file in another way is
seen after the step.
"""

import glob
import os
from itertools import islice

from memory_hooks.agent_hook.event import Event, located, text_of
from memory_hooks.agent_hook.writes import Write, copied
from memory_hooks.core.encoding import Text
from memory_hooks.core.patterns import regex

_WORD = regex(r"""(?:-\w+:)?([^\s"'`;&|<>()=,]+)""")  # PowerShell may join it to its option with a colon
_QUOTED = regex(r"""(?<=["'])[^"'\n]{1,200}(?=["'])""")
_CHANGE_OF_FOLDER = regex(r"""(?i)\b(?:cd|pushd|set-location) +("[^"\n]+"|'[^'\n]+'|[^\s;&|)]+)""")
_COPY = regex(r"(?i)\b(?:cp|mv|copy-item|move-item|(?:cat|get-content)(?=[^;&|\n]*>)) ([^;&|\n]+)")
_ESCAPED_NEWLINE = regex(r"[\\`]n")
# These programs write a file only by redirection. They are how a leak is looked for, or taken out of history.
_SEARCH = regex(r"(?i)\s*(?:[ef]?grep|rg|select-string|git|cd|cat|head|tail|wc|echo)\b[^>]*|\s*")
_NEXT_PROGRAM = regex(r"[;&|\n]|\$\(")
_DISCARDED = regex(r"(?: \d)?>\s*(?:/dev/null|\$null|&\d)")
_MOST_MATCHES = 1000  # of one pattern such as `memory/*.md`


def shell_writes(event: Event) -> list[Write]:
    """List each file that the event's command names, with the text that could reach it."""
    given = event.tool_input
    command = _DISCARDED.sub("", Text(text_of(given, "command", "cmd")).plain)
    folders = [located(event.folder, text_of(given, "dir_path", "working_directory", "workdir", "cwd"))]
    for name in _CHANGE_OF_FOLDER.findall(command):
        folders.append(_location(folders[-1], name.strip("\"'")))
    copies = [copy for operands in _COPY.findall(command) for copy in _copies(folders[-1], operands)]
    if all(map(_SEARCH.fullmatch, _NEXT_PROGRAM.split(command))):
        return copies
    words = {word for word in _WORD.findall(command) + _QUOTED.findall(command) if "." in word or "*" in word}
    files = tuple(sorted({file for folder in folders for word in words for file in _files(folder, word)}))
    text = _ESCAPED_NEWLINE.sub("\n", command)
    return copies + [Write(file, text, files, is_command=True) for file in files]


def _copies(folder: str, operands: str) -> list[Write]:
    """List the writes of `cp A B` or `cat A > B`, in which the last word is the target."""
    places = [_location(folder, word) for word in _WORD.findall(operands) if not word.startswith("-")]
    return [copied(source, places[-1]) for source in places[:-1] if os.path.isfile(source)]


def _location(folder: str, word: str) -> str:
    expanded = os.path.expandvars(word.replace("$env:", "$"))
    return os.path.normpath(located(folder, expanded.replace("\\", "/")))


def _files(folder: str, word: str) -> list[str]:
    """Return the file that a word names, or those that it matches."""
    if "*" in word:
        return list(islice(glob.iglob(_location(glob.escape(folder), word)), _MOST_MATCHES))
    return [] if os.path.isdir(location := _location(folder, word)) else [location]
