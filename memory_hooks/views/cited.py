"""`cited-by` lists the lines that refer to a path or a name, or to code that a change altered."""

import argparse
import os
from collections.abc import Iterator

from memory_hooks.core.errors import CannotRun
from memory_hooks.core.finding import UNVERIFIED, Verdict
from memory_hooks.core.paths import under
from memory_hooks.core.patterns import regex
from memory_hooks.core.search import lines_with, phrase_places
from memory_hooks.engine.redaction import shorten
from memory_hooks.engine.reread import worth_rereading
from memory_hooks.report.grouping import counted
from memory_hooks.report.text import checked
from memory_hooks.views.library import Library, Row, View

_MOST_LISTED = 50
_GOES_ON = regex(r"-\w")


def cited_by(library: Library, options: argparse.Namespace) -> View:
    if library.bases and not options.words:
        return _by_a_change(library)
    if len(options.words) != 1:
        raise CannotRun("`cited-by` needs one path or name, or else --staged or --since")
    state, redactor = library.state, library.project.redactor
    asked, root = options.words[0], library.project.root
    is_a_route = asked.startswith("/") and not asked.startswith(root) and not os.path.lexists(asked)
    if not is_a_route:
        asked = library.project.relative(asked, "the path", must_exist=False)
    paths = {asked, state.snapshot.follow(asked) or asked}
    outcome, _ = library.audit()
    hits = {
        (v.path, v.line): (v.target, v.status)
        for v in outcome.verdicts
        if v.resolved and any(under(v.resolved, path) for path in paths)
    }
    if not hits and not state.snapshot.find(asked):
        asked = options.words[0].removesuffix("()")
        hits = _naming(library, asked, outcome.verdicts)
    rows = [
        {
            "path": path,
            "line": line,
            "target": target,
            "status": status,
            "text": shorten(redactor(state.facts.files.document(path).lines[line - 1]).strip(), 200),
        }
        for (path, line), (target, status) in hits.items()
    ]

    def lines(data: list[Row]) -> Iterator[str]:
        yield from (f"{row['path']}:{row['line']}: {row['text']}" for row in data)
        if outcome.judged:
            refer = "line refers" if len(data) == 1 else "lines refer"
            yield f"{checked(outcome)}: {len(data) or 'no'} {refer} to {redactor(asked or '.')}."

    return View(rows, lines)


def _naming(library: Library, name: str, verdicts: list[Verdict]) -> dict[tuple[str, int], tuple[str, str]]:
    """Maps each line that holds the name to the name and its status there."""
    statuses = {(v.path, v.line): v.status for v in verdicts if v.target.endswith(name)}
    return {
        (note.path, line): (name, statuses.get((note.path, line), UNVERIFIED))
        for note in library.documents
        for line, text in (lines_with(note.text, name) if name else ())
        if _has_it_whole(library.project.redactor(text), name)
    }


def _has_it_whole(line: str, name: str) -> bool:
    """`/api/user` is only the start of `/api/user-groups`."""
    return any(not _GOES_ON.match(line, at + len(name)) for at in phrase_places(line, name))


def _by_a_change(library: Library) -> View:
    rows = [one._asdict() for one in worth_rereading(library.state, library.bases[0], most=_MOST_LISTED)]

    def lines(data: list[Row]) -> Iterator[str]:
        for row in data:
            yield from (f"{row['path']}:{row['line']}: {row['text']}", f"   {row['reason']}")
            yield from (f"   {sign} {row[side]}" for sign, side in (("-", "old"), ("+", "new")) if row[side])
        if data:
            yield f"Worth a reread: {counted(len(data), 'line')} about code that this change altered."
        else:
            yield "No line of memory was found that names the code which this change altered."

    return View(rows, lines)
