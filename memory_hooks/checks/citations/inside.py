"""The file is there. Is the line or the name? LINE-DRIFT, DEAD-SYMBOL and MISSING-NAME."""

from itertools import islice

from memory_hooks.checks.citations.lines import cited_lines, judge_lines, line_count
from memory_hooks.checks.citations.mention import SEVERAL, Mention
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.removal import removal_from
from memory_hooks.claims import records
from memory_hooks.claims.unmarked import SAMPLE
from memory_hooks.core.finding import BROKEN, STALE, Verdict
from memory_hooks.core.grounds import Tense, Timing, doubt_if
from memory_hooks.core.paths import dirname, join
from memory_hooks.core.patterns import regex
from memory_hooks.core.search import has_phrase
from memory_hooks.facts.definitions import defines, last_name
from memory_hooks.facts.languages import SOURCE_SUFFIXES
from memory_hooks.repo.log import Revision

_MOST_FILES = 50  # of one package

_FILE_NAME = regex(r"[\w./-]+\.\w+")
_INCLUDES = regex(r"""(?m)^(?:include!\(|part |source |\. )["']?([\w./-]+\.\w+)""")
_STAND_IN = regex(r"(?i)test_?(?:name|function|method|case|foo|something|xxx)(?:_?name)?")


def judge_tail(claim: Claim, path: str) -> Verdict:
    reference = claim.reference
    tail = reference.tail
    if not tail or not claim.files.is_file(path) or claim.tense is Tense.PAST or reference.style == SAMPLE:
        return claim.valid(path)
    lines = cited_lines(tail)
    if lines is None:
        return _symbol(claim, path, tail.lstrip(":")) or claim.unverified("Definition not found", path)
    if verdict := judge_lines(claim, path, reference.text.removesuffix(tail), tail):
        return verdict
    count = line_count(claim.files.text(path))
    if count >= lines[0]:
        return claim.valid(path)
    if not count or "/" not in reference.path or claim.tense is not Tense.CURRENT:
        return claim.unverified("Line not found", path)
    message = f"`{reference.text}` is past the end of the file, which has {count} lines"
    return claim.stale("LINE-DRIFT", message, path, suggestion="cite the present line")


def judge_symbol(claim: Claim) -> Verdict | None:
    """Judges the name in "`name()` in `path`". The path has a verdict of its own."""
    mention = Mention(claim)
    paths = [mention.here] if mention.here else claim.files.ending_in(mention.tail)
    if not paths and mention.gone and mention.meaning and mention.meaning.evidence != SEVERAL:
        removal = claim.history.removal(mention.meaning.path)  # so that mending the path uncovers nothing new
        paths = [removal.now] if removal and removal.now else []
    if len(paths) != 1 or not claim.files.is_file(paths[0]) or claim.tense is Tense.PAST:
        return None
    return _symbol(claim, paths[0], claim.reference.text)


def judge_by_its_lead(claim: Claim) -> Verdict | None:
    """A name that has left the one source file which its line, or the lead-in of its list, names."""
    note, reference = claim.document, claim.reference
    if not claim.facts.lost.files_with(reference.path):
        return None
    around = " ".join([note.line_at(reference.start)[:1000], *records.labels(note, reference.start)[:1]])
    named = {name for name in _FILE_NAME.findall(around) if name.endswith(SOURCE_SUFFIXES)}
    paths = claim.files.ending_in(named.pop()) if len(named) == 1 else []
    if len(paths) != 1 or has_phrase(claim.files.text(paths[0]), reference.path) or not claim.is_asserted:
        return None
    located = Claim(claim.facts, note, reference._replace(path=paths[0]))
    verdict = _symbol(located, paths[0], reference.path, ("the note only names that file nearby",))
    was_there = verdict and verdict.finding and verdict.finding.grounds.timing is Timing.WHILE_TRUE
    return verdict if was_there else None


def _symbol(claim: Claim, path: str, name: str, doubts: tuple[str, ...] = ()) -> Verdict | None:
    """Judges a name in its file. Returns None if it may never have been a definition there."""
    text, word = claim.files.text(path), last_name(name)
    is_defined = defines(path, text, name) if text else None
    if is_defined is None:
        return None
    if is_defined or _is_included(claim, path, name):
        return claim.valid(path, "Definition exists")
    removal = removal_from(claim.facts, path, word, defines, name)
    if removal is None:
        return _never_there(claim, path, name) if not has_phrase(text, word) else None

    def was_defined(revision: Revision) -> bool:
        return claim.history.holds(revision, claim.history.path_at(revision, path), defines, name)

    grounds = claim.grounds(was_defined, doubts)._replace(is_loose=bool(doubts))
    if grounds.timing is not Timing.WHILE_TRUE and has_phrase(text, name):  # the note means a use of it
        return None
    renamed = removal.new_name and claim.reference.text.replace(word, removal.new_name)
    return claim.lost(
        "DEAD-SYMBOL",
        f"`{path}` no longer defines `{name}`",
        path,
        removal.new_name,
        proof=removal.proof,
        edit=claim.edit(renamed, is_certain=False),
        key=f"{claim.reference.path}::{name}",
        likeness=f"{path}::{name}",
        grounds=grounds,
    )._replace(status=STALE)


def _is_included(claim: Claim, path: str, name: str) -> bool:
    """Whether the file takes in the text of another that defines the name, as a long one does when split."""
    parts = (join(dirname(path), written) or "" for written in _INCLUDES.findall(claim.files.text(path)))
    return any(defines(part, claim.files.text(part), name) for part in parts)


def _never_there(claim: Claim, path: str, name: str) -> Verdict | None:
    word, history = last_name(name), claim.history
    is_no_name = word.lower() in path.lower() or _STAND_IN.fullmatch(word)
    if is_no_name or history.base:
        return None
    ever = any(has_phrase(history.text_of(path, birth.revision), word) for birth in claim.births)
    message = f"`{path}` {'no longer has' if ever else 'has no'} `{name}`"
    doubts = doubt_if(history.has_gaps(path), "the history of the file is not all here")
    advice = "name the file that defines it, or correct the name"
    return claim.fails(
        BROKEN,
        "MISSING-NAME",
        message,
        path,
        suggestion=advice,
        key=f"{claim.reference.path}::{name}",
        grounds=claim.never_true(doubts),
    )


def _file_with(claim: Claim, folder: str, name: str) -> str | None:
    paths = (f"{folder}/{file}" for file in claim.files.children(folder) if file.endswith(SOURCE_SUFFIXES))
    return next(
        (path for path in islice(paths, _MOST_FILES) if has_phrase(claim.files.text(path), name)), None
    )


def judge_member(claim: Claim, folder: str, name: str) -> Verdict:
    """Judges the name in `dir/package.Symbol`, where the folder is there."""
    if _file_with(claim, folder, name):
        return claim.valid(folder, "Definition exists")
    return claim.unverified("Definition not found", folder)


def with_member(claim: Claim, verdict: Verdict, name: str) -> Verdict:
    """A verdict on a folder, as one on `dir/package.Symbol`. The fix holds if the name moved too."""
    finding, reference = verdict.finding, claim.reference
    assert finding
    now = finding.related[0].path if finding.related else None
    if not (now and _file_with(claim, now, name)):
        finding = finding._replace(edit=None, suggestion="update the note")
    marked = (finding.marked[0], finding.marked[0] + len(reference.text))
    return verdict._replace(
        target=reference.text, finding=finding._replace(target=reference.text, marked=marked)
    )
