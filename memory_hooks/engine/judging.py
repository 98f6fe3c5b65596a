"""Runs checks on notes, and grades what they find."""

from collections.abc import Callable, Iterable
from functools import cache, partial
from importlib import import_module
from typing import TypeVar

from memory_hooks.checks import Check, Result
from memory_hooks.claims.document import Document
from memory_hooks.core.errors import CannotRun, describe_crash
from memory_hooks.core.finding import Finding, Verdict
from memory_hooks.core.parallel import shared
from memory_hooks.core.policy import graded, graded_verdict
from memory_hooks.core.rules import RULES
from memory_hooks.engine.lines import Lines
from memory_hooks.engine.state import State
from memory_hooks.engine.traits import traits, use_history
from memory_hooks.facts import Facts

T = TypeVar("T")
ROOT = ""  # in place of a note, for what belongs to none
_MANY_NOTES = 60
_SHARES_EACH = 8  # for a process, so that none is left to finish a long share alone

Tasks = dict[str, dict[str, Lines]]  # for each check, the notes to run it on
Results = dict[tuple[str, str], list[Result]]  # by check and note
Errors = dict[str, str]  # by check
Share = Callable[[], tuple[Results, Errors]]  # a part of an audit, for one process


@cache
def load_check(name: str) -> Check:
    check: Check = import_module(f"memory_hooks.checks.{name}").CHECK
    return check


def findings_in(results: Iterable[Result]) -> list[Finding]:
    return list(filter(None, (one.finding if isinstance(one, Verdict) else one for one in results)))


class Judge:
    def __init__(self) -> None:
        self.errors: Errors = {}

    def results(self, facts: Facts, tasks: Tasks) -> Results:
        found: Results = {}
        for name, notes in tasks.items():
            if notes:
                facts.focus = notes
                found |= self.attempt(name, partial(_run, name, list(notes), facts)) or {}
        return found

    def audit(self, state: State, checks: list[str], notes: list[str]) -> Results:
        """Runs every check on all of these notes. Where they are many, several processes share the work."""
        facts, log = state.facts, state.past.log if use_history(checks) else None
        if log and len(notes) > 2:
            log.read_ahead()
        facts.files.load(notes)
        prepared = [name for name in checks if traits(name).searches]
        others = [name for name in checks if name not in prepared]
        if prepared and len(notes) >= _MANY_NOTES:
            facts.words.load()  # while git is still writing the log
            _parse(facts, notes)
        if facts.config.jobs == 1 or len(notes) < _MANY_NOTES:
            return self.results(facts, {name: dict.fromkeys([ROOT, *notes]) for name in checks})
        if log:
            log.load()
        first = partial(_prepare_and_share, state, prepared, notes)
        found, errors = _run_shares(state, [first, *_shares(facts, others, notes)])
        self.errors |= errors
        return found

    def of_change(self, name: str, work: Callable[[], Iterable[Finding]]) -> list[Finding]:
        return self.attempt(name, lambda: findings_in(_graded(name, work()))) or []

    def attempt(self, name: str, work: Callable[[], T]) -> T | None:
        """One broken check must not hide another's secret."""
        try:
            return work()
        except CannotRun:
            raise
        except Exception as error:
            self.errors[name] = f"the {name} check failed: {describe_crash(error)}"
            return None


def _parse(facts: Facts, notes: list[str]) -> None:
    """Works out what most checks ask of a note, so that the processes which share an audit inherit it."""
    from memory_hooks.claims.references import references

    for note in notes:
        if _is_prose(note, facts):
            Judge().attempt("citations", partial(facts.files.document(note).derive, references))


def _shares(facts: Facts, checks: list[str], notes: list[str]) -> list[Share]:
    """Neighbouring notes stay together, since they tend to ask the same questions."""
    paths = [ROOT, *notes]
    size = len(paths) // (facts.config.jobs * _SHARES_EACH) + 1
    parts = (dict.fromkeys(paths[at : at + size]) for at in range(0, len(paths), size))
    return [partial(_judge_share, facts, dict.fromkeys(checks, part)) for part in parts if checks]


def _judge_share(facts: Facts, tasks: Tasks) -> tuple[Results, Errors]:
    judge = Judge()
    return judge.results(facts, tasks), judge.errors


def _prepare_and_share(state: State, checks: list[str], notes: list[str]) -> tuple[Results, Errors]:
    """Makes the searches for all notes once, and only then forks the processes that use their answers."""
    for name in checks:  # a check that fails here fails again in its shares, which report it
        Judge().attempt(name, partial(_prepared_notes, load_check(name), notes, state.facts))
    Judge().attempt("names", state.facts.words.search_expected)
    return _run_shares(state, _shares(state.facts, checks, notes))


def _run_shares(state: State, shares: list[Share]) -> tuple[Results, Errors]:
    git, found, errors = state.snapshot.git, Results(), Errors()
    for results, failures in shared(shares, state.config.jobs, git.disown if git else lambda: None):
        found |= results
        errors |= failures
    return found, errors


def _run(name: str, paths: list[str], facts: Facts) -> Results:
    check, found = load_check(name), Results()
    if ROOT in paths and check.root:
        found[name, ROOT] = _graded(name, check.root(facts))
    if check.note:
        notes = _prepared_notes(check, paths, facts)
        found |= {(name, note.path): _graded(name, check.note(note, facts)) for note in notes}
    return found


def _prepared_notes(check: Check, paths: list[str], facts: Facts) -> list[Document]:
    facts.files.load(paths)
    notes = [facts.files.document(p) for p in paths if p and (check.reads_any_file or _is_prose(p, facts))]
    if check.prepare:
        check.prepare(notes, facts)
    return notes


def _is_prose(note: str, facts: Facts) -> bool:
    info = facts.notes.info(note)
    return not (info and info.secrets_only) and not facts.files.document(note).problem


def _graded(name: str, results: Iterable[Result]) -> list[Result]:
    found = [graded_verdict(one) if isinstance(one, Verdict) else graded(one) for one in results]
    kept = [one for one in found if one is not None]
    if any(name not in RULES[finding.code].checks for finding in findings_in(kept)):
        raise LookupError  # a code that the rule table does not give to this check would never be asked for
    return kept
