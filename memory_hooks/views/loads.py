"""`what-loads` shows as a tree what each agent is given, in order, and what it is not."""

import argparse
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from memory_hooks.agents.table import AGENTS, Agent
from memory_hooks.core.errors import CannotRun, did_you_mean
from memory_hooks.core.paths import under
from memory_hooks.engine.told import Told, sentences, told
from memory_hooks.facts.instructions import instructions_in
from memory_hooks.facts.sessions import Work, sessions
from memory_hooks.views.library import Library, View
from memory_hooks.views.load_tree import draw
from memory_hooks.views.sections import breakdown, draw_breakdown

_NOTHING_TOLD = "This change leaves the files that load, and what agents may use and run, as they were."


def _chosen(keys: list[str]) -> Iterator[Agent]:
    by_key = AGENTS | {agent.full_key: agent for agent in AGENTS.values()}
    for key in (key.lower() for written in keys for key in written.replace(",", " ").split()):
        if key not in by_key:
            hint = did_you_mean(key, AGENTS) or f"; choose from {', '.join(AGENTS)}"
            raise CannotRun(f"--agent: unknown agent `{key}`{hint}")
        yield by_key[key]


def _work_on(library: Library, words: list[str]) -> Work | None:
    if len(words) > 1:
        raise CannotRun("`what-loads` takes one path")
    path = library.project.relative(words[0], "the path", must_exist=False) if words else ""
    files = [name for name in library.state.facts.files.all() if under(name, path)] if path else []
    return Work(path, files or [path]) if path else None


def what_loads(library: Library, options: argparse.Namespace) -> View:
    """With `--staged` or `--since`, what the change tells agents follows the tree."""
    facts, redactor, work = library.state.facts, library.project.redactor, _work_on(library, options.words)
    found = sessions(facts, list(_chosen(options.agent)), work)
    files = [
        {"agent": key, "path": row.path, "when": row.when, "reason": row.reason, "bytes": row.size}
        for key, (_, rows) in found.items()
        for row in rows
    ]
    data = {"files": files}
    if options.sections:
        data["agents"] = [breakdown(instructions_in(*one, facts), facts.files) for one in found.values()]
    if library.bases:
        data["changes"] = [fact._asdict() for fact in told(library.state, library.bases[0])]

    def lines(data: dict[str, Any]) -> Iterator[str]:
        yield from map(redactor, draw(found.values(), work))
        for agent in data.get("agents", ()):
            yield from draw_breakdown(agent)
        if library.bases:
            yield from ("", *_told_lines([Told(**fact) for fact in data["changes"]]))

    return View(data, lines)


def _told_lines(facts: list[Told]) -> Iterator[str]:
    yield "What this change tells agents:" if facts else _NOTHING_TOLD
    for path, own in groupby(facts, lambda fact: fact.path):
        yield f"  {path}"
        yield from (f"    {sentence}" for sentence in sentences(own, "`{}`".format))
