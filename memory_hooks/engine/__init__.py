"""Choose what to judge, subtract the base, suppress, and redact."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from memory_hooks.core.finding import UNVERIFIED, Finding, Verdict
from memory_hooks.core.grounds import Tense, Timing
from memory_hooks.core.paths import under
from memory_hooks.core.rules import RULES
from memory_hooks.engine.compare import numbered, once_each, subtract
from memory_hooks.engine.fingerprints import with_fingerprints
from memory_hooks.engine.introduced import Introduced
from memory_hooks.engine.judging import Judge, Results, findings_in, load_check
from memory_hooks.engine.outcome import Outcome
from memory_hooks.engine.project import Project
from memory_hooks.engine.redaction import redacted
from memory_hooks.engine.remarks import remarks
from memory_hooks.engine.state import State
from memory_hooks.engine.teaching import teach, teach_about
from memory_hooks.engine.traits import traits, use_history
from memory_hooks.settings import baseline, suppress


class Audit:
    def __init__(
        self,
        project: Project,
        families: Sequence[str] = (),
        only: Callable[[str], bool] | None = None,
        progress: Callable[[str], None] = lambda step: None,
    ) -> None:
        """`only` narrows the files that are judged. The rest of memory is still evidence."""
        self.project, self._only, self._progress = project, only, progress
        chosen = [
            (rule.code, check)
            for rule in RULES.values()
            for check in rule.checks
            if project.config.wants(rule.code)
            and (not families or any(rule.runs_in(family, check) for family in families))
        ]
        self.codes = {code for code, _ in chosen}
        self._checks = list(dict.fromkeys(check for _, check in chosen))
        self._ignored = suppress.load_ignore_file(project.root, project.config.ignore_file)
        self._baseline = baseline.entries(project.root) if project.config.baseline else []

    def narrowed(self, paths: Collection[str]) -> "Audit":
        """Returns the same audit for some of its files only."""
        from copy import copy

        audit = copy(self)
        audit._only = lambda path: path in paths and (self._only is None or self._only(path))
        return audit

    def judges(self, state: State, path: str) -> bool:
        named = state.config.named
        asked = not named or any(
            under(path, name) or under(path, state.snapshot.follow(name) or name) for name in named
        )
        return asked and (self._only is None or self._only(path))

    def run(self, new: State, bases: Sequence[State] = ()) -> Outcome:
        """Judge a state. With bases, report only the findings that none of them has."""
        judge, facts = Judge(), new.facts
        if bases:
            introduced = Introduced(judge, new, bases, self._checks, partial(self.judges, new))
            results, facts = once_each(introduced.results, self._checks), introduced.dated_facts
            findings = self._new_findings(judge, introduced, results, new, bases)
            broken = {finding.path for finding in findings if finding.path in new.facts.memory.files}
            judged = {path for path in introduced.touched | broken if self.judges(new, path)}
        else:
            judged = {path for path in new.facts.memory.files if self.judges(new, path)}
            self._progress(f"{len(judged):,} notes")
            results = once_each(judge.audit(new, self._checks, sorted(judged)), self._checks)
            findings = self._findings(results)
        findings = [
            self._with_suppression(new, finding) for finding in findings if self.judges(new, finding.path)
        ]
        findings.sort(key=lambda f: (f.path, f.line or 0, f.column or 0, f.code, f.message))
        told = remarks(new, judged, findings, set() if bases or new.depth != "full" else self.codes)
        if findings or told:
            _teach(new, results, findings, told)
        dismissed = {(f.path, f.line, f.column) for f in findings if f.suppressed}
        findings = with_fingerprints(new, facts, findings, self._baseline)
        verdicts = (r for (_, note), found in results.items() if note in judged for r in found)
        reconciled = self._reconciled([r for r in verdicts if isinstance(r, Verdict)], dismissed)
        return Outcome(
            findings=list(redacted(new, findings)),
            revealed=None if new.config.redact else list(redacted(new, findings, reveal=True)),
            verdicts=reconciled,
            judged=sorted(judged),
            state=new,
            is_change=bool(bases),
            errors=[new.redactor(error) for error in judge.errors.values()],
            no_git=self.project.no_git,
            remarks=told,
            unjudged=0 if bases else _unjudged(new, reconciled, findings),
        )

    def _new_findings(
        self, judge: Judge, introduced: Introduced, results: Results, new: State, bases: Sequence[State]
    ) -> list[Finding]:
        findings = self._findings(results)
        for base in bases:
            change = new.since(base)
            # A touched file answers for its secrets, new or not, and so must be readable.
            kept = [f for f in findings if not baseline.can_hold(f) and f.path in change.touched]
            rest = [f for f in findings if not f.is_secret and f not in kept]
            findings = kept + subtract(rest, self._wanted(introduced.known_at(base, rest)), change)
        change = new.since(bases[0])
        is_worth_it = len(bases) == 1 and (introduced.touched or change.commits)
        for name in self._checks if is_worth_it else ():
            if traits(name).judges_a_change and (of_change := load_check(name).change):
                findings += numbered(self._wanted(judge.of_change(name, partial(of_change, change))))
        return findings

    def _findings(self, results: Results) -> list[Finding]:
        return numbered(self._wanted(findings_in(chain.from_iterable(results.values()))))

    def _wanted(self, findings: Iterable[Finding]) -> list[Finding]:
        """Keep the findings that were asked for, with any severity that the user has given their rule."""
        config = self.project.config
        return [
            f._replace(severity=config.severity.get(f.code) or f.severity)
            for f in findings
            if f.code in self.codes and config.wants(f.code, f.kind)
        ]

    def _with_suppression(self, state: State, finding: Finding) -> Finding:
        if suppress.by_comment(state.facts.files.document(finding.path), finding):
            return finding._replace(suppressed="comment")
        if any(entry.covers(finding) for entry in self._ignored):
            return finding._replace(suppressed="ignore file")
        return finding

    def could_not_judge(self, outcome: Outcome, entry: dict[str, Any]) -> bool:
        """Whether an audit says nothing about an entry of the baseline."""
        state, code, path = outcome.state, entry["code"], entry["path"]
        if code not in self.codes or not self.judges(state, path):
            return True
        if path not in state.snapshot.files:
            return False
        note = state.facts.files.document(path)
        if path not in state.facts.memory.files or note.problem:
            return True
        lacks_history = state.depth != "full" and use_history(RULES[code].checks)
        return lacks_history and str(entry.get("target") or "") in note.text

    def _reconciled(self, verdicts: list[Verdict], dismissed: set[Any]) -> list[Verdict]:
        """A reference that the user calls a false alarm is not judged. One in the baseline still fails."""

        def settled(verdict: Verdict) -> Verdict:
            if verdict.finding is None:
                return verdict
            if verdict.finding.code not in self.codes or verdict[:3] in dismissed:
                return verdict._replace(status=UNVERIFIED, reason="Suppressed", finding=None)
            return verdict._replace(finding=None)

        return sorted(map(settled, verdicts), key=lambda verdict: verdict[:3])


def _unjudged(state: State, verdicts: list[Verdict], findings: list[Finding]) -> int:
    """Counts the claims that are false or unknown, and that the missing history might prove stale."""
    git = state.past.log and state.past.log.git
    if not git or state.depth == "full":
        return 0
    accepted = {(finding.path, finding.line, finding.column) for finding in findings if finding.suppressed}
    return sum(
        verdict.grounds.timing in (Timing.NEVER_TRUE, Timing.AFTERWARDS)
        and verdict.grounds.tense <= Tense.TO_DO
        for verdict in verdicts
        # A partial clone has every path, and lacks only what the files held.
        if verdict.grounds and verdict[:3] not in accepted and (git.shallow or verdict.source_type != "file")
    )


def _teach(state: State, results: Results, findings: list[Finding], told: Iterable[str]) -> None:
    """Shows the redactor every secret that these findings and remarks could quote."""
    facts = state.facts
    scanned = {note: found for (name, note), found in results.items() if name == "secrets"}
    unscanned = facts.memory.files.keys() - scanned.keys()
    quoted = unscanned & {finding.path for finding in findings}
    teach(facts, quoted | {note for note, found in scanned.items() if found})
    lines = (facts.files.document(f.path).lines[f.line - 1 : f.line] for f in findings if f.line)
    texts = (text for f in findings for text in (f.path, *f.quoted))
    teach_about(facts, unscanned - quoted, chain(told, texts, *lines))
