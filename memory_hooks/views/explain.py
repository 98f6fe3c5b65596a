"""`explain` shows each claim on a line, what it was taken to mean, and why it is a finding or is none."""

import argparse
from collections.abc import Iterator

from memory_hooks.checks.citations.mention import Mention
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.names import why_not_dead
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.names import names
from memory_hooks.claims.references import references
from memory_hooks.claims.unmarked import CODE
from memory_hooks.claims.values import numbers
from memory_hooks.core.errors import CannotRun
from memory_hooks.core.finding import HISTORICAL, UNVERIFIED, VALID, Finding, Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing
from memory_hooks.core.policy import Level, row_for
from memory_hooks.engine import Audit
from memory_hooks.engine.outcome import Outcome
from memory_hooks.facts import Facts
from memory_hooks.views.library import Library, Row, View

_Rows = dict[tuple[int, int], Row]  # by line and column
_TENSES = {Tense.TO_DO: "a thing to do", Tense.EXAMPLE: "an example or a plan", Tense.PAST: "a record"}
_WITHOUT_A_FINDING = {
    VALID: "no finding: it holds",
    UNVERIFIED: "no finding: it cannot be verified",
    HISTORICAL: "no finding: a record is never called stale",
}
_NOT_INTRODUCED = "no finding: an audit has one, but this change is not seen to have caused it"
_LABELS = {
    "means": "taken to mean",
    "then": "written",
    "now": "now",
    "wording": "wording",
    "verdict": "verdict",
}


def explain(library: Library, options: argparse.Namespace) -> View:
    path, line = _place(library, options.words)
    facts = library.state.facts
    note = facts.files.document(path)
    if line and line > len(note.lines):
        raise CannotRun(f"{path} has only {len(note.lines)} lines")
    audit = Audit(library.project, only=path.__eq__)
    outcome = audit.run(library.state).or_raise()
    rows = _rows(facts, note, outcome)
    if library.bases:
        rows |= _rows_of_a_change(rows, outcome, audit.run(library.state, library.bases).or_raise())
    rows = (_unchecked_numbers(note, line, rows) if line else {}) | rows
    chosen = sorted(place for place in rows if line in (None, place[0]))
    data = [{"path": path, "line": place[0], "column": place[1], **rows[place]} for place in chosen]

    def lines(data: list[Row]) -> Iterator[str]:
        for row in data:
            yield f"{row['path']}:{row['line']}:{row['column']}: {row['kind']} `{row['target']}`"
            yield from (f"  {label}: {row[key]}" for key, label in _LABELS.items() if row.get(key))
        if not data:
            where = f"on line {line} of" if line else "in"
            yield f"No claim is seen {where} {library.project.redactor(path)}."

    return View(data, lines)


def _rows(facts: Facts, note: Document, outcome: Outcome) -> _Rows:
    """Returns a row for each claim of the note, by its line and column."""
    findings = {(finding.line or 0, finding.column or 0): finding for finding in outcome.findings}
    rows = {place: _of_a_finding(finding) for place, finding in findings.items()}
    for reference in _marked_claims(note):
        rows.setdefault(note.position(reference.start), _of_an_unknown(facts, note, reference))
    graded = {(one.line, one.column) for one in outcome.verdicts if one.status != UNVERIFIED}
    for verdict in outcome.verdicts:
        place = verdict.line, verdict.column
        rows[place] = _of_a_verdict(facts, note, verdict, findings.get(place))
    for name in names(note):
        place = note.position(name.start)
        if place not in findings and place not in graded:
            rows |= _of_a_lost_name(Claim(facts, note, name))
    return rows


def _rows_of_a_change(rows: _Rows, whole: Outcome, change: Outcome) -> _Rows:
    """Returns the rows to which the hook gives another verdict than an audit does."""
    old = {(f.line or 0, f.column or 0): {"verdict": _NOT_INTRODUCED} for f in whole.findings}
    new = {(f.line or 0, f.column or 0): _of_a_finding(f) for f in change.findings}
    found = {}
    for place, row in (old | new).items():
        known = rows.get(place, {})
        found[place] = known | row | {key: known[key] for key in ("kind", "target") if key in known}
    return found


def _unchecked_numbers(note: Document, line: int, rows: _Rows) -> _Rows:
    """Returns a row for each number of a line that is not a part of some claim."""
    taken = [range(column, column + len(row["target"])) for (at, column), row in rows.items() if at == line]
    verdict = "no finding: no number that the code replaced shares its name, words or file with this line"
    places = ((note.position(start), written) for start, written in numbers(note))
    return {
        place: {"kind": "number", "target": written, "verdict": verdict}
        for place, written in places
        if place[0] == line and not any(place[1] in span for span in taken)
    }


def _place(library: Library, words: list[str]) -> tuple[str, int | None]:
    if len(words) != 1:
        raise CannotRun("`explain` needs one FILE or FILE:LINE")
    name, _, number = words[0].rpartition(":")
    has_a_line = bool(name) and number.isascii() and number.isdigit() and 0 < len(number.lstrip("0")) < 10
    path = library.project.relative(name if has_a_line else words[0], "the file")
    real = library.state.facts.notes.real(path) or path
    if real not in library.state.facts.memory.files:
        raise CannotRun(f"{path} is not read as memory; add it under `include`, or pass --personal")
    return real, int(number) if has_a_line else None


def _marked_claims(note: Document) -> list[Reference]:
    return [*note.derive(references), *(name for name in names(note) if name.style == CODE)]


def _of_a_finding(finding: Finding) -> Row:
    return {
        "kind": "text",
        "target": finding.target or finding.path,
        "now": finding.full_message,
        "verdict": _level(finding.grounds, finding),
    }


def _of_an_unknown(facts: Facts, note: Document, reference: Reference) -> Row:
    claim = Claim(facts, note, reference)
    is_a_record = claim.tense is Tense.PAST
    unknown = "no finding: the repository is not seen to have lost anything of that name"
    if reference.kind == "path" and (gone := Mention(claim).gone):
        unknown = f"no finding: `{gone[0]}` is gone, but nothing shows that the line means it"
    return {
        "kind": reference.kind,
        "target": reference.text,
        "wording": _wording(note, reference.start, reference.end),
        "verdict": _WITHOUT_A_FINDING[HISTORICAL] if is_a_record else unknown,
    }


def _of_a_lost_name(claim: Claim) -> _Rows:
    """Returns the row of a name that left the code and is no finding, by its place."""
    note, name, reason = claim.document, claim.reference, why_not_dead(claim)
    row = _of_an_unknown(claim.facts, note, name) | {"verdict": f"no finding: {reason}"}
    return {note.position(name.start): row} if reason else {}


def _of_a_verdict(facts: Facts, note: Document, verdict: Verdict, finding: Finding | None) -> Row:
    start = note.starts[verdict.line - 1] + verdict.column - 1
    end = start + len(verdict.target)
    birth, grounds = facts.births.of(note, start, end), verdict.grounds
    is_graded = grounds and verdict.status != UNVERIFIED
    timing = grounds.timing.value if grounds and grounds.timing is not Timing.ANY else ""
    is_gone = verdict.status == HISTORICAL and not grounds and verdict.resolved
    removal = facts.history.removal(verdict.resolved or "") if is_gone else None
    now = facts.history.proof(removal) if removal else verdict.reason
    level = _level(grounds, finding) if grounds and is_graded else _WITHOUT_A_FINDING.get(verdict.status)
    return {
        "kind": verdict.source_type,
        "target": verdict.target,
        "means": verdict.resolved,
        "then": ", ".join(filter(None, [birth and facts.history.describe(birth.revision), timing])),
        "now": finding.full_message if finding else now,
        "wording": _wording(note, start, end),
        "verdict": level,
    }


def _wording(note: Document, start: int, end: int) -> str:
    """Returns the claim's tense, and the part of the note that gives it that tense."""
    tense, section = records.tense(note, start, end), records.section_at(note, start)
    if tense is Tense.CURRENT:
        return "a statement about today"
    if records.of_file(note).tense is tense:
        return f"{_TENSES[tense]}, by the file's name"
    if section.context.tense is tense:
        return f"{_TENSES[tense]}, by its headings: {' > '.join(section.titles)}"
    is_by_its_list = records.setting(note, start).tense is tense
    return f"{_TENSES[tense]}, by {'its list or the start of its line' if is_by_its_list else 'its sentence'}"


def _level(grounds: Grounds, finding: Finding | None) -> str:
    row = row_for(grounds)
    reason = row.case + (f" ({'; '.join(grounds.doubts)})" if grounds.doubts else "")
    if finding is None:
        return f"no finding. {reason}" if row.level is Level.SILENT else "no finding: its rule is turned off"
    hidden = f", suppressed by the {finding.suppressed}" if finding.suppressed else ""
    return f"{finding.severity} {finding.code}{hidden}. {reason}"
