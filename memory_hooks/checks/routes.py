"""DEAD-NAME for a route that the code put together from parts, one of which has been replaced.

A router's prefix and a handler's own path are strings in different places, so the whole route is in none.
"""

from collections.abc import Iterator, Sequence

from memory_hooks.checks import Check
from memory_hooks.checks.citations.paths import is_local
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.removal import removal_from
from memory_hooks.claims.document import Document
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.routes import parts_of, routes
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense, Timing
from memory_hooks.core.paths import basename
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import is_product_source
from memory_hooks.facts.presence import Presence, presence
from memory_hooks.facts.roles import Role, role_in

_IS_A_PART = ("the code has only parts of the route, and may put it together in another way",)


def _routes(note: Document, facts: Facts) -> list[Reference]:
    found = () if facts.notes.task_of(note.path) else note.derive(routes)
    return [route for route in found if facts.is_in_focus(note, route.start) and not is_local(route.text)]


def _strings(part: Reference) -> list[str]:
    """The ways in which code writes a part. It may follow a parameter, whatever that is called there."""
    forms = (part.text, f"/{part.text}", f"{part.text}/", f"/{part.text}/")
    whole = [quote + form + quote for form in forms for quote in "\"'"]
    return [*whole, f'}}/{part.text}"', f"}}/{part.text}'"]


def _endings(part: Reference) -> list[str]:
    """The ways in which a string may end as the part does."""
    last = basename(part.text)
    return [start + last + end + quote for quote in "\"'" for start in (quote, "/") for end in ("", "/")]


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    facts.look_back_from(notes)
    parts = [(route, part) for note in notes for route in _routes(note, facts) for part in parts_of(route)]
    facts.lost.search(string for _, part in parts for string in _strings(part))
    for route, part in parts:
        if any(map(facts.lost.files_with, _strings(part))):
            facts.words.expect([route.text, *_endings(part)])


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    for route in _routes(note, facts):
        verdicts = (_judge_part(Claim(facts, note, part), route) for part in parts_of(route))
        yield from filter(None, [next(filter(None, verdicts), None)])


def _has(path: str, text: str, string: str) -> bool:
    return string in text


def _judge_part(claim: Claim, route: Reference) -> Verdict | None:
    facts, part = claim.facts, claim.reference
    held = ((file.path, string) for string in _strings(part) for file in facts.lost.files_with(string))
    path, string = next((one for one in held if is_product_source(one[0])), ("", ""))
    if not path or claim.tense is Tense.PAST or _is_still_there(facts, route, part):
        return None
    grounds = claim.grounds(lambda revision: claim.history.holds(revision, path, _has, string), _IS_A_PART)
    if grounds.timing is not Timing.WHILE_TRUE:
        return None
    removal = removal_from(facts, path, string[1:-1], _has, string)
    if not removal or not _was_served(route, string, path, removal.before):
        return None
    new = removal.new_name and removal.new_name.strip("/")
    message = f"the route `{route.text}` is gone: `{path}` no longer has `{string[1:-1]}`"
    grounds = grounds._replace(is_loose=not new)
    return claim.lost("DEAD-NAME", message, path, new, proof=removal.proof, grounds=grounds)


def _was_served(route: Reference, string: str, path: str, text: str) -> bool:
    """An address that the file only called is not ours. A word alone needs the rest of the route too."""
    written = string[1:-1]
    if "/" in written:
        return not string.startswith(('"/', "'/")) or role_in(path, text, written) is Role.ROUTE
    rest = (part for part in parts_of(route) if len(f"/{written}/{part.text}") == len(route.text))
    return any(string in text for part in rest for string in _strings(part))


def _is_still_there(facts: Facts, route: Reference, part: Reference) -> bool:
    """Whether the route is a file's path, or the code may still make it out of other parts."""
    if facts.files.ending_in(route.text[1:]) or facts.history.once_ending_in(route.text[1:]):
        return True
    return any(presence(facts, phrase) >= Presence.IN_TEXT for phrase in (route.text, *_endings(part)))


CHECK = Check(note=_judge, prepare=_prepare)
