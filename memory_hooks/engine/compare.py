"""Tells which findings are new: those of one state, less those of its base."""

from collections import Counter
from collections.abc import Callable, Hashable

from memory_hooks.core.finding import Finding, rank
from memory_hooks.core.rules import RULES
from memory_hooks.engine.judging import Results, findings_in
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change

# Rules that tell of the same fault as another, where both mark the same words.
_SAME_FAULT_AS = {
    **dict.fromkeys(("DEAD-SYMBOL", "MISSING-NAME", "STALE-FACT"), "DEAD-NAME"),
    "STALE-COUNT": "STALE-NUMBER",
}


def numbered(findings: list[Finding]) -> list[Finding]:
    """Give each finding the number of its copies that come before it."""
    seen: Counter[tuple[str, str, str]] = Counter()
    result = []
    for finding in findings:
        key = (finding.code, finding.path, finding.identity)
        result.append(finding._replace(copy=seen[key]))
        seen[key] += 1
    return result


def once_each(results: Results, checks: list[str]) -> Results:
    """Where two checks find one fault in the same words, keep the first one's finding and its verdict.

    A value says more than a name, so the checks of names go last. A value's info hides no name.
    """
    order = sorted(checks, key=lambda check: check in RULES["DEAD-NAME"].checks)
    told: dict[tuple[str, int | None, str], list[Finding]] = {}

    def is_repeated(finding: Finding) -> bool:
        low, high = finding.marked
        earlier = (f for f in told.get(_line(finding), ()) if f.code == finding.code or f.severity != "info")
        return any(f.marked[0] < high and low < f.marked[1] for f in earlier)

    kept: Results = {}
    for task in sorted(results, key=lambda task: (task[1], order.index(task[0]))):
        kept[task] = [one for one in results[task] if not any(map(is_repeated, findings_in([one])))]
        for finding in findings_in(kept[task]):
            told.setdefault(_line(finding), []).append(finding)
    return kept


def _line(finding: Finding) -> tuple[str, int | None, str]:
    return finding.path, finding.line, _SAME_FAULT_AS.get(finding.code, finding.code)


def subtract(findings: list[Finding], known: list[Finding], change: Change) -> list[Finding]:
    """Each known finding excuses one that is the same fault and no worse."""

    def place(finding: Finding, side: Facts) -> str | None:
        return finding.path if side is change.old else change.former(finding.path)

    def line(finding: Finding, side: Facts) -> str:
        return side.files.document(finding.path).lines[finding.line - 1] if finding.line else ""

    def moved(finding: Finding, side: Facts) -> Hashable:
        """Text that left one file for another takes its old faults with it."""
        return line(finding, side) if finding.target else place(finding, side)

    def mended(finding: Finding, side: Facts) -> Hashable:
        """A fix may uncover the next fault of the same reference, such as a heading that is gone too."""
        fix = (finding.edit and finding.edit.text) or ""
        target = fix.rpartition("](")[2].removeprefix("<") if side is change.old else finding.target or None
        return place(finding, side), target

    # The closest likeness goes first, so that of two copies the one on the new line is called new.
    likenesses: tuple[Callable[[Finding, Facts], Hashable], ...] = (
        lambda finding, side: (_fault(finding), place(finding, side), line(finding, side)),
        lambda finding, side: (_fault(finding), place(finding, side)),
        lambda finding, side: (_fault(finding), moved(finding, side)),
        mended,
    )
    fresh, excused = findings, []
    for likeness in likenesses:
        spare: dict[Hashable, list[Finding]] = {}
        for finding in reversed(known):
            spare.setdefault(likeness(finding, change.old), []).append(finding)
        left = []
        for finding in fresh:
            twins = spare.get(likeness(finding, change.new))
            if twins and rank(twins[-1].severity) >= rank(finding.severity):
                twins.pop()
                excused.append(finding)
            else:
                left.append(finding)
        fresh, known = left, [finding for twins in spare.values() for finding in twins]
    # The old copies keep the low numbers, which are the ones that a baseline holds.
    return numbered(excused + fresh)[len(excused) :]


def _fault(finding: Finding) -> tuple[str, str]:
    return RULES[finding.code].group or finding.code, finding.likeness or finding.identity
