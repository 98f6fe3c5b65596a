"""DEAD-LINK for memories referred to by name: `[link:TYPE](id)`, `mem:name` and `[[wikilink]]`."""

from memory_hooks.agents.layouts import NoteInfo
from memory_hooks.checks.claim import Claim
from memory_hooks.claims.dates import front_matter
from memory_hooks.claims.document import Document
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense
from memory_hooks.core.paths import basename, composed, dirname, join, under
from memory_hooks.core.patterns import regex

_SERENA = ".serena/memories"
_EXISTS = "Memory exists"
_SERENAS_OWN_GUIDE = "memory_maintenance.md"  # which it writes into every project
_A_MEM_NAME = regex(r"[\w/-]+")
# A stand-in, an amount such as `mem:512mb`, or the start of a pattern.
_NO_NAME = regex(r"(?i)names?|memory(?:[-_]name)?|foo|bar|x|topic|\d+..|.*[-_/]")


def judge_link(claim: Claim, code: str = "DEAD-LINK") -> Verdict:
    name = composed(claim.reference.path.partition("#")[0])
    if found := claim.notes.find(name, claim.document):
        return claim.valid(found, _EXISTS)
    places = claim.notes.places_of(name, claim.document) or [name]
    return _lost(claim, code, places, claim.notes.folder_of(claim.document.path))


def _lost(claim: Claim, code: str, places: list[str], folder: str) -> Verdict:
    """Judges a memory that is in none of its possible places. Its name is its path under `folder`."""
    if why := claim.files.unverifiable_reason(places[0]):
        return claim.unverified(why, places[0])
    for path in places:
        if removal := claim.history.removal(path):
            return claim.gone(code, path, removal, claim.edit(_new_name(claim, removal.now or "", folder)))
    return claim.missing(code, places[0], f"no memory is named `{claim.reference.text}`")


def _new_name(claim: Claim, path: str, folder: str) -> str | None:
    """Names a memory that has moved to `path`, if this kind of reference can still reach it."""
    written = claim.reference.text
    name = path.removeprefix(folder + "/").removesuffix("" if written.endswith(".md") else ".md")
    fits = claim.reference.kind != "mem" or _A_MEM_NAME.fullmatch(name)
    return name if path.endswith(".md") and under(path, folder) and fits and "#" not in written else None


def judge_mem(claim: Claim) -> Verdict | None:
    name, info = composed(claim.reference.path), claim.notes.info(claim.document.path) or NoteInfo()
    if name.startswith("global/"):
        return claim.unverified("Outside the root")
    folder = info.folder if info.agent == "Serena" or claim.files.find(_SERENA) is None else _SERENA
    path = join(_SERENA if claim.document.path.startswith(_SERENA + "/") else folder, name) or name
    # A dot ends the name, so `mem:v1.2` may be all that is seen of a longer one.
    dotted = claim.document.text[claim.reference.end :][:80].split(maxsplit=1)
    rest = dotted[0].partition("`")[0].rstrip(".,;:)") if dotted and dotted[0].startswith(".") else ""
    for place in (path + ".md", path + rest + ".md", path):
        if (found := claim.files.find(place)) is not None:
            return claim.valid(found, _EXISTS)
    if _NO_NAME.fullmatch(name):
        return None
    is_an_example = claim.tense in (Tense.TO_DO, Tense.EXAMPLE) or claim.document.name == _SERENAS_OWN_GUIDE
    if not claim.history.removal(path + ".md") and (is_an_example or claim.files.find(_SERENA) is None):
        return None
    return _lost(claim, "DEAD-LINK", [path + ".md"], path.removesuffix("/" + name))


def judge_wikilink(claim: Claim) -> Verdict | None:
    """A wikilink may point at a note that is still to be written, so it is dead only with proof."""
    name, document = composed(claim.reference.path), claim.document
    file = name if name.endswith(".md") else name + ".md"
    beside = join(document.folder, file) or file
    namesakes = claim.files.ending_in(file) or claim.files.ending_in(name)
    if found := claim.files.find(beside) or next(iter(namesakes), None) or _titled(claim, name):
        return claim.valid(found, _EXISTS)
    former = () if claim.is_in_a_task else claim.history.once_ending_in(file)
    for path in (beside, *former, *_once_titled(claim, name)):
        if not claim.files.unverifiable_reason(path) and (removal := claim.history.removal(path)):
            now = basename(removal.now or "")
            is_clear = now.endswith(".md") and len(claim.files.ending_in(now)) == 1
            return claim.gone("DEAD-LINK", path, removal, claim.edit(now[:-3] if is_clear else None))
    return claim.unverified("No such note yet")


def _titled(claim: Claim, name: str) -> str | None:
    return next(reversed(claim.notes.by_title.get(name.lower(), [])), None)


def _once_titled(claim: Claim, name: str) -> list[str]:
    if not claim.document.derive(front_matter).get("name") and claim.document.name != "MEMORY.md":
        return []
    history, folder = claim.history, claim.document.folder
    changes = (delta for event in history.events(folder) for delta in history.changes(event.revision.id))
    removed = ((d.old or "", d.old_blob) for d in changes if d.old != d.new)
    beside = ((path, blob) for path, blob in removed if dirname(path) == folder and path.endswith(".md"))
    notes = (Document(path, (history.blob_text(blob) or "").encode()) for path, blob in beside)
    titled = (note.path for note in notes if front_matter(note).get("name") == name)
    return [path for path in titled if claim.files.find(path) is None]
