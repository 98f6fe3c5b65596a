"""Decides which edits are sound, works out the repairs, and writes them. No text is lost on the way."""

import os
import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from memory_hooks.claims.document import Document
from memory_hooks.core.encoding import LINE_END, Text, decode
from memory_hooks.core.errors import Unreadable
from memory_hooks.core.finding import Edit, Finding, rank
from memory_hooks.engine import Audit
from memory_hooks.engine.outcome import Outcome
from memory_hooks.engine.state import State
from memory_hooks.repo.disk import read_blob, read_file
from memory_hooks.repo.git import to_system
from memory_hooks.repo.stored import Index
from memory_hooks.repo.worktree import WorkTree, check_replaceable, keep_copy, rewrite_file

_MOST_ROUNDS = 5  # a mended path may show a line number or a name that needs mending too
_MOST_NAMED = 5
_MARKUP = ("`", "<", ">", "|", "](")


def with_sound_edits(state: State, findings: list[Finding]) -> list[Finding]:
    """Take from the findings each edit that is not to be made, so that `fixable` is a promise."""
    sound = {finding for finding in findings if _is_sound(finding, state)}
    by_line: dict[tuple[str, int | None], list[Finding]] = {}
    for finding in findings:
        if not finding.suppressed and (finding in sound or finding.severity != "info"):
            by_line.setdefault((finding.path, finding.line), []).append(finding)
    for on_line in by_line.values():
        sound -= _half_repairs(on_line, sound)
    return [finding if finding in sound else _without_edit(finding) for finding in findings]


def _without_edit(finding: Finding) -> Finding:
    suggestion = "update the note" if finding.edit and finding.edit.is_certain else finding.suggestion
    return finding._replace(edit=None, suggestion=suggestion)


def _is_sound(finding: Finding, state: State) -> bool:
    """Whether the edit is wanted, neither writes nor hides a secret, and keeps the line's markup."""
    edit, redactor = finding.edit, state.redactor
    if edit is None or not (edit.is_certain or state.config.unsafe_fixes):
        return False
    line = state.facts.files.document(finding.path).lines[edit.line - 1]
    start, end = (0, len(line)) if edit.text is None else (edit.start, edit.end)
    old, new = line[start:end], edit.text or ""
    has_secret = (
        redactor.part(line, start, end) != old
        or redactor(new) != new
        or redactor(finding.path) != finding.path
    )
    return not has_secret and (edit.text is None or _keeps_markup(old, new))


def _keeps_markup(old: str, new: str) -> bool:
    """A file's name may hold a line break, an invisible character, or the end of a link or a code span."""
    brackets = [(text.count("(") - text.count(")"), text.count("[") - text.count("]")) for text in (old, new)]
    return (
        all(char.isprintable() or char in old for char in new)
        and all(new.count(mark) <= old.count(mark) for mark in _MARKUP)
        and brackets[0] == brackets[1]
    )


def _half_repairs(on_line: list[Finding], sound: set[Finding]) -> set[Finding]:
    """Return the findings of a line whose repair would leave the line false, or another mention stale."""
    spans = [range(f.edit.start + 1, f.edit.end + 1) for f in on_line if f.edit and f in sound]
    left = [f for f in on_line if f not in sound and not any(f.column in span for span in spans)]
    if any(finding.target and rank(finding.severity) > rank("low") for finding in left):
        return set(on_line)
    subjects = {subject for finding in left for subject in (finding.cause, finding.now) if subject}
    return {finding for finding in on_line if finding.cause in subjects or finding.now in subjects}


class Repair(NamedTuple):
    """One file's edits. Those of each round are placed in the text that the round before left."""

    document: Document
    rounds: list[list[Edit]]

    def applied_to(self, text: Text) -> Text:
        for edits in self.rounds:
            text = text._replace(raw=_edited(text.raw, edits))
        return text


def _edited(raw: str, edits: list[Edit]) -> str:
    pieces = re.split(f"({LINE_END.pattern})", raw)
    by_line: dict[int, list[Edit]] = {}
    for edit in sorted(set(edits), key=lambda edit: edit[:3]):
        by_line.setdefault(2 * edit.line - 2, []).append(edit)
    for at, changes in by_line.items():
        if any(edit.text is None for edit in changes):
            pieces[at : at + 2] = [""] * len(pieces[at : at + 2])
            continue
        parts, done = [], 0
        for edit in changes:
            if edit.start >= done:
                parts += [pieces[at][done : edit.start], edit.text or ""]
                done = edit.end
        pieces[at] = "".join(parts) + pieces[at][done:]
    return "".join(pieces)


class Fixer:
    """Works out every repair, and what would remain, before anything is written."""

    def __init__(self, audit: Audit, outcome: Outcome, bases: Sequence[State]) -> None:
        self._project, self._audit, self._first, self._bases = audit.project, audit, outcome, bases
        self.repairs: dict[str, Repair] = {}
        self.left = outcome
        for _ in range(_MOST_ROUNDS):
            fixable = [finding for finding in self.left.findings if finding.fixable]
            if not fixable:
                break
            self._add_round(fixable)
            self.left = self._judged_with(self.repairs.values())

    def _add_round(self, findings: list[Finding]) -> None:
        for path, of_a_file in groupby(findings, lambda finding: finding.path):  # an audit sorts by path
            repair = self.repairs.setdefault(path, Repair(self._first.state.facts.files.document(path), []))
            repair.rounds.append([finding.edit for finding in of_a_file if finding.edit])

    def _judged_with(self, repairs: Iterable[Repair]) -> Outcome:
        written = {r.document.path: r.applied_to(Text(r.document.text)).encode() for r in repairs}
        if not written:
            return self._first
        return self._audit.run(self._project.overlaid(self._first.state, written), self._bases)

    def write(self) -> Outcome:
        """Write the repairs, and return the findings that remain."""
        disk = WorkTree(self._project.root, self._project.git, self._project.config.named)
        done, remarks = [], list[str]()
        for path, repair in self.repairs.items():
            try:
                self._write(repair, disk, remarks)
                done.append(repair)
            except UnicodeEncodeError:
                remarks.append(f"{path} was not fixed: its encoding cannot spell the new text.")
            except (Unreadable, OSError) as error:
                remarks.append(f"{path} was not fixed: {getattr(error, 'strerror', None) or error}.")
        if done:
            names = ", ".join(repair.document.path for repair in done[:_MOST_NAMED])
            more = f" and {len(done) - _MOST_NAMED:,} more" if len(done) > _MOST_NAMED else ""
            remarks.append(f"Fixed {names}{more}. Review the edits, and stage them.")
        left = self.left if len(done) == len(self.repairs) else self._judged_with(done)
        return left._replace(
            fixed=sum(len(edits) for repair in done for edits in repair.rounds),
            remarks=(*left.remarks, *remarks),
        )

    def _write(self, repair: Repair, disk: WorkTree, remarks: list[str]) -> None:
        """Write one repair, or raise the reason why its file is left alone."""
        project, path = self._project, repair.document.path
        personal = project.personal.files.get(path) if project.personal else None
        old = read_file(personal) if personal else _read(disk, path)
        location = personal or disk.location(path)  # known only once the disk has been listed
        # Compared as text, because git may hold other line ends than the disk does.
        text, status = decode(old), os.stat(location)
        if text.plain != repair.document.text:
            is_staged = isinstance(self._first.state.snapshot, Index)
            raise Unreadable("it has changed since it was read" + "; stage it, and try again" * is_staged)
        if text.encode() != old:
            raise Unreadable("its encoding cannot be written back exactly")
        new = repair.applied_to(text).encode()
        check_replaceable(location)
        if personal or not disk.blob(path):
            if project.redactor.learn(text.plain):
                raise Unreadable("git cannot restore it, and a copy would spread the secret in it")
            copy = keep_copy(location, old, project.git)
            remarks.append(f"git cannot restore {path}, so a copy is kept as {copy}")
        rewrite_file(location, old, new)
        if personal:  # its date is that of its claims
            os.utime(location, ns=(status.st_atime_ns, status.st_mtime_ns))


def _read(disk: WorkTree, path: str) -> bytes:
    (data,) = disk.read_all([path]) if path in disk.files else (Unreadable("it is not on disk"),)
    if isinstance(data, Unreadable):
        raise data
    return data


def repaired_on_disk(audit: Audit, outcome: Outcome, bases: Sequence[State]) -> set[str]:
    """Return the notes that need a repair as they are staged and none as they are on disk."""
    staged, root = outcome.state.snapshot, audit.project.root
    faults = {(finding.path, finding.target) for finding in outcome.findings if finding.fixable}
    if not isinstance(staged, Index) or all(
        read_blob(os.path.join(root, to_system(path)), staged.blob(path)) for path in dict(faults)
    ):
        return set()
    disk = WorkTree(root, audit.project.git)
    paths = [path for path in dict(faults) if path in disk.files and not disk.blob(path)]
    edited = {p: data for p, data in zip(paths, disk.read_all(paths), strict=True) if isinstance(data, bytes)}
    left = audit.run(audit.project.overlaid(outcome.state, edited), bases).findings if edited else []
    return edited.keys() - {finding.path for finding in left if (finding.path, finding.target) in faults}
