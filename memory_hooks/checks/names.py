"""DEAD-SYMBOL and DEAD-NAME: a name that the code had when the line was written, and has no longer.

The lines that the code lost say what the name was, and often what replaced it. Today's code says whether it
lives on.
"""

import re
from collections.abc import Iterator, Sequence

from memory_hooks.checks import Check, packages
from memory_hooks.checks.citations.inside import judge_by_its_lead
from memory_hooks.checks.citations.paths import is_local
from memory_hooks.checks.claim import Claim, tense_of_note
from memory_hooks.checks.lost_name import COMMON_PROGRAMS, OWN_BY_ITSELF, LostName, is_a_plain_word
from memory_hooks.checks.other_forms import derived_from, other_forms
from memory_hooks.checks.survival import lives_on
from memory_hooks.claims.document import Document
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.names import ADDRESS, DOTTED, FLAG, LITERAL, SKILL, SYMBOL, WORD, names
from memory_hooks.claims.records import is_in_the_present
from memory_hooks.claims.unmarked import CODE, COMMAND, PROSE
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense, Timing
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import regex
from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import DERIVES_NAMES, is_test_or_sample
from memory_hooks.facts.presence import Presence, presence
from memory_hooks.facts.roles import Role, is_set_apart, role_in
from memory_hooks.repo.log import Revision

_MOST_FILES = 8  # that had a name, and are looked into
_MOST_USERS = 30  # among which the file that defined it is sought
_LAUNCHER = regex(r"^(?:(?:sudo|\w+=\S*|npx|bunx|uvx|(?:uv|poetry|pdm) run|\w+ exec|python3? -m) +)+")


def _references(note: Document, facts: Facts) -> list[Reference]:
    found = [] if tense_of_note(facts, note) is Tense.PAST else note.derive(names)
    # What a skill writes outside code spans and commands is mostly about other programs.
    is_a_task = facts.notes.task_of(note.path)
    return [
        reference
        for reference in found
        if not is_a_task or reference.style in (CODE, COMMAND)
        if facts.is_in_focus(note, reference.start, reference.text)
    ]


def _spellings(reference: Reference, facts: Facts) -> list[str]:
    """An option may lack its dashes. A plain word is in any code, so it counts only as a whole string.

    A change may also have taken a plain word out of the code altogether, as the name of a branch or a table.
    """
    name = reference.path
    if not is_a_plain_word(reference):
        return [name.removeprefix("--")]
    quoted = [f'"{name}"', f"'{name}'"]
    return [name] if facts.history.base and not any(map(facts.lost.files_with, quoted)) else quoted


def _is_marked(reference: Reference) -> bool:
    """Whether it is all of a code span."""
    return reference.whole != (0, 0)


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    """Searches the old lines once, and today's code once, for all the names together."""
    facts.look_back_from(notes)
    found: dict[tuple[str, str], Reference] = {}
    for note in notes:
        said = _references(note, facts)
        facts.words.expect(r.path.removeprefix("--") for r in said if _is_counted(r, facts, note))
        found |= {(one.path, one.type): one for r in said for one in (r, *derived_from(r))}
    ours = [one for one in found.values() if not _is_a_path(one, facts)]
    facts.lost.search(phrase for one in ours for phrase in (one.path, *_spellings(one, facts)))
    for reference in ours:
        spellings = _spellings(reference, facts)
        if any(map(facts.lost.files_with, spellings)):
            facts.words.expect([*spellings, *other_forms(reference), reference.text.removeprefix("--")])
        elif reference.type in (WORD, DOTTED) and facts.history.once_ending_in(reference.path):
            facts.words.expect([reference.path])


def _is_counted(reference: Reference, facts: Facts, note: Document) -> bool:
    """An audit says of a marked name whether it exists. Without history it must ask that of any name."""
    if reference.type == LITERAL:
        return False
    is_wanted = _is_marked(reference) or (facts.history.is_cut_short and reference.type in (SYMBOL, FLAG))
    return is_wanted and facts.focus.get(note.path) is None and not is_a_plain_word(reference)


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    told: set[int] = set()  # the places of the characters that have a finding
    for reference in _references(note, facts):
        claim = Claim(facts, note, reference)
        if told and not told.isdisjoint(range(reference.start, reference.end)):
            continue  # a name that overlaps it, as its host does a URL, has a finding already
        verdict = packages.judge(claim) or _judge_name(claim) or _judge_derived(claim)
        if verdict is None and reference.type == SYMBOL and _is_marked(reference):
            verdict = judge_by_its_lead(claim)
        if verdict and verdict.finding:
            told.update(range(reference.start, reference.end))
        yield from filter(None, [verdict or _counted(claim)])


def _counted(claim: Claim) -> Verdict | None:
    if not _is_counted(claim.reference, claim.facts, claim.document):
        return None
    if presence(claim.facts, _spellings(claim.reference, claim.facts)[0]) >= Presence.LITERAL:
        return claim.valid(None, "Name exists")
    return claim.not_found("Not a name of this repository")


def _judge_name(claim: Claim) -> Verdict | None:
    lost = _as_lost(claim)
    return _dead(lost) if lost and lost.is_meant() and not lives_on(lost) else None


def _judge_derived(claim: Claim) -> Verdict | None:
    facts, name = claim.facts, claim.reference.path.removeprefix("--")
    forms = [form for form in derived_from(claim.reference) if facts.lost.files_with(form.path)]
    if not forms or _is_another_thing(claim) or presence(facts, name) >= Presence.LITERAL:
        return None
    for form in forms:
        lost = _as_lost(Claim(facts, claim.document, form))
        if lost and lost.removal and DERIVES_NAMES.search(lost.removal.before):
            return _dead(lost)
    return None


def why_not_dead(claim: Claim) -> str:
    """Says why a name that left the code is no finding. Empty for any other name."""
    lost = _as_lost(claim)
    if lost is None:
        return ""
    if lives_on(lost):
        return f"it left `{lost.path}`, but may live on in a string, a file's name or another spelling"
    if not lost.is_meant():
        return f"it left `{lost.path}`, but nothing shows that the note means what that file had"
    return f"it left `{lost.path}`, but was not there when the line was written"


def _as_lost(claim: Claim) -> LostName | None:
    reference, facts = claim.reference, claim.facts
    spellings = _spellings(reference, facts)
    if (
        _is_a_path(reference, facts)
        or not any(map(facts.lost.files_with, spellings))
        or _is_another_thing(claim)
    ):
        return None
    is_english = reference.type == WORD and reference.style == PROSE and not facts.history.base
    if is_english and not _was_set_apart(facts, reference.path):
        return None
    left = _left_of(claim)
    enough = Presence.LITERAL if reference.type == SYMBOL else Presence.IN_TEXT  # a definition takes code
    if left >= enough or claim.context_tense is Tense.PAST:
        return None
    former = _former(facts, reference.path, tuple(spellings))
    return LostName(claim, *former, left) if former else None


@remembered
def _was_set_apart(facts: Facts, word: str) -> bool:
    """Most words with a hyphen are English, in the code too. This spares an audit the reading of files."""
    return any(is_set_apart(facts.lost.lines_of(file), word) for file in facts.lost.files_with(word))


def _left_of(claim: Claim) -> Presence:
    """Where the note writes a call or a class, a string of that name is not what it means."""
    reference, name = claim.reference, claim.reference.path
    left = max(presence(claim.facts, phrase) for phrase in _spellings(reference, claim.facts))
    is_code = claim.document.text.startswith("(", reference.end) or (name[0].isupper() and not name.isupper())
    if left is Presence.LITERAL and reference.type == SYMBOL and is_code:
        return Presence.IN_USE if presence(claim.facts, name, Presence.IN_USE) > left else Presence.IN_TEXT
    return left


@remembered
def _former(facts: Facts, name: str, spellings: tuple[str, ...]) -> tuple[Role, str] | None:
    """What the name was, and the file that shows that best."""
    newest = {file.path: file.blob for one in spellings for file in reversed(facts.lost.files_with(one))}
    found: list[tuple[Role, str]] = []
    for path in sorted(newest, key=is_test_or_sample)[:_MOST_USERS]:
        if role := role_in(path, facts.history.blob_text(newest[path]) or "", name):
            found.append((role, path))
        if role in OWN_BY_ITSELF and (role is Role.VARIABLE or not name.isupper()):  # no role outranks it
            break
    return min(found, key=lambda one: (is_test_or_sample(one[1]), list(Role).index(one[0])), default=None)


def _is_a_path(reference: Reference, facts: Facts) -> bool:
    """Whether it leads to a file, or did. The check of paths speaks of that."""
    if reference.type != ADDRESS:
        return False
    tail = reference.path.removeprefix("./").strip("/")
    return bool(facts.files.ending_in(tail) or facts.history.once_ending_in(tail))


def _is_another_thing(claim: Claim) -> bool:
    """A skill, a place on someone's machine, or something that is given to a program of someone else's."""
    reference = claim.reference
    if reference.type == SKILL or is_local(reference.path):
        return True
    if reference.type != FLAG and not (reference.type == WORD and reference.style == COMMAND):
        return False
    above = claim.document.text[max(reference.start - 600, 0) : reference.start]
    before = above.replace("\\\n", " ").rpartition("\n")[2]  # a backslash carries a command on
    if before.endswith("/") and claim.files.ending_in(before.split()[-1].strip("/")):
        return True
    command = _LAUNCHER.sub("", re.split(r"[`|;&$]", before)[-1].lstrip()).split()
    is_handed_on = "--" in command or command[:2] == ["go", "run"]
    is_its_own = reference.type == FLAG or len(command) <= (2 if is_a_plain_word(reference) else 1)
    return bool(command) and basename(command[0]) in COMMON_PROGRAMS and is_its_own and not is_handed_on


def _is_more_than_mentioned(path: str, text: str, name: str) -> bool:
    return role_in(path, text, name) not in (None, Role.MENTION)


def _dead(lost: LostName) -> Verdict | None:
    claim, role, path, removal = lost.claim, lost.role, lost.path, lost.removal
    reference, name, new_name = claim.reference, claim.reference.path, lost.new_name
    others = (
        file.path for one in _spellings(reference, claim.facts) for file in claim.facts.lost.files_with(one)
    )
    paths = list(dict.fromkeys([path, *others]))[:_MOST_FILES]

    has_it = role_in if role is Role.MENTION else _is_more_than_mentioned

    def was_there(revision: Revision) -> bool:
        return any(claim.history.holds(revision, one, has_it, name) for one in paths)

    grounds = claim.grounds(was_there, lost.doubts())._replace(is_loose=lost.is_loose())
    if grounds.timing is not Timing.WHILE_TRUE:
        is_said = claim.is_asserted and is_in_the_present(claim.document, reference.start, reference.end)
        if not (_is_marked(reference) and is_said and role in OWN_BY_ITSELF):
            return None
        grounds = grounds._replace(doubts=(*grounds.doubts, "a name can be meant in another way"))
    is_a_symbol = reference.type == SYMBOL and role in (Role.DEFINITION, Role.FIELD, Role.USE)
    sets_them_apart = new_name and has_phrase(claim.document.line_at(reference.start), new_name)
    if sets_them_apart and grounds.tense is Tense.EXAMPLE:  # it tells of this very rename
        grounds = grounds._replace(tense=Tense.PAST)
    return claim.lost(
        "DEAD-SYMBOL" if is_a_symbol and not lost.is_derived else "DEAD-NAME",
        f"`{name}` {role.value}; it was in `{path}`",
        path,
        new_name,
        proof=removal.proof if removal else "",
        edit=None if sets_them_apart else claim.edit(new_name, is_certain=False),
        grounds=grounds,
        cause=f"`{name}` {f'was renamed to `{new_name}`' if new_name else role.value}",
    )


CHECK = Check(note=_judge, prepare=_prepare)
