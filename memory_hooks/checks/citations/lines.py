"""LINE-DRIFT: where the code at `path:N` has gone since the memory line was written."""

from functools import lru_cache
from typing import NamedTuple

from memory_hooks.checks.claim import Claim
from memory_hooks.claims.document import Document
from memory_hooks.claims.references import references
from memory_hooks.core.finding import Related, Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing
from memory_hooks.core.patterns import regex

_RANGE = regex(r"(?::L?|#L)(\d{1,9})(?:[-–]L?(\d{1,9}))?")
_NUMBER = regex(r"\d+")
_FEW_COPIES = 3
_CONTEXT = 8
_IN_SIGHT = 15  # lines; whoever opens the file at the old line sees the code
_MOST_KEPT_UP = 4  # citations of lines in one note


class Drift(NamedTuple):
    proof: str
    tail: str | None  # what the reference should now end with; None if the code has changed
    line: int | None = None
    is_certain: bool = False  # which code was meant


def cited_lines(tail: str) -> tuple[int, int] | None:
    match = _RANGE.match(tail)
    return (int(match[1]), int(match[2] or match[1])) if match else None


def line_count(text: str) -> int:
    return text.count("\n") + (not text.endswith("\n") and bool(text))


def drift(claim: Claim, then_path: str, now_path: str, tail: str) -> Drift | None:
    """Returns where cited lines went, or None if they stayed or history does not show what they were."""
    span = cited_lines(tail)
    info = claim.notes.info(now_path)
    if span is None or (info and not info.is_secondary):  # memory changes too often to cite by line
        return None
    history = claim.history
    origin = claim.facts.births.of(claim.document, claim.reference.start, claim.reference.end)
    if origin is None or not origin.revision.id:
        return None
    then, now = _stripped(history.text_at(origin.revision, then_path)), _stripped(claim.files.text(now_path))
    first, last = span
    if not 0 < first <= last <= len(then) or not any(then[first - 1 : last]) or then == now:
        return None
    found = _locate(then, now, first - 1, last)
    if found == first - 1:
        return None
    proof = f"written {claim.history.describe(origin.revision)}"
    if found is None:
        return Drift(proof, None)
    shift = found - first + 1
    match = _RANGE.match(tail)
    assert match
    renumbered = _NUMBER.sub(lambda number: str(int(number[0]) + shift), match[0])
    # A commit that moved those lines may hold a note from before it did so. A dated note may be of any time.
    earlier = (history.text_at(parent, then_path) for parent in history.parents(origin.revision)[:1])
    was_there = any(_has_elsewhere(text, then, first, last) for text in earlier)
    return Drift(proof, renumbered + tail[match.end() :], found + 1, not (was_there or origin.is_dated))


def _has_elsewhere(text: str, then: list[str], first: int, last: int) -> bool:
    """Whether another version has the cited lines, at other numbers."""
    return _locate(then, _stripped(text), first - 1, last) not in (None, first - 1)


@lru_cache(8)
def _stripped(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n")]


def _locate(then: list[str], now: list[str], start: int, end: int) -> int | None:
    """Where the lines are now. Among copies, the one whose neighbours agree most; never a guess."""
    block = then[start:end]

    def agreement(at: int) -> int:
        around = [*range(-_CONTEXT, 0), *range(len(block), len(block) + _CONTEXT)]
        pairs = ((start + step, at + step) for step in around)
        return sum(0 <= a < len(then) and 0 <= b < len(now) and then[a] == now[b] != "" for a, b in pairs)

    starts = [at for at, line in enumerate(now) if line == block[0]][:2000]
    ranked = sorted(
        ((agreement(at), at == start, at) for at in starts if now[at : at + len(block)] == block),
        reverse=True,
    )
    if not ranked or ranked[0][1]:
        return start if ranked else None
    telling = len(ranked) == 1 and sum(map(str.isalnum, "".join(block))) >= 6 and then.count(block[0]) == 1
    enough = 2 if then.count(block[0]) <= _FEW_COPIES else _CONTEXT + 1  # boilerplate has like neighbours too
    clear = ranked[0][0] >= enough and (len(ranked) == 1 or ranked[0][0] > ranked[1][0])
    return ranked[0][2] if telling or clear else start if any(same for _, same, _ in ranked) else None


def judge_lines(claim: Claim, path: str, written: str, tail: str) -> Verdict | None:
    """A verdict if the cited code has drifted. `written` is the reference without its tail."""
    moved = drift(claim, path, path, tail)
    if moved is None:
        return None
    text, grounds = claim.reference.text, _grounds(claim, moved, tail)
    if moved.tail is None:
        message = f"the code at `{text}` has changed since this was written"
        return claim.stale(
            "LINE-DRIFT",
            message,
            path,
            proof=moved.proof,
            suggestion="read it again, and update the note",
            grounds=grounds,
        )
    # A skill's line numbers are mostly samples, and a line that became another's twin would share its birth.
    is_a_twin = (
        claim.document.line_at(claim.reference.start).replace(text, written + moved.tail)
        in claim.document.lines
    )
    is_certain = moved.is_certain and not (claim.is_in_a_task or is_a_twin)
    return claim.stale(
        "LINE-DRIFT",
        f"the code at `{text}` is now at `{written}{moved.tail}`",
        path,
        proof=moved.proof,
        related=(Related(path, moved.line, "where it is now"),),
        suggestion="update the line number",
        grounds=grounds,
        now=f"`{written}{moved.tail}`",
        edit=claim.edit(written + moved.tail, is_certain) if _RANGE.fullmatch(tail) else None,
    )


def _grounds(claim: Claim, moved: Drift, tail: str) -> Grounds:
    """A citation is strict. What an agent noted down of one reading is not kept up line by line."""
    if claim.reference.kind == "cite":
        return Grounds()
    if claim.tense is Tense.PAST:
        return Grounds(Timing.WHILE_TRUE, Tense.PAST)
    span = cited_lines(tail)
    is_in_sight = bool(span and moved.line and abs(moved.line - span[0]) <= _IN_SIGHT)
    is_petty = is_in_sight or claim.document.derive(_lines_cited) > _MOST_KEPT_UP
    return Grounds(is_advice=(is_petty and claim.is_in_a_free_note) or claim.is_in_passing)


def _lines_cited(note: Document) -> int:
    return sum(bool(_RANGE.match(reference.tail)) for reference in note.derive(references))


def tail_after_move(claim: Claim, old: str, new: str, tail: str) -> str | None:
    """The tail for a file's new place. None if renaming alone would leave a wrong line looking checked."""
    moved = drift(claim, old, new, tail)
    return tail if moved is None else moved.tail if _RANGE.fullmatch(tail) and moved.is_certain else None
