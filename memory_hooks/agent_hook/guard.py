"""The agent is stopped from one thing only: writing a secret or hidden text into memory."""

import contextlib
import os
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from memory_hooks.agent_hook import deadline, wording
from memory_hooks.agent_hook.event import Event
from memory_hooks.agent_hook.shell import shell_writes
from memory_hooks.agent_hook.writes import Write, edits, text_at
from memory_hooks.core.errors import CannotRun
from memory_hooks.core.hidden import find_hidden
from memory_hooks.core.patterns import regex
from memory_hooks.repo.git import is_inside, repository_above
from memory_hooks.secrets.redact import Redactor
from memory_hooks.settings.files import load_config

_LONG = 200_000  # characters. Past this, it is quicker to ask first whether the file is memory.
_PUNCTUATION = regex(r"[!-,/:-@\[-^{-~]")


class _Note(NamedTuple):
    """A file that is memory."""

    path: str
    faults: set[tuple[str, int | None]] | None = None  # the codes and lines that an audit found, if one ran

    def has(self, code: str, line: int) -> bool:
        return self.faults is None or not self.faults.isdisjoint([(code, line), (code, None)])


def objection(event: Event) -> str:
    """Say why the tool may not run, or return "". If an audit fails or is late, the files' names decide."""
    writes = edits(event) or shell_writes(event)
    return deadline.best_in_time(_objections(event.folder, writes), deadline.USUAL_S) if writes else ""


def _objections(folder: str, writes: list[Write]) -> Iterator[str]:
    guard = _Guard(folder, writes)
    yield guard.objection(with_audit=False)
    yield guard.objection(with_audit=True)


class _Guard:
    def __init__(self, folder: str, writes: list[Write]) -> None:
        self._root = repository_above(folder) or os.path.realpath(folder)
        self._redactor = Redactor()
        with contextlib.suppress(CannotRun):  # broken settings must not let a secret through
            self._redactor.own = load_config(self._root).secret_patterns
        # A command has one text for all its files, so they are judged together.
        self._suspects = [
            list(group)
            for text, group in groupby(writes, lambda write: write.text)
            if len(text) > _LONG or self._redactor.learn(text) or find_hidden(text)
        ]

    def objection(self, with_audit: bool) -> str:
        rows: list[str] = []
        for writes in self._suspects:
            sources = {source for write in writes for source in write.sources}
            texts = dict.fromkeys(sources, "") | {write.location: write.text for write in writes}
            notes = {place: note for place in texts if (note := _by_name(place, self._root))}
            if with_audit:
                notes = {place: note for place, note in (notes | self._by_audit(texts)).items() if note}
            for write in (write for write in writes if write.location in notes):
                held = "\n".join(map(text_at, notes.keys() & {write.location, *write.sources}))
                rows += self._faults(write, notes[write.location], held)
        return wording.objection_to(rows, any(writes[0].is_command for writes in self._suspects))

    def _faults(self, write: Write, note: _Note, held: str) -> Iterator[str]:
        """Yield a line for each new fault. What memory holds already may be kept, moved or taken out."""
        text = write.text
        found = [("SECRET-LEAK", one.start, one.end, one.name) for one in self._redactor.learn(text)]
        found += [("HIDDEN-TEXT", one.start, one.end, one.kind) for one in find_hidden(text)]
        for code, start, end, what in found:
            line, value = text.count("\n", 0, start) + 1, text[start:end]
            # `sed` takes a secret out by a pattern, which may look like another secret.
            is_pattern = write.is_command and _PUNCTUATION.search(value) and self._redactor.learn(held)
            if note.has(code, line) and value not in held and not is_pattern:
                yield wording.of_a_write(
                    code, self._redactor(note.path), 0 if write.is_command else line, what
                )

    def _by_audit(self, texts: dict[str, str]) -> dict[str, _Note | None]:
        """Judge each text as the file at its location. A worktree inside the root has memory of its own."""
        by_root: dict[str, dict[str, str]] = {}
        for location, text in texts.items():
            inner = repository_above(location) or ""
            by_root.setdefault(inner if is_inside(inner, self._root) else self._root, {})[location] = text
        notes: dict[str, _Note | None] = {}
        for root, inside in by_root.items():
            with contextlib.suppress(CannotRun):  # the settings are broken, so the names decide
                notes |= _audited(root, inside, self._redactor)
        return notes


def _audited(root: str, texts: dict[str, str], redactor: Redactor) -> dict[str, _Note | None]:
    """Apply the project's settings and comments. A file that is no memory maps to None.

    An agent's own settings are no memory here: one that git ignores is a proper place for a token.
    """
    from memory_hooks.agents.settings import settings_root
    from memory_hooks.engine import Audit
    from memory_hooks.engine.project import Project

    with Project(root, redactor=redactor) as project:
        project.need_git("the guard")
        project.configure(project.config._replace(personal=True))
        paths = {}
        for location in texts:
            with contextlib.suppress(CannotRun):  # it is outside the root
                paths[location] = project.relative(os.path.realpath(location), "the file", must_exist=False)
        encoded = {text: text.encode(errors="replace") for text in set(texts.values())}
        written = {path: encoded[texts[location]] for location, path in paths.items()}
        state = project.overlaid(project.states()[0], written)
        outcome = Audit(project, ["secret-scan"], written.__contains__).run(state)
    notes: dict[str, _Note | None] = dict.fromkeys(paths)
    for location, path in paths.items():
        if path in outcome.judged and settings_root(path) is None:
            notes[location] = _Note(
                path, {(f.code, f.line) for f in outcome.active if f.path == redactor(path)}
            )
    return notes


def _by_name(location: str, root: str) -> _Note | None:
    """Tell memory by its path. Outside the root, any folder on the way may be an agent's or a project's."""
    from memory_hooks.agents.layouts import known
    from memory_hooks.core.paths import NOTES, tails

    real = os.path.realpath(location)
    is_ours = is_inside(real, root)
    path = (os.path.relpath(real, root) if is_ours else os.path.normpath(location)).replace(os.sep, "/")
    near = [tail for tail in tails(path.lstrip("/")) if tail.count("/") < 2 or tail.startswith(".")]
    is_memory = known([path]) if is_ours else path.endswith(NOTES) and known(near)
    return _Note(path) if is_memory else None
