"""DEAD-NAME for a package that has left every manifest, wherever a note still names it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memory_hooks.checks import Check
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.removal import Removal, removal_from
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import CODE, COMMAND, PROSE, SAMPLE, SHELLS
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense, Timing, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.patterns import Wording, lowered, regex
from memory_hooks.core.search import Phrase, phrase_places
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change
from memory_hooks.facts.languages import is_test_or_sample
from memory_hooks.facts.manifests import FORMATS, format_of, manifest, manifest_paths, package_manifests, read
from memory_hooks.facts.manifests.model import Manifest
from memory_hooks.facts.manifests.spelling import ALSO_ENGLISH, plain_name, product_name, spellings
from memory_hooks.facts.presence import Presence, presence
from memory_hooks.repo.diff import Delta
from memory_hooks.repo.log import Revision

_MOST_VERSIONS = 1000  # of all manifests together. Of more, an even sample is read
_DIGITS = regex(r"\d+")

# These see the name as `¤`, in lower case.
_IN_A_LONGER_NAME = Wording(r"(?:[/@$]|[\w.][.-])¤|¤(?:[-.]\w|[(=][^=])").search
_IS_RUN = Wording(
    r"(?:^|[$;|] |&& |\b(?:npx|bunx|uvx|pnpm|yarn|bun|run|exec|-m) (?:-\S+ )*"
    r"| (?:-m|-p|--package|--filter)[ =])¤(?:@\S+)?(?: (?![=:(])|$)"
).search
_IS_IMPORTED = Wording(r"""(?:\b(?:import|from|use|install|add) |require\()["']?¤""").search
_IS_USED = Wording(
    r"(?:\b(?:with|uses?|using|via|built on) |使用 ?|基于 ?)¤|¤ (?:librar|package|crate|gem)"
).search
_IS_LISTED = Wording(
    r"(?:^\W*|[|:,+(：、] ?| and )¤(?: v?\d| ?[>=~]=|\.?$| ?[,|(+、:)]| [-–—] | for | and )"
).search
_IS_THE_SUBJECT = Wording(r"(?:^\W*|\. )¤ (?:is|[a-z]+[^su]s) (?!are |and |in |of |for )").search
_OF_PACKAGES = Wording(r"stack|depend|librar|package|crate|framework|tech|built (?:on|with)|依赖|技术|框架")


class Package(NamedTuple):
    """A package that some version of a manifest had."""

    name: str
    path: str  # of a manifest that had it
    is_own: bool  # whether the manifest made the package, and did not depend on it


def _packages(found: Manifest | None) -> set[str]:
    return {*found.dependencies, found.name} - {""} if found else set()


def _declares(path: str, text: str, name: str) -> bool:
    return name in text and name in _packages(read(path, text))


def sought(change: Change, deltas: list[Delta]) -> Iterator[Phrase]:
    """Yield the spellings of each package that the change took out of a manifest."""
    for old in (delta.old for delta in deltas if delta.old and format_of(delta.old)):
        for name in _packages(manifest(change.old, old)) - _packages(manifest(change.new, old)):
            yield from map(Phrase, spellings(name))


@remembered
def _declared_today(facts: Facts) -> dict[str, str]:
    """Map the plain name of each package to the shallowest manifest that has it."""
    manifests = reversed(package_manifests(facts).items())
    pairs = ((name, path) for path, found in manifests for name in _packages(found))
    return {plain_name(form): path for name, path in pairs for form in (name, product_name(name))}


def _once_declared(facts: Facts) -> Iterator[Package]:
    """Yield the packages of the manifests' earlier versions. For a change, history starts at its base."""
    history = facts.history
    names = (name for row in FORMATS if row.has_packages for name in row.names.split())
    paths = [path for path, row in manifest_paths(facts).items() if row.has_packages]
    former = (path for name in names for path in history.once_ending_in(name))
    paths += (path for path in former if not facts.files.is_foreign(path))
    edits = {p: [e for e in history.events(p) if e.delta.old] for p in paths if not is_test_or_sample(p)}
    step = sum(map(len, edits.values())) // _MOST_VERSIONS + 1
    for path, events in edits.items():
        seen: set[str] = set()
        for text in map(history.before, events[::step]):
            lines = set(_DIGITS.sub("", text).split("\n"))  # most versions differ only in their numbers
            if not lines <= seen and (found := read(path, text)):
                seen |= lines
                yield from (Package(name, path, name == found.name) for name in sorted(_packages(found)))


@remembered
def _lost_by_spelling(facts: Facts) -> dict[str, list[Package]]:
    found: dict[str, list[Package]] = {}
    for lost in dict.fromkeys(_once_declared(facts)):
        if plain_name(lost.name) not in _declared_today(facts):
            for spelling in [lost.name.lower()] if lost.is_own else spellings(lost.name):
                found.setdefault(spelling, []).append(lost)
    return {name: lost for name, lost in found.items() if plain_name(name) not in _declared_today(facts)}


@remembered
def _said(facts: Facts) -> dict[str, list[str]]:
    return facts.notes.saying(spelling for spelling in _lost_by_spelling(facts) if len(spelling) > 2)


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    said = {spelling for note in notes for spelling in _said(facts).get(note.path, ())}
    facts.words.expect(product_name(lost.name) for one in said for lost in _lost_by_spelling(facts)[one])


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    if not note.is_markdown:
        return
    for start, end, *_ in note.markdown.code:
        name = note.text[start + 1 : end - 1]
        if name.islower() and name[-1].isalnum() and facts.is_in_focus(note, start):
            path = _declared_today(facts).get(plain_name(name))
            if path and name in facts.files.text(path):
                reference = Reference("name", start + 1, end - 1, name, name, style=CODE)
                yield Claim(facts, note, reference).valid(path, "Package is in a manifest")
    for reference in _mentions(note, _said(facts).get(note.path, [])):
        if facts.is_in_focus(note, reference.start):
            yield from filter(None, [_judge_mention(Claim(facts, note, reference))])


def _mentions(note: Document, said: list[str]) -> Iterator[Reference]:
    """Yield each place where one of the spellings stands. Of two that overlap, the longer counts."""
    text, markdown, reached = lowered(note.text) if said else "", note.markdown, note.markdown.body
    for start, _, spelling in sorted((at, -len(one), one) for one in said for at in phrase_places(text, one)):
        end = start + len(spelling)
        if start >= reached and not covering(markdown.comments, start):
            reached, span, block = end, covering(markdown.code, start), covering(markdown.blocks, start)
            if block:
                where = COMMAND if block.text in SHELLS else SAMPLE
            else:
                where = PROSE if not span else CODE if span[:2] == (start - 1, end + 1) else COMMAND
            yield Reference("name", start, end, note.text[start:end], spelling, style=where)


def _surroundings(claim: Claim) -> str:
    """Return the name's line, or in code its span, with `¤` in its place."""
    text, reference = claim.document.text, claim.reference
    before = text[max(reference.start - 80, 0) : reference.start].rpartition("\n")[2]
    after = text[reference.end : reference.end + 40].partition("\n")[0]
    if reference.style != PROSE:
        before, after = before.rpartition("`")[2], after.partition("`")[0]
    return f"{before}¤{after}".replace("*", "").strip()


def _count_signs(claim: Claim, lost: Package) -> int:
    """Count the signs that the words mean the package. One leaves a doubt, and two do not."""
    note, reference = claim.document, claim.reference
    start, written, spelling, where = reference.start, reference.text, reference.path, reference.style
    around = _surroundings(claim)
    is_in_a_stack = _OF_PACKAGES.search(" ".join([note.line_at(start)[:1000], *records.labels(note, start)]))
    is_a_path = "¤/" in around and "/" not in spelling
    if _IN_A_LONGER_NAME(around) or is_a_path or (spelling in ALSO_ENGLISH and not is_in_a_stack):
        return 0
    if where != PROSE:
        if " " in spelling or written not in (spelling, lost.name, product_name(lost.name)):
            return 0
        is_marked = where == CODE or around.startswith("¤/") or (where == COMMAND and _IS_RUN(around))
        return 2 if is_marked else int(_IS_IMPORTED(around))
    is_compound = " " not in spelling and not spelling.isalpha()
    if lost.is_own:  # the product may keep a name that its package has lost
        return int(is_compound)
    is_listed = _IS_LISTED(around) and not covering(note.markdown.heads, start)
    is_in_a_sentence = around.partition("¤")[0][-3:].strip().islower() and around[0] != "#"
    # A word in capitals alone is a format or a standard, such as CORS, which outlives any package.
    is_capitalised = all(not word.islower() for word in written.split()) and not written.isupper()
    is_telling = is_listed or is_in_a_sentence or is_in_a_stack or _IS_THE_SUBJECT(around)
    is_a_name = is_compound or (is_capitalised and is_telling)
    if not is_a_name and (" " in spelling or spelling in ALSO_ENGLISH or written.isupper()):
        return 0
    is_placed = _IS_USED(around) or (is_listed and (is_in_a_stack or (is_a_name and " " not in spelling)))
    return is_a_name + is_placed + (is_in_a_stack and is_placed)


def _lives_on(claim: Claim, lost: Package) -> bool:
    """Tell whether the code, a folder or a manifest that cannot be read may still provide it."""
    facts, product = claim.facts, product_name(lost.name)
    unread = (path for path, found in package_manifests(facts).items() if found is None)
    if any(path == lost.path or product in facts.files.text(path) for path in unread):
        return True
    if claim.reference.style == PROSE and any(plain_name(product) in name for name in _declared_today(facts)):
        return True  # the product is reached through another package, as Redis is through `ioredis`
    if claim.files.ending_in(product):
        return True
    names = {product, claim.reference.text} if claim.reference.style == CODE else {product}
    return any(presence(facts, name) >= Presence.LITERAL for name in names)


def _judge_mention(claim: Claim) -> Verdict | None:
    reference, candidates = claim.reference, _lost_by_spelling(claim.facts)[claim.reference.path][:10]
    signs = _count_signs(claim, candidates[0])
    # What a skill writes outside code spans is mostly about other programs.
    if not signs or claim.tense is Tense.PAST or (claim.is_in_a_task and reference.style != CODE):
        return None
    if _lives_on(claim, candidates[0]):
        return None

    def held(revision: Revision) -> Package | None:
        holding = (one for one in candidates if claim.history.holds(revision, one.path, _declares, one.name))
        return next(holding, None)

    grounds = claim.grounds(held, doubt_if(signs < 2, "the words may not mean the package"))
    if grounds.timing is Timing.AFTERWARDS:
        if signs < 2 or reference.style == PROSE or not claim.is_asserted:
            return None
        grounds = grounds._replace(doubts=(*grounds.doubts, "it may be installed by other means"))
    name, path, _ = next(filter(None, map(held, claim.moments)), candidates[0])
    removal = removal_from(claim.facts, path, name, _declares)
    proof, new_name, _ = removal or Removal("")
    message = f"`{reference.text}` is no longer in `{path}`"
    return claim.lost("DEAD-NAME", message, path, new_name, proof=proof, grounds=grounds)


CHECK = Check(note=_judge, prepare=_prepare)
