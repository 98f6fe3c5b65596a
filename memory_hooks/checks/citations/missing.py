"""MISSING-PATH: an unmarked path that git never saw, in a place where it looks as if it should be."""

from memory_hooks.agents.layouts import NoteInfo
from memory_hooks.checks.citations.mention import Mention
from memory_hooks.checks.claim import Claim
from memory_hooks.claims.records import is_an_output, is_entry, is_in_a_known_language, sentence
from memory_hooks.claims.unmarked import CODE, COMMAND, PATTERN, PROSE, SAMPLE, TREE
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense, doubt_if
from memory_hooks.core.paths import NOTES, ancestors, basename, dirname, has_tail, under
from memory_hooks.core.patterns import Wording, regex, words
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample

PRODUCT = regex(r"[A-Z][A-Za-z0-9]*\.js")
_MADE_UP = regex(
    r"/(?:Foo|Bar|Example|Sample|(?:My|Your)[A-Z]|new[A-Z])|[a-z]Name[./]|\.local\."
    r"|^\.\w+/settings\.json$|[_-][12]\.md$|/(?:some|new|my|your|foo|path)[_-]|/example/|abc123|YYYY|NNN|XXX|[/_-](?:feature|file|name|xxx)\.\w+$"
)
_PAST = Wording(words("was|were|had|did|once|used to", "曾"))
_ABSENT = Wording(words(r"absent|missing|never existed|(?:does not|doesn't) exist", "不存在"))


def is_missing_from_its_folder(mention: Mention) -> Verdict | None:
    claim = mention.claim
    folders = [path for path in mention.places if not mention.is_bare and _is_folder(mention, dirname(path))]
    path = folders[0] if folders else _deep_path(mention) or _among_its_neighbours(mention)
    if path is None:
        return None
    if why := next(filter(None, map(claim.files.unverifiable_reason, folders or [path])), ""):
        return claim.unverified(why, path)
    if not mention.is_file and (near := claim.files.near_name(path)) and near.rpartition(".")[0] == path:
        return claim.valid(near)
    if claim.tense is Tense.PAST:
        return claim.historical(path)
    if not _looks_like_one(mention, path):
        return None
    remark = "; this clone is shallow, so git cannot tell if it once did" * claim.history.is_cut_short
    grounds = claim.never_true(_doubts(mention, is_in_a_folder=bool(folders)))
    return claim.missing(
        "MISSING-PATH", path, f"`{claim.reference.text}` does not exist{remark}", grounds=grounds
    )


def _doubts(mention: Mention, is_in_a_folder: bool) -> tuple[str, ...]:
    """The first reason to think that the note does not say that the path is there."""
    claim, note, reference = mention.claim, mention.claim.document, mention.claim.reference
    rest = note.text[reference.end : reference.end + 200].partition("\n")[0]
    is_made_up = _MADE_UP.search(reference.path) or PRODUCT.fullmatch(reference.path)
    is_a_named_folder = reference.path.endswith("/") and not is_entry(note, reference.start)
    is_an_argument = note.text.endswith("=", 0, reference.start)
    return (
        doubt_if(is_made_up or reference.style in (SAMPLE, PATTERN), "it looks like a sample")
        or doubt_if(
            is_an_argument or is_an_output(note, reference.start, reference.end), "it may be an output"
        )
        or doubt_if(_is_a_made_up_argument(mention), "it may only show what to pass")
        or doubt_if(is_a_named_folder, "git keeps no empty folder")
        or doubt_if(_ABSENT.search(rest), "the line says that something is absent")
        or doubt_if(_is_of_another_project(mention, is_in_a_folder), "it may be another project's")
        or doubt_if(not _reads_as_present(claim), "the words do not plainly say that it is there")
    )


def _is_a_made_up_argument(mention: Mention) -> bool:
    """A command's script has to exist. Its other arguments are mostly samples."""
    claim, name = mention.claim, mention.tail
    follows_a_word = claim.document.text.endswith(" ", 0, claim.reference.start)
    is_in_code = claim.reference.style in (COMMAND, CODE) and follows_a_word
    is_an_argument = is_in_code and not is_entry(claim.document, claim.reference.start)
    is_a_script = name.endswith(SOURCE_SUFFIXES) and not (mention.is_bare or is_test_or_sample(name))
    return is_an_argument and not is_a_script


def _is_of_another_project(mention: Mention, is_in_a_folder: bool) -> bool:
    """An assistant's workspace tells of many projects. So may several strange paths in a row."""
    claim, files = mention.claim, mention.files
    if not claim.is_about_this_code and (claim.notes.info(claim.document.path) or NoteInfo()).is_secondary:
        return True
    line = claim.document.line_at(claim.reference.start)
    beside = [
        other.path for other in mention.neighbours if other.text in line or mention.tail.endswith(NOTES)
    ]
    return (
        not is_in_a_folder and len(beside) > 1 and not any(files.ending_in(dirname(path)) for path in beside)
    )


def _reads_as_present(claim: Claim) -> bool:
    """Where the words cannot be read, only an entry of a list or a table does."""
    note, reference = claim.document, claim.reference
    if reference.style in (TREE, COMMAND) or is_entry(note, reference.start):
        return True
    if reference.path.endswith("/") and reference.style == PROSE:
        return False
    before, _ = sentence(note, reference.start, reference.end)
    return is_in_a_known_language(note) and not _PAST.search(before)


def _is_folder(mention: Mention, path: str) -> bool:
    """The first name in "go.mod/go.sum" is none, and the root does not count."""
    found = mention.files.find(path)
    return bool(found and (mention.files.is_folder(found) or mention.files.is_submodule(found)))


def _deep_path(mention: Mention) -> str | None:
    """A source file or a document under one of our folders, by way of a folder that is not there."""
    if not mention.tail.endswith((*SOURCE_SUFFIXES, *NOTES)) or mention.claim.reference.style == TREE:
        return None
    for path, base in mention.places.items():
        if any(
            folder != base and under(folder, base) and _is_folder(mention, folder)
            for folder in ancestors(path)
        ):
            return path
    return None


def _among_its_neighbours(mention: Mention) -> str | None:
    """A short name in a list or a tree, most of whose other names are in one folder."""
    files = mention.files
    if len(mention.neighbours) < 2 or not (mention.is_bare or mention.claim.reference.style == TREE):
        return None
    if not (
        mention.folders or mention.claim.reference.style == TREE or mention.tail.endswith(SOURCE_SUFFIXES)
    ):
        return None
    beside = [
        other.path.rstrip("/")
        for other in mention.neighbours
        if other.parent == mention.claim.reference.parent
    ]
    suffix = "." + mention.tail.rpartition(".")[2]
    is_alike = mention.tail[0].isalnum() and (
        not mention.is_file or any(name.endswith(suffix) for name in beside)
    )
    is_listed = mention.claim.reference.style == TREE or is_entry(
        mention.claim.document, mention.claim.reference.start
    )
    if not is_alike or not (is_listed or (mention.leading_folder and mention.tail.endswith(SOURCE_SUFFIXES))):
        return None
    folders = {dirname(path) for name in beside[:4] for path in files.ending_in(name)[:10]}
    paths = (f"{folder}/{basename(mention.tail)}" for folder in sorted(folders) if folder)
    fitting = (
        path for path in paths if has_tail(path, mention.tail) and mention.support(path, files.find) >= 2
    )
    return next((path for path in fitting if mention.is_supported(path, files.find)), None)


def _looks_like_one(mention: Mention, path: str) -> bool:
    style = mention.claim.reference.style
    if style == TREE and mention.neighbours:
        return mention.is_supported(path, mention.files.find)
    if mention.is_file or mention.written.endswith("/"):
        return True
    return style != PROSE and bool(mention.files.near_name(path))
