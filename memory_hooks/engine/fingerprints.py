"""Gives each finding its fingerprint, and marks those that the baseline holds."""

from collections.abc import Callable, Iterator
from typing import Any

from memory_hooks.core.finding import Finding
from memory_hooks.engine.state import State
from memory_hooks.facts import Facts
from memory_hooks.settings import baseline

# One fault, with more or less proof. An entry for one code holds for the other.
_SAME_FAULT = {
    "DEAD-PATH": "MISSING-PATH",
    "MISSING-PATH": "DEAD-PATH",
    "DEAD-NAME": "DEAD-SYMBOL",
    "DEAD-SYMBOL": "DEAD-NAME",
}
_OF_A_NAME = ("DEAD-NAME", "DEAD-SYMBOL")


def with_fingerprints(
    state: State, facts: Facts, findings: list[Finding], entries: list[dict[str, Any]]
) -> list[Finding]:
    redactor, accepted = state.redactor, {entry["fingerprint"] for entry in entries}
    for finding in findings:
        for text in finding.quoted:
            redactor.learn(text)
    former = _former_paths(facts, {entry["path"] for entry in entries}) if findings else {}

    # Two checks may find one dead name, and each gives it another identity.
    names = {(entry["path"], str(entry.get("target"))) for entry in entries if entry["code"] in _OF_A_NAME}

    def is_accepted(form: Finding) -> bool:
        is_a_known_name = form.code in _OF_A_NAME and not form.copy and (form.path, form.target) in names
        return is_a_known_name or _fingerprint(form, redactor) in accepted

    def earlier_forms(finding: Finding) -> Iterator[Finding]:
        for path in (finding.path, *former.get(finding.path, ())):
            for code in {finding.code, _SAME_FAULT.get(finding.code, finding.code)}:
                yield finding._replace(path=path, code=code)

    def marked(finding: Finding) -> Finding:
        can_be_held = accepted and baseline.can_hold(finding) and not finding.suppressed
        is_held = can_be_held and any(map(is_accepted, earlier_forms(finding)))
        suppressed = "baseline" if is_held else finding.suppressed
        return finding._replace(fingerprint=_fingerprint(finding, redactor), suppressed=suppressed)

    return list(map(marked, findings))


def _former_paths(facts: Facts, paths: set[str]) -> dict[str, list[str]]:
    """Maps each renamed note to the paths under which the baseline knows it."""
    found: dict[str, list[str]] = {}
    for path in paths:
        real = facts.files.find(path)
        removal = None if real is not None else facts.history.removal(path)
        if now := removal.now if removal else real:
            found.setdefault(now, []).append(path)
    return found


def _fingerprint(finding: Finding, redactor: Callable[[str], str]) -> str:
    """Baselines store this, so what goes into it must never change. It holds no line number."""
    import hashlib

    parts = (finding.code, redactor(finding.path), redactor(finding.identity), str(finding.copy))
    return hashlib.sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:20]
