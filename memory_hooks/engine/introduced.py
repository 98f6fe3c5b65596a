"""What a change introduced: the findings on the lines that it wrote or can have broken, less the base's.

A line that the change left alone counts as written at the base, so it needs no log. A line that it wrote may
name something that went long ago, so git is asked about that path when the line turns out to be false.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from memory_hooks.agents.settings import settings_root
from memory_hooks.checks import Result
from memory_hooks.claims.document import Document
from memory_hooks.core.finding import Finding, Verdict
from memory_hooks.core.grounds import Timing
from memory_hooks.core.rules import RULES
from memory_hooks.core.search import Phrase
from memory_hooks.engine.judging import ROOT, Judge, Results, Tasks, findings_in
from memory_hooks.engine.lines import Lines, lines_saying, written_lines
from memory_hooks.engine.state import State
from memory_hooks.engine.traits import Needs, traits
from memory_hooks.facts import Facts
from memory_hooks.repo.log import Log, LogByPath

_NEEDING_DATES = frozenset({"STALE-NUMBER", "STALE-COPY", "LINE-DRIFT"})  # the base cannot stand in for these


class Introduced:
    def __init__(
        self,
        judge: Judge,
        new: State,
        bases: Sequence[State],
        checks: list[str],
        wanted: Callable[[str], bool],
    ) -> None:
        """`wanted` narrows the notes."""
        self._judge, self._new, self._checks, self._wanted = judge, new, checks, wanted
        self._change = new.since(bases[0])
        self.touched = {path for path in self._change.touched if wanted(path)}
        self._recent = self._whole = new.past.log
        # The sides of a merge have no one base, and each may have broken what the other wrote.
        if new.past.log and len(bases) == 1 and bases[0].snapshot.commit:
            self._recent = Log(new.past.log.git, new.past.tips, bases[0].snapshot.commit)
            self._whole = LogByPath(self._recent, new.past.log)
        self._facts: dict[tuple[State, Log | None], Facts] = {}
        self._said: dict[tuple[str, str], list[Phrase]] = {}  # by check and note
        self._chosen: Tasks = {}
        self._dated: Tasks = {}

    def facts(self, state: State, log: Log | None) -> Facts:
        if (state, log) not in self._facts:
            self._facts[state, log] = state.facts.with_past(state.past._replace(log=state.past.log and log))
        return self._facts[state, log]

    @property
    def dated_facts(self) -> Facts:
        return self.facts(self._new, self._whole)

    @cached_property
    def results(self) -> Results:
        """The results in the new state, before the base's are subtracted."""
        self._chosen = self._choose()
        recent = self._judge.results(self.facts(self._new, self._recent), _undated(self._chosen))
        self._dated = self._to_be_dated(recent)
        if self._whole:
            notes = sorted({note for notes in self._dated.values() for note in notes} - {ROOT})
            self._whole.expect(path for note in notes for path in (note, self._change.former(note)) if path)
        dated = self._judge.results(self.dated_facts, self._dated)
        if more := self._with_copies(self._dated, dated, self._new.facts):
            self._dated = _joined(self._dated, more)
            dated |= self._judge.results(self.dated_facts, more)
        return _combined(recent, dated, self._dated)

    def known_at(self, base: State, findings: list[Finding]) -> list[Finding]:
        """The base's findings that may be the same faults. It cannot have one whose claim was true there."""
        change = self._new.since(base)
        is_sole = self._recent is not self._whole
        doubtful = [f for f in findings if not (is_sole and _was_true(f) and f.path not in change.touched)]
        recent, dated = Tasks(), Tasks()
        for finding in doubtful:
            note = change.former(finding.path)
            for check in filter(self._checks.__contains__, RULES[finding.code].checks):
                dated.setdefault(check, {})[ROOT] = None
                if note in base.facts.memory.files:
                    old, chosen = base.facts.files.document(note), self._chosen.get(check, {})
                    if finding.path in chosen and note not in recent.setdefault(check, {}):
                        said = self._said.get((check, finding.path), ())
                        recent[check][note] = chosen[finding.path] and lines_saying(old.text, said)
                    if finding.path in self._dated.get(check, {}) or not is_sole:
                        dated = _joined(dated, {check: {note: _holding(old, [finding])}})
        # Text may have moved out of any note that the change touched or deleted.
        for delta in change.deltas if any(f.path in change.touched for f in doubtful) else ():
            if delta.old and delta.old in base.facts.memory.files:
                now = self._new.facts.files.document(delta.new or "")
                lines = written_lines(base.facts.files.document(delta.old), now)
                dated = _joined(
                    dated, {check: {delta.old: lines} for check in filter(_judges_written_lines, dated)}
                )
        before = self._judge.results(self.facts(base, self._recent), _undated(recent))
        known = _combined(before, self._judge.results(self.facts(base, self._whole), dated), dated)
        return [finding for task in sorted(known) for finding in findings_in(known[task])]

    def _choose(self) -> Tasks:
        """The lines that the change can have broken. One search of the notes serves all checks."""
        change, facts = self._change, self._new.facts
        sought = {name: set(find(change)) for name in self._checks if (find := traits(name).phrases)}
        infos = facts.memory.files.items()
        searched = (path for path, info in infos if not info.secrets_only or settings_root(path) is not None)
        said = facts.notes.saying((one.text for phrases in sought.values() for one in phrases), searched)
        tasks = {name: self._lines_for(name, sought.get(name, ()), said) for name in self._checks}
        for name in self._checks:
            if find_notes := traits(name).notes:
                notes = (path for path in find_notes(change) if path in facts.memory.files)
                tasks[name] |= dict.fromkeys(filter(self._wanted, notes))
        return tasks

    def _lines_for(
        self, check: str, phrases: Iterable[Phrase], said: dict[str, list[str]]
    ) -> dict[str, Lines]:
        """`said` holds the texts that the search found in each note."""
        by_text: dict[str, list[Phrase]] = {}
        for phrase in phrases:
            by_text.setdefault(phrase.text, []).append(phrase)
        found: dict[str, Lines] = {}
        for path, texts in said.items() if by_text else ():
            held = [phrase for text in texts for phrase in by_text.get(text, ())]
            if held and self._wanted(path):
                (data,) = self._new.facts.files.lowered([path])
                if lines := lines_saying(data.decode(), held):
                    found[path], self._said[check, path] = lines, held
        return found

    def _to_be_dated(self, recent: Results) -> Tasks:
        """The lines that the change wrote, and those whose fault depends on when they were written."""
        change = self._change
        written = {path: written_lines(*reversed(change.versions(path))) for path in sorted(self.touched)}
        written |= dict.fromkeys(self.touched & change.regrouped)
        if (
            self.touched
            or change.regrouped
            or any(d.special or d.paths[0].endswith(".md") for d in change.deltas)
        ):
            written[ROOT] = None
        tasks = {
            name: self._worth_judging(name, written) for name in filter(_judges_written_lines, self._checks)
        }
        always = {name: notes for name, notes in self._chosen.items() if traits(name).needs is Needs.DATES}
        tasks = _joined(tasks, always)
        for (name, note), results in recent.items():
            if lines := {f.line or 0 for f in findings_in(results) if f.code in _NEEDING_DATES}:
                tasks = _joined(tasks, {name: {note: lines}})
        return tasks

    def _worth_judging(self, check: str, written: dict[str, Lines]) -> dict[str, Lines]:
        """Leaves out the notes whose written lines, and those just below, hold no claim of the check."""
        sign, is_affected = traits(check).sign, traits(check).is_affected

        def has_the_sign(path: str, lines: Lines) -> bool:
            if sign is None or lines is None:
                return sign is None or path != ROOT
            note = self._new.facts.files.document(path)
            return any(sign(line) for number in lines for line in note.lines[number - 1 : number + 2])

        if not written or (is_affected and not is_affected(self._change)):
            return {}
        return {path: lines for path, lines in written.items() if has_the_sign(path, lines)}

    def _with_copies(self, tasks: Tasks, results: Results, facts: Facts) -> Tasks:
        """A finding's fingerprint counts its copies, so other lines with its target are judged too."""
        more: Tasks = {}
        for (name, note), found in results.items():
            lines, findings = tasks[name].get(note), [f for f in findings_in(found) if f.target]
            if lines is not None and (
                copies := set(_holding(facts.files.document(note), findings) or ())
            ) - set(lines):
                more.setdefault(name, {})[note] = {*lines, *copies}
        return more


def _was_true(finding: Finding) -> bool:
    return finding.grounds.timing is Timing.WHILE_TRUE


def _holding(note: Document, findings: Iterable[Finding]) -> Lines:
    targets = [finding.target or "" for finding in findings]
    return {number for number, line in enumerate(note.lines, 1) if any(target in line for target in targets)}


def _undated(tasks: Tasks) -> Tasks:
    return {name: notes for name, notes in tasks.items() if traits(name).needs is not Needs.DATES}


def _judges_written_lines(check: str) -> bool:
    return traits(check).needs is not Needs.THE_DIFF


def _joined(tasks: Tasks, more: Tasks) -> Tasks:
    for name, notes in more.items():
        ours = tasks.setdefault(name, {})
        for note, lines in notes.items():
            had = ours.get(note, ())
            ours[note] = None if had is None or lines is None else {*had, *lines}
    return tasks


def _combined(recent: Results, dated: Results, dated_tasks: Tasks) -> Results:
    """Where both judged a claim, the dated result stands, unless the claim was true at the base."""
    found = dict(recent)
    for (name, note), results in dated.items():
        lines, earlier = dated_tasks[name].get(note), recent.get((name, note), [])
        is_line_by_line = any(isinstance(one, Verdict) for one in earlier)
        kept = [one for one in earlier if is_line_by_line and (_is_proven(one) or _is_beyond(one, lines))]
        taken = {(one.line, one.column) for one in kept}
        both = kept + [one for one in results if (one.line, one.column) not in taken]
        found[name, note] = sorted(both, key=lambda one: (one.line or 0, one.column or 0))
    return found


def _is_proven(result: Result) -> bool:
    return any(_was_true(f) and f.code not in _NEEDING_DATES for f in findings_in([result]))


def _is_beyond(result: Result, lines: Lines) -> bool:
    return lines is not None and result.line not in lines
