"""STALE-FACT and STALE-COUNT for a number that a change replaced, on a line about the same thing."""

from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import Any

from memory_hooks.checks import Check
from memory_hooks.checks.claim import Claim, tense_of_note
from memory_hooks.checks.ties import (
    SETS_A_PORT,
    Number,
    Tie,
    is_own_version,
    may_carry_on_a_line,
    name_of,
    spellings,
    tie,
)
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.values import OF_ANOTHER_TIME, is_talk, named_values, numbers
from memory_hooks.core.finding import Related, Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import NOTES, basename
from memory_hooks.core.patterns import Wording, regex
from memory_hooks.core.search import lines_with
from memory_hooks.facts import Facts
from memory_hooks.facts.constants import constants
from memory_hooks.facts.languages import is_a_comment, is_manual, is_test_or_sample
from memory_hooks.facts.lost import LostValue
from memory_hooks.facts.manifests.spelling import major_parts
from memory_hooks.facts.presence import Presence, presence
from memory_hooks.facts.replacements import has_number, words_of

_REACH, _MOST_FILES = 120, 40
_WRAPPED = 60  # characters; a shorter line was ended on purpose
_A_BOUND = Wording(
    r"(?:[<>≤≥]=?|at least|minimum) ?v?¤"
    r"|¤(?:\+|\.x| ?及?以[上降]| ?\(?(?:or|and) (?:later|newer|higher|above))"
)


_DOTTED = regex(r"\d+(?:\.\d+)+")
_A_COMMAND = regex(r"[`$ ]*[\w./-]+ [a-z]")
_SETS_A_BOUND = Wording(r"[<>]|min|target")


def outdated(
    claim: Claim, code: str, message: str, place: tuple[str, int], grounds: Grounds, **more: Any
) -> Verdict:
    """The verdict on a value that today's `place`, a file and a line, contradicts."""
    path, line = place
    source = claim.files.document(path).lines[line - 1]
    doubts = doubt_if(
        _describes_another_file(claim, path), "the line names a file that still has that number"
    )
    return claim.stale(
        code,
        message,
        path,
        proof=f"see {path}:{line}{_last_change(claim, path, source)}",
        related=(Related(path, line, source[:2000].strip()),),
        suggestion="update the value, or name the file that holds it and drop the value",
        cause=f"{path}:{line}",
        grounds=grounds._replace(doubts=grounds.doubts + doubts, is_loose=grounds.is_loose or bool(doubts)),
        **more,
    )


def _describes_another_file(claim: Claim, source: str) -> bool:
    """A version beside `images/go-1.22`, or beside a file that still gives it, is about that file."""
    names = claim.document.line_at(claim.reference.start)[:2000].split("`")[1::2]
    paths = [path for name in names for path in claim.files.ending_in(name.strip("/"))[:1] if path != source]
    texts = [basename(path) + "\n" + claim.files.text(path) for path in paths if not path.endswith(NOTES)]
    return any(value in text for value in _DOTTED.findall(claim.reference.text) for text in texts)


def _last_change(claim: Claim, path: str, line: str) -> str:
    """Names the commit that wrote the line, unless that was no later than the claim."""
    history, born = claim.history, claim.births[-1].revision.order if claim.births else float("inf")
    later = takewhile(lambda event: event.revision.order > born, history.versions(path))
    event = next((event for event in islice(later, 100) if line not in history.before(event)), None)
    return f", replaced {history.describe(event.revision)}" if event else ""


@remembered
def _by_value(facts: Facts) -> dict[str, list[LostValue]]:
    found: dict[str, list[LostValue]] = {}
    for lost in facts.lost.values:
        for value in spellings(lost):
            found.setdefault(value, []).append(lost)
    return found


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    facts.look_back_from(notes)
    if any(tense_of_note(facts, note) is not Tense.PAST for note in notes):
        facts.words.expect(filter(None, map(name_of, facts.lost.values)))


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    changed = _by_value(facts) if tense_of_note(facts, note) is not Tense.PAST else {}
    for start, written in note.derive(numbers) if changed else ():
        value = written.replace(",", "").replace("_", "")
        if value in changed and facts.is_in_focus(note, start):
            number = _number_at(note, start, written, value)
            ties = [(tie(number, lost), lost) for lost in changed[value] if lost.path != note.path]
            claim = Claim(facts, note, Reference("value", start, start + len(written), written, value))
            likeliest = sorted((one for one in ties if one[0]), key=lambda one: -one[0])[:5]
            verdicts = (_judge_number(claim, number, *one) for one in likeliest)
            yield from islice(filter(None, verdicts), 1)


def _number_at(note: Document, start: int, written: str, value: str) -> Number:
    """A line that was wrapped stands before it too, and in a table the title of its column."""
    above, _, before = note.text[max(start - _REACH, 0) : start].rpartition("\n")
    above = above.rpartition("\n")[2]
    is_wrapped = len(above) > _WRAPPED and not above.endswith((".", ":", "|")) and may_carry_on_a_line(before)
    if is_wrapped and not covering(note.markdown.blocks, start):
        before = f"{records.STOP.split(above)[-1]} {before}"
    after = note.text[start + len(written) : start + len(written) + _REACH].partition("\n")[0]
    is_a_cell = len(value) > 3 and before.rstrip(" `").endswith("|")
    column = "".join(records.leads(note, start)[:1]) if is_a_cell else ""
    return Number(value, (before + column * (column == "Port:")).lower(), after.lower())


def _judge_number(claim: Claim, number: Number, how: Tie, lost: LostValue) -> Verdict | None:
    change, written = lost.change, claim.reference.text
    if not _is_said_to_be_in_use(claim, number, lost):
        return None
    is_distinctive = len(number.value.rstrip("0")) > 3
    if how is not Tie.SURE and is_distinctive and presence(claim.facts, number.value) >= Presence.LITERAL:
        return None  # the line is as likely about the code that still has that number
    if how <= Tie.LIKELY and _fits_another_line(claim, number, lost):
        return None
    others = _still_giving(claim.facts, lost, number.value if number.is_a_port else "")
    alike = sum(one.change[:2] == change[:2] for one in _by_value(claim.facts)[number.value])
    doubts = _doubts(claim, number, how, lost) + doubt_if(others, "some code still has the old value")
    grounds = claim.grounds(lambda at: change.old_line in claim.history.text_at(at, lost.old_path), doubts)
    if grounds.timing is not Timing.WHILE_TRUE or others >= alike:
        return None
    now = ".".join(change.new.split(".")[: number.value.count(".") + 1]) + change.new_unit
    text = f"{int(now):,}" if "," in written and now.isdigit() else now
    is_loose = how is Tie.LOOSE or (how is Tie.BY_VERSION and _is_a_small_step(number, lost))
    is_loose |= _is_in_a_command(claim) and "." in number.value
    lines = claim.files.document(lost.path).lines
    return outdated(
        claim,
        "STALE-COUNT" if is_manual(lost.old_path) else "STALE-FACT",
        f"{'port ' * number.is_a_port}`{written}` is now `{now}` in `{lost.path}`",
        (lost.path, next(at for at, line in enumerate(lines, 1) if change.new_line in line)),
        grounds._replace(tense=claim.context_tense, is_loose=is_loose),
        edit=None if change.new_unit else claim.edit(text, is_certain=False),
        key=_key(claim, "port" if number.is_a_port else name_of(lost)),
        now=f"`{now}`",
    )


def _fits_another_line(claim: Claim, number: Number, lost: LostValue) -> bool:
    """Whether the file still gives that number, on a line that shares as many words with the note's."""
    said, value = set(words_of(f"{number.before} {number.after}")), lost.change.old
    lines = (line for _, line in lines_with(claim.files.text(lost.path), value) if has_number(line, value))
    shared = len(said.intersection(words_of(lost.change.old_line)))
    return any(len(said.intersection(words_of(line))) >= shared for line in lines)


def _is_said_to_be_in_use(claim: Claim, number: Number, lost: LostValue) -> bool:
    """A bound says nothing of the value in use, unless the code's is one too. Nor does a list with both."""
    note, start, end = claim.document, claim.reference.start, claim.reference.end
    words = f"{number.before}¤{number.after}"
    is_a_bound = _A_BOUND.search(words) and not _SETS_A_BOUND.search(lost.change.before)
    is_kept = number.value != lost.change.old and has_number(
        lost.change.before, number.value
    )  # as in `xunit.v3`
    if is_a_bound or is_kept or has_number(words, lost.change.new) or claim.context_tense is Tense.PAST:
        return False
    is_placed = number.says(basename(lost.path)) or number.is_a_port or name_of(lost).isupper()
    if claim.is_in_a_task and not is_placed:  # a skill's numbers are mostly those of its examples
        return False
    if is_talk(note, start, end):  # "since 2.1" stays true, and "after 3 tries" does not
        return "." not in lost.change.old and not is_talk(note, start, end, talk=OF_ANOTHER_TIME)
    return not _is_named(claim, lost)


def _is_named(claim: Claim, lost: LostValue) -> bool:
    """Another check compares a value that follows its name with a plain one in the code, in any unit."""
    note, start, name = claim.document, claim.reference.start, name_of(lost)
    if not name or "." in lost.change.old or covering(note.markdown.blocks, start):
        return False
    is_plain = any(one.value is not None for one in constants(lost.path, lost.change.new_line, name))
    return is_plain and any(
        one.start <= start < one.end and one.name == name for one in note.derive(named_values)
    )


def _key(claim: Claim, name: str) -> str:
    """This goes into fingerprints. A version is known by the name that the note gives it."""
    from memory_hooks.claims.statements import versions

    at = claim.reference.start
    stated = (one for one in claim.document.derive(versions) if one.start <= at < one.end and name != "port")
    return next((f"{one.name} {one.value}" for one in stated), f"{name} {claim.reference.text}")


def _doubts(claim: Claim, number: Number, how: Tie, lost: LostValue) -> tuple[str, ...]:
    name = name_of(lost)
    is_an_argument = "(" in lost.change.before and f"{name}=" in lost.change.before and not name.isupper()
    is_a_sample = (
        is_an_argument
        or _is_in_a_command(claim)
        or covering(claim.document.markdown.blocks, claim.reference.start)
    )
    is_talked_about = is_talk(claim.document, claim.reference.start, claim.reference.end)
    return (
        doubt_if(how <= Tie.LIKELY, "the line only shares words with the line that changed")
        + doubt_if(lost.change.new_unit, "its unit has changed too")
        + doubt_if(_is_a_small_step(number, lost), "it is a step within a major version")
        + doubt_if(is_a_sample and not number.is_a_port, "it may show what to pass")
        + doubt_if(is_talked_about and not number.is_a_port, "it may only talk about the value")
    )


def _is_in_a_command(claim: Claim) -> bool:
    """Whether the number follows other words of code, as an argument does. A comment there is prose."""
    note, start = claim.document, claim.reference.start
    code = covering(note.markdown.code, start) or covering(note.markdown.blocks, start)
    before = note.text[code.start : start].rpartition("\n")[2] if code else ""
    return bool(_A_COMMAND.match(before)) and "#" not in before


def _is_a_small_step(number: Number, lost: LostValue) -> bool:
    old, new = lost.change.old.split("."), lost.change.new.split(".")
    major = major_parts(int(old[0]), words_of(number.before)[-3:])
    return len(old) > 2 and old[major] == new[major] and not is_own_version(number, lost)


@remembered
def _still_giving(facts: Facts, lost: LostValue, port: str) -> int:
    """Counts the lines of today's code that give the old value for the same thing."""
    sought = port or name_of(lost)
    if not sought or is_manual(lost.old_path):
        return 0
    paths = [
        path
        for path in facts.words.files_containing(sought)
        if path == lost.path or not is_test_or_sample(path)
    ]
    texts = map(facts.files.text, dict.fromkeys([lost.path, *paths[:_MOST_FILES]]))
    lines = (line for text in texts for _, line in lines_with(text, sought) if len(line) < 300)
    code = (line for line in lines if has_number(line, lost.change.old) and not is_a_comment(line))
    return sum(not port or bool(SETS_A_PORT.search(line)) for line in code)


CHECK = Check(note=_judge, prepare=_prepare)
