"""DEAD-PATH: paths with no markup.

Most missing paths are harmless. A mention goes down a list of evidence, and the first that speaks decides.
"""

from collections.abc import Callable
from functools import partial

from memory_hooks.agents.places import FILES
from memory_hooks.checks.citations import inside
from memory_hooks.checks.citations.mention import (
    ITS_FOLDER,
    ITS_NEIGHBOURS,
    ONLY_ONE,
    SEVERAL,
    WHOLE_PATH,
    Meaning,
    Mention,
)
from memory_hooks.checks.citations.missing import PRODUCT, is_missing_from_its_folder
from memory_hooks.checks.citations.rewriting import rewritten
from memory_hooks.checks.claim import Claim
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.record_words import MAY_BE_PAST
from memory_hooks.claims.records import (
    is_an_output,
    is_entry,
    is_generic,
    is_in_a_known_language,
    names_a_branch,
    sentence,
    shows_a_convention,
)
from memory_hooks.claims.unmarked import (
    PACKAGE_MEMBER,
    PATTERN,
    PROSE,
    SAMPLE,
    TREE,
    is_data_file,
    starts_a_command,
)
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing, doubt_if
from memory_hooks.core.paths import NOTES, basename, dirname, has_tail, nearest_to, under
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.core.search import phrase_places
from memory_hooks.facts.history import PathRemoval
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample
from memory_hooks.facts.presence import Presence, presence

_LOCAL = regex(r"~/|/(?:private|home|Users|root|etc|opt|var|usr|tmp|mnt|srv|Volumes|Applications|Library)/")
_WITH_OPTIONS = regex(r" (?:[^\s#`]+ ){0,3}--?[a-z]")
_WRITES_TO = regex(r"(?:\S +>|\| *tee|\bcp(?: -\w+)* [^\s-]\S*) +\Z")
_BUILT = regex(r"(?:^|/)_*gen(?:erated)?_*$")
_SAMPLES = vocabulary("testdata fixtures __fixtures__ examples example samples templates golden")
_WORKING_FOLDERS = vocabulary(".kiro/specs openspec/changes")  # where other tools keep what is under way
_PLACEHOLDERS = vocabulary(".gitkeep .keep .gitignore README")
_NOT_OURS = "Not a path of this repository"


def is_local(path: str) -> bool:
    return bool(_LOCAL.match(path))


def judge_local(claim: Claim, path: str) -> Verdict | None:
    """A path on someone's machine. With `--local-paths` it is looked for, and never opened."""
    if not is_local(path):
        return None
    if not claim.facts.config.local_paths:
        return claim.unverified("Outside the root")
    if claim.files.is_on_this_machine(path):
        return claim.valid(None)
    message, grounds = f"`{path}` does not exist on this machine", Grounds(Timing.NEVER_TRUE, claim.tense)
    return claim.missing("MISSING-PATH", path, message, suggestion="correct it or remove it", grounds=grounds)


def judge(claim: Claim) -> Verdict | None:
    written = claim.reference.path
    if written.startswith(("/", "~")):
        return _from_the_root(claim) or judge_local(claim, written)
    mention = Mention(claim)
    if not mention.tail or _is_only_words(mention):
        return None
    return next(filter(None, (evidence(mention) for evidence in _EVIDENCE)), None)


def _from_the_root(claim: Claim) -> Verdict | None:
    """`/docs/setup.md` is a file of this repository if that has it, or had it. Any other may be a route."""
    reference, path = claim.reference, claim.reference.path[1:]
    if not reference.text.startswith("/") or "." not in basename(path):
        return None
    if found := claim.files.find(path):
        return claim.valid(found)
    if "/" not in path or is_local(reference.path) or path not in claim.history.once_ending_in(path):
        return None
    inner = reference._replace(start=reference.start + 1, text=reference.text[1:], path=path, parent="")
    return judge(Claim(claim.facts, claim.document, inner))


def _is_only_words(mention: Mention) -> bool:
    """Whether it is a word with a dot in it, such as "Node.js" or "Mr.Smith"."""
    if mention.claim.reference.style != PROSE or not mention.is_bare or mention.here or mention.elsewhere:
        return False
    return bool(PRODUCT.fullmatch(mention.tail)) or not (mention.is_file or mention.written.endswith("/"))


def _is_there(mention: Mention) -> Verdict | None:
    """A bare name could also be a namesake of the file that was meant."""
    if mention.here and _is_a_folder_run_as_a_program(mention):
        message = f"`{mention.written}` is a folder, not a program"
        return mention.claim.missing(
            "MISSING-PATH", mention.here, message, grounds=mention.claim.never_true()
        )
    task = mention.claim.notes.task_of(mention.claim.document.path)
    is_the_skills_own = task and under(mention.here or "", task)
    if mention.here is not None and (is_the_skills_own or not (mention.is_bare and mention.gone)):
        return inside.judge_tail(mention.claim, mention.here)
    return None


def _is_a_folder_run_as_a_program(mention: Mention) -> bool:
    claim = mention.claim
    if (
        not mention.written.startswith("./")
        or mention.written.endswith("/")
        or not claim.files.is_folder(mention.here or "")
    ):
        return False
    has_options = _WITH_OPTIONS.match(claim.document.text, claim.reference.end)
    return bool(has_options) and starts_a_command(claim.document, claim.reference)


def _meant_what_is_gone(mention: Mention) -> Verdict | None:
    claim = mention.claim
    if not mention.gone or claim.tense is Tense.PAST or mention.meaning is None:
        return None
    meaning, path = mention.meaning, mention.meaning.path
    if claim.files.find(path) is not None:
        return inside.judge_tail(claim, path) if meaning.evidence != SEVERAL else claim.valid(path)
    removal = claim.history.removal(path)
    if removal is None or (mention.here and mention.written.endswith("/") and not removal.member):
        return None
    if heir := _heir_of_the_same_name(mention, meaning, removal):
        return inside.judge_tail(claim, heir)
    if _means_another_file(mention, meaning):
        return None if mention.elsewhere else claim.unverified("Not one file of this repository", path)
    return _dead(mention, meaning, removal)


def _heir_of_the_same_name(mention: Mention, meaning: Meaning, removal: PathRemoval) -> str | None:
    """A name that never said where its file is still holds when the file moves."""
    is_in_its_place = removal.now and (removal.now in mention.places or mention.is_placed(removal.now))
    if meaning.evidence in (ITS_FOLDER, WHOLE_PATH) and not is_in_its_place:
        return None
    if removal.now:
        return removal.now if has_tail(removal.now, mention.tail) else None
    if meaning.evidence == SEVERAL:
        return next(iter(mention.elsewhere), None)
    namesakes = () if removal.successor.endswith("/") else mention.elsewhere[:10]  # it lives on as a package
    return next(filter(partial(mention.history.is_remade, meaning.path), namesakes), None)


def _means_another_file(mention: Mention, meaning: Meaning) -> bool:
    """A short name may be a branch, a kind of file, one kept elsewhere, or one that the product makes."""
    claim, name = mention.claim, mention.tail
    if not mention.is_file and name.count("/") < 2 and names_a_branch(claim.document, claim.reference):
        return True
    if claim.reference.style == PATTERN and claim.document.text.endswith("@", 0, claim.reference.start):
        return True  # an alias for imports
    if mention.tail in FILES and claim.document.line_at(claim.reference.start) == f"# {name}":
        return True  # the note's own title, which a link or a copy has kept
    if mention.tail in FILES and claim.may_fit_by_chance:
        return True  # a skill from elsewhere speaks of any project's instructions
    if mention.is_bare and mention.today and is_generic(claim.document, claim.reference):
        return True
    if meaning.evidence == ITS_FOLDER or (meaning.evidence == WHOLE_PATH and not mention.is_bare):
        return False
    if mention.is_bare and claim.reference.style != TREE and _is_in_a_generic_list(mention, meaning):
        return True
    if claim.files.unverifiable_reason(name) or (mention.is_bare and _is_under_a_foreign_folder(mention)):
        return True
    if meaning.evidence >= ONLY_ONE and _is_one_word_of_a_folder(mention):
        return True
    if meaning.evidence >= ITS_NEIGHBOURS and _is_a_kind_of_document(mention):
        return True
    if mention.is_bare and (
        is_generic(claim.document, claim.reference) or _is_made_by_the_code(mention, meaning)
    ):
        return True
    in_a_sample = not _SAMPLES.isdisjoint(meaning.path.removesuffix(name).split("/"))
    return (
        in_a_sample
        and meaning.evidence >= ONLY_ONE
        and not meaning.path.startswith(claim.document.folder + "/")
    )


def _is_in_a_generic_list(mention: Mention, meaning: Meaning) -> bool:
    """Most of the list was never here, as of a list of lock files, or it always fitted another folder."""
    files, names = mention.files, [other.path.rstrip("/") for other in mention.neighbours]
    strange = [name for name in names if not (files.ending_in(name) or mention.history.once_ending_in(name))]
    if len(strange) > 1 and 2 * len(strange) > len(names):
        return True
    namesakes = mention.elsewhere if meaning.evidence == ITS_NEIGHBOURS else []
    old = (path for path in namesakes if mention.history.existed(mention.claim.moments[0], path))
    return any(3 * mention.support(path, files.find) >= 2 * len(names) for path in old)


def _is_a_kind_of_document(mention: Mention) -> bool:
    """Many folders have a `design.md`, so the bare name means none of them."""
    is_bare_note = mention.is_bare and mention.tail.endswith(NOTES) and mention.claim.reference.style != TREE
    return is_bare_note and len(mention.elsewhere) > 2


def _is_under_a_foreign_folder(mention: Mention) -> bool:
    folder, files = mention.leading_folder, mention.files
    return bool(folder) and not (files.ending_in(folder) or mention.history.once_ending_in(folder))


def _is_one_word_of_a_folder(mention: Mention) -> bool:
    """`release/<N>` is as likely a branch, and "input/output" two words."""
    style = mention.claim.reference.style
    if style == PATTERN:
        return mention.is_bare
    return style == PROSE and not mention.is_file and not mention.written.endswith("/")


def _is_made_by_the_code(mention: Mention, meaning: Meaning) -> bool:
    """A data file that the code names may be written as it runs, unless git saw that very file move."""
    claim, name, removal = mention.claim, mention.tail, mention.history.removal(meaning.path)
    if meaning.evidence == WHOLE_PATH and removal and removal.now:
        return False
    having = claim.facts.words.files_containing(name) if is_data_file(name) else ()
    code = (claim.files.text(p) for p in having if p.endswith(SOURCE_SUFFIXES) and not is_test_or_sample(p))
    return any(f'"{name}"' in text or f"'{name}'" in text for text in code)


def _dead(mention: Mention, meaning: Meaning, removal: PathRemoval) -> Verdict:
    claim, path = mention.claim, meaning.path
    if why := claim.files.unverifiable_reason(path) or (
        removal.member and claim.files.unverifiable_reason(removal.member)
    ):
        return claim.unverified(why, path)
    if not removal.now and _is_made_by_the_note(claim.document, path):
        return claim.unverified("A command in the note makes it", path)
    grounds = claim.grounds(lambda revision: claim.history.existed(revision, path))
    grounds = grounds._replace(doubts=grounds.doubts or _doubts(mention, meaning, removal, grounds.timing))
    grounds = grounds._replace(is_loose=_is_a_place_for_new_files(claim, removal))
    edit = (
        None
        if grounds.doubts or meaning.evidence == SEVERAL
        else claim.edit(rewritten(mention, path, removal))
    )
    is_petty = grounds.timing is Timing.AFTERWARDS and _is_called_past(claim)
    if _is_still_found(mention, meaning, removal):
        doubts = (*grounds.doubts, "the name alone still leads to a file")
        grounds = grounds._replace(doubts=doubts, is_loose=not mention.written.endswith("/"))
        is_petty |= (
            removal.now in mention.elsewhere and grounds.timing is Timing.WHILE_TRUE and not claim.is_plain
        )
    if is_petty and grounds.tense is Tense.CURRENT:
        grounds, edit = grounds._replace(is_advice=True), edit and edit._replace(is_certain=False)
    return claim.gone("DEAD-PATH", path, removal, edit, grounds=grounds)


def _doubts(mention: Mention, meaning: Meaning, removal: PathRemoval, timing: Timing) -> tuple[str, ...]:
    """The first reason to think that a path which is gone may do no harm. The last takes a search."""
    claim, path, is_short = mention.claim, meaning.path, meaning.evidence > WHOLE_PATH
    return (
        doubt_if(_may_be_a_sample(mention, meaning, timing), "it may be a sample, or a namesake")
        or doubt_if(is_short and _is_under_a_foreign_folder(mention), "it may lie outside this repository")
        or doubt_if(_is_written_on_demand(claim, path, removal), "the note may say that it is written there")
        or doubt_if(_has_a_twin_beside_the_note(mention, path), "a note of that name is beside this one")
        or doubt_if(_is_a_place_for_new_files(claim, removal), "it says where new files go")
        or doubt_if(removal.member and _BUILT.search(path), "a build may make that folder again")
        or doubt_if(_may_only_be_empty(claim, path, removal), "the folder may only be empty")
    )


def _is_called_past(claim: Claim) -> bool:
    """Whoever wrote "the legacy `a.sh`" after it had gone knew that it had."""
    before, _ = sentence(claim.document, claim.reference.start, claim.reference.end)
    return not claim.is_plain and MAY_BE_PAST.search(" ".join(before.split()[-2:]))


def _is_written_on_demand(claim: Claim, path: str, removal: PathRemoval) -> bool:
    """An output need not exist beforehand. Code that is written to a place has to know where that is."""
    is_deleted_data = not removal.now and not (removal.member or path).endswith(SOURCE_SUFFIXES)
    note, text = claim.document, claim.reference.text
    if is_deleted_data and not removal.member and claim.is_in_a_task and not is_in_a_known_language(note):
        return True  # most tasks write something, and nobody can tell what this one does with the file
    places = phrase_places(note.text, text) if is_deleted_data else ()
    return any(is_an_output(note, at, at + len(text)) for at in places)


def _is_a_place_for_new_files(claim: Claim, removal: PathRemoval) -> bool:
    """`specs/<name>.md` holds while there is no such file, unless the others have moved away."""
    return not removal.now and claim.document.text.startswith(("<", "{"), claim.reference.end)


def _is_made_by_the_note(note: Document, path: str) -> bool:
    """Whether a command in one of its code blocks writes the file, as an installer's does."""
    starts = (at for at in phrase_places(note.text, path) if covering(note.markdown.blocks, at))
    return any(_WRITES_TO.search(note.text, max(at - 200, 0), at) for at in starts)


def _has_a_twin_beside_the_note(mention: Mention, path: str) -> bool:
    """Rules are copied from one agent's folder to another's, and keep their names for each other."""
    folder, stem = mention.claim.document.folder, mention.tail.partition(".")[0]
    if not (mention.is_bare and path.endswith(NOTES)) or dirname(path) == folder:
        return False
    return any(
        name.partition(".")[0] == stem and name.endswith(NOTES) for name in mention.files.children(folder)
    )


def _may_be_a_sample(mention: Mention, meaning: Meaning, timing: Timing) -> bool:
    """Whether it may be made up, and share its name with what is gone by chance."""
    claim, style = mention.claim, mention.claim.reference.style
    is_short = meaning.evidence >= ONLY_ONE
    is_loose = mention.is_bare and meaning.evidence >= ITS_NEIGHBOURS
    if claim.is_in_a_task and (style in (PATTERN, SAMPLE) or is_loose):
        return True  # many skills are copied in
    if mention.is_bare and style != TREE and shows_a_convention(claim.document, claim.reference.start):
        return True
    if mention.tail in FILES and not claim.is_about_this_code:
        return True  # a workspace's template names files that come and go
    if style == SAMPLE:
        return is_short or timing is not Timing.WHILE_TRUE
    return mention.is_bare and timing is not Timing.WHILE_TRUE


def _may_only_be_empty(claim: Claim, path: str, removal: PathRemoval) -> bool:
    """git keeps no empty folder. One that had only a placeholder, or that the code names, will fill again."""
    last = claim.history.parents(removal.revision)[:1] if removal.member else []
    held = [name for revision in last for name in claim.history.files_under(revision, path)]
    if not held or any(name.endswith(SOURCE_SUFFIXES) for name in held):
        return False
    if path in _WORKING_FOLDERS or (len(held) == 1 and held[0] in _PLACEHOLDERS):
        return True
    is_distinct = "/" in path or path.startswith(".")
    return is_distinct and presence(claim.facts, path) >= Presence.IN_TEXT


def _is_still_found(mention: Mention, meaning: Meaning, removal: PathRemoval) -> bool:
    """The name alone still leads a reader to something, so it is no reason to stop a commit."""
    claim = mention.claim
    if not (mention.is_bare and mention.elsewhere) or claim.reference.style == TREE:
        return False
    if meaning.evidence == WHOLE_PATH:
        return not (removal.now and mention.written.endswith("/"))
    is_still_inside = removal.now in mention.elsewhere and under(removal.now or "", dirname(meaning.path))
    is_listed = is_entry(claim.document, claim.reference.start) and not _is_in_a_heading(claim)
    return is_still_inside and not is_listed


def _is_in_a_heading(claim: Claim) -> bool:
    return bool(covering(claim.document.markdown.headings, claim.reference.start))


def _is_found_by_its_end(mention: Mention) -> Verdict | None:
    claim, found = mention.claim, [mention.here] if mention.here else mention.elsewhere
    if len(found) > 1:
        return claim.valid(nearest_to(claim.document.path, found)[0])
    return inside.judge_tail(claim, found[0]) if found else None


def _was_gone_already(mention: Mention) -> Verdict | None:
    """A whole path of some length that this repository once had is no coincidence."""
    claim, parts = mention.claim, mention.tail.count("/") + 1
    path = next((path for path in mention.places if path in mention.gone), None)
    if mention.gone and claim.tense is Tense.PAST:
        return claim.historical(path or mention.gone[0])
    if path is None or claim.reference.style in (SAMPLE, PATTERN) or claim.tense is not Tense.CURRENT:
        return None
    is_specific = parts > 2 or (
        not _is_one_word_of_a_folder(mention) if parts == 2 else _is_a_rare_name(mention)
    )
    removal = claim.history.removal(path) if is_specific else None
    return removal and _dead(mention, Meaning(path, WHOLE_PATH), removal)


def _is_a_rare_name(mention: Mention) -> bool:
    """Whether just one note or source file ever had this name, and the line points at it."""
    claim, name = mention.claim, mention.tail
    is_rare = (
        len(mention.gone) == 1 and not set(name).isdisjoint("_-") and name.endswith((".md", *SOURCE_SUFFIXES))
    )
    return (
        is_rare
        and claim.is_asserted
        and claim.is_plain
        and not _means_another_file(mention, Meaning(name, ONLY_ONE))
    )


def _names_a_package(mention: Mention) -> Verdict | None:
    """`dir/package.Symbol`, or a path with a blank in brackets, says at least that a folder is there."""
    claim, reference = mention.claim, mention.claim.reference
    member = None if mention.is_file else PACKAGE_MEMBER.fullmatch(reference.path)
    folder = member[1] if member else reference.path.partition("/[")[0] + "/"
    if reference.style == TREE or not reference.text.startswith(folder) or folder == reference.path + "/":
        return None
    part = reference._replace(
        end=reference.start + len(folder), text=folder, path=folder, tail="", style=PATTERN
    )
    verdict = judge(Claim(claim.facts, claim.document, part))
    if verdict is None or not member:
        return verdict
    if verdict.finding:
        return inside.with_member(claim, verdict, member[2])
    return inside.judge_member(claim, verdict.resolved or "", member[2])


def _is_not_ours(mention: Mention) -> Verdict | None:
    claim = mention.claim
    if not ((mention.is_file and not mention.is_bare) or mention.written.endswith("/")):
        # It is a file name alone, or two words with a slash between them.
        is_unknown = mention.is_file and claim.history.is_cut_short and claim.reference.style != PROSE
        return claim.not_found(_NOT_OURS) if is_unknown else None
    place = next(iter(mention.places), None)
    if claim.tense is Tense.PAST:
        return claim.historical(place)
    return claim.not_found(_NOT_OURS, place) if place else claim.unverified("Outside the root")


_EVIDENCE: tuple[Callable[[Mention], Verdict | None], ...] = (
    _is_there,
    _meant_what_is_gone,
    _is_found_by_its_end,
    _was_gone_already,
    _names_a_package,
    is_missing_from_its_folder,
    _is_not_ours,
)
