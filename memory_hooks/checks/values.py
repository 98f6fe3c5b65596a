"""STALE-FACT for a value that a note gives for a name, such as "`MAX_TRIES` is 3", against today's code."""

import re
from collections.abc import Callable, Iterator, Sequence

from memory_hooks.checks import Check
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.replaced import outdated
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.values import NamedValue, is_talk, named_values
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing, doubt_if
from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import regex
from memory_hooks.facts import Facts
from memory_hooks.facts.constants import Constant, Value, constants, literal
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample
from memory_hooks.repo.log import Revision

_SOURCE_FILE = regex(rf"[\w-]\.(?:{'|'.join(suffix[1:] for suffix in SOURCE_SUFFIXES if suffix != '.js')})\b")
_UNIT = regex(
    r"[`*]* ?(?:[*×x+/-] ?\d|<<|"
    r"(?:ms|s|secs?|seconds?|mins?|minutes?|h|hours?|days?|[KMG]i?B|k|秒|分钟|小时)(?![A-Za-z]))"
)
_FACTORS = (1, 60, 1000, 1024, 3600, 60_000, 86_400, 2**20, 10**6, 3_600_000, 86_400_000, 2**30, 10**9)
_SECRET_NAME = regex(r"(?i)pass|secret|token$|key$")
_OF_SETTINGS = regex(r"(?i)conf|settings|defaults|constants|options")
_BOOLEANS = ("true", "false")
_MOST_FILES, _WHOLE_CLAUSE = 40, 10  # the second is in words

Agrees = Callable[[Value | None], bool]


def _claims(note: Document, facts: Facts) -> Iterator[tuple[Claim, NamedValue]]:
    for named in note.derive(named_values):
        start, end = named.start, named.end
        if facts.is_in_focus(note, start) and not _SECRET_NAME.search(named.name):
            claim = Claim(facts, note, Reference("value", start, end, note.text[start:end], named.name))
            span = covering(note.markdown.code, start)
            is_a_command = covering(note.markdown.blocks, start) or (
                span and span.end - span.start > end - start + 20
            )
            if not is_a_command and claim.context_tense is not Tense.PAST and not is_talk(note, start, end):
                yield claim, named


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    facts.look_back_from(notes)
    names = [named.name for note in notes for _, named in _claims(note, facts)]
    facts.words.expect([*names, *(name.lower() for name in names if name.isupper())])


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    return filter(None, (_judge_value(*one) for one in _claims(note, facts)))


def _agreement(note: Document, named: NamedValue) -> Agrees | None:
    """A test of whether a value is the stated one, in any unit. None if the note gives no plain value."""
    said = literal(named.value.replace(",", "") if named.value[-1].isdigit() else named.value, True)
    unit = _UNIT.match(note.text, named.end)
    if said is None or (unit and unit[0][-1] in "0123456789<"):
        return None

    def agrees(value: Value | None) -> bool:
        if isinstance(said, str) or not isinstance(value, float):
            is_another_kind = type(value) is not type(said) or (value in _BOOLEANS) != (said in _BOOLEANS)
            return value == said or is_another_kind
        return any(
            said * factor == value or value * factor == said for factor in (_FACTORS if unit else (1,))
        )

    return agrees


def _given_today(facts: Facts, name: str) -> list[Constant]:
    """Where a constant is declared, the arguments and keys of that name do not count."""
    paths = [path for path in facts.words.files_containing(name) if not is_test_or_sample(path)]
    found = [one for path in paths[:_MOST_FILES] for one in constants(path, facts.files.text(path), name)]
    return [one for one in found if one.is_declared] or (found if len(paths) <= _MOST_FILES else [])


def _judge_value(claim: Claim, named: NamedValue) -> Verdict | None:
    if named.name.isupper() and "_" in named.name and not claim.facts.words.files_containing(named.name):
        named = named._replace(name=named.name.lower())  # a class of settings reads each field's variable
    agrees, line = _agreement(claim.document, named), claim.document.line_at(named.start)[:2000]
    given = _given_today(claim.facts, named.name) if agrees else []
    if not (agrees and given) or (named.link == "=" and any(one.path.endswith("sh") for one in given)):
        return None
    if agreeing := next((one for one in given if agrees(one.value)), None):
        return None if agreeing.value is None else claim.valid(agreeing.path, "Value agrees")
    source = _source(claim, given, line)
    grounds = source and _grounds(claim, named, source, given, agrees)
    is_prose = source and " " in str(source.value) and " " not in named.value  # such as a line of help
    if not (source and grounds) or is_prose:
        return None
    now = f"{source.value:.15g}" if isinstance(source.value, float) else str(source.value)
    quote = named.value[0] if named.value[0] in "\"'" else ""
    has_a_unit = _UNIT.match(claim.document.text, named.end)
    text = None if has_a_unit else claim.reference.text.removesuffix(named.value) + quote + now + quote
    shown = (
        claim.reference.text
        if set(claim.reference.text).isdisjoint("(（|*`")
        else f"{named.name} {named.value}"
    )
    message = f"`{named.name}` is `{now}`, not `{named.value}`"
    more = {
        "edit": claim.edit(text, False),
        "key": f"{named.name} {named.value}",
        "now": f"`{now}`",
        "target": shown,
    }
    return outdated(claim, "STALE-FACT", message, (source.path, source.line), grounds, **more)


def _source(claim: Claim, given: list[Constant], line: str) -> Constant | None:
    """A line about another source file means the constant that this one had, unless it has moved since."""
    if not _SOURCE_FILE.search(line):
        return next((one for one in given if basename(one.path) in claim.document.text), given[0])
    name, first = claim.reference.path, claim.births[-1:]
    named = (one for one in given if basename(one.path) in line)
    moved = (
        one for one in given for born in first if name not in claim.history.text_of(one.path, born.revision)
    )
    return next(named, None) or next(moved, None)


def _grounds(
    claim: Claim, named: NamedValue, source: Constant, given: list[Constant], agrees: Agrees
) -> Grounds | None:
    note, history, line = claim.document, claim.history, claim.document.line_at(named.start)[:2000]
    former = (file.path for file in claim.facts.lost.files_with(named.name))
    paths = list(dict.fromkeys([*(one.path for one in given), *former]))[:_MOST_FILES]

    def was_true(revision: Revision) -> bool:
        then = (one for path in paths for one in constants(path, history.text_at(revision, path), named.name))
        return any(one.value is not None and agrees(one.value) for one in then)

    is_in_its_file = basename(source.path) in line
    is_in_plain_code = source.path.endswith(SOURCE_SUFFIXES) and not _OF_SETTINGS.search(source.path)
    is_passed = not named.name.isupper() and (named.link == "=" or (is_in_plain_code and not is_in_its_file))
    doubts = doubt_if(is_passed and not source.is_declared, "it may show what to pass")
    doubts += doubt_if(named.link == "=" and source.value in _BOOLEANS, "it may name a mode")
    if not source.is_declared and not is_in_its_file:
        doubts += doubt_if(len({one.value for one in given}) > 1, "the code gives that name several values")
        doubts += doubt_if(claim.is_in_a_task, "it may be a sample")
    if any(was_true(birth.revision) for birth in claim.births):
        return claim.grounds(was_true, doubts)._replace(tense=claim.context_tense)
    in_another_column = "|" in named.link and any(float(n) == source.value for n in re.findall(r"\d+", line))
    is_plain = source.is_declared and (
        basename(source.path) in note.text or not _SOURCE_FILE.search(note.text)
    )
    is_unclear = is_talk(note, named.start, named.end, _WHOLE_CLAUSE) or not records.is_in_a_known_language(
        note
    )
    is_a_word = literal(named.value.replace(",", ""), may_be_bare=False) is None  # which may be a type
    if not (is_plain or is_in_its_file) or in_another_column or is_unclear or is_a_word:
        return None
    grounds = claim.never_true(doubts)._replace(tense=claim.context_tense)
    # With no history at all, today's code is all the proof that there can be.
    return grounds if claim.births else grounds._replace(timing=Timing.AFTERWARDS, is_plain=True)


CHECK = Check(note=_judge, prepare=_prepare)
