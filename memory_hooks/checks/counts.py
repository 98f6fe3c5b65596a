"""STALE-COUNT. What a number counts is whatever came to that number when the line was written."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.checks import Check
from memory_hooks.checks.citations.lines import line_count
from memory_hooks.checks.citations.mention import Mention
from memory_hooks.checks.claim import Claim, tense_of_note
from memory_hooks.claims import records, surroundings
from memory_hooks.claims.counts import Count, counts
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import PATTERN
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import ancestors, basename, join, nearest_to
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample
from memory_hooks.facts.manifests import ARRAY_FILES, arrays
from memory_hooks.facts.tallies import ALL_FILES, FILES, FOLDERS, PACKAGES, tallies, tests_in
from memory_hooks.repo.log import Revision

_LINES, _TESTS = vocabulary("lines loc 行"), vocabulary("tests cases 测试 テスト")
_OF_ANY_FOLDER = vocabulary("files scripts folders directories subdirectories dirs 文件 ファイル 파일")
_OF_A_WORKSPACE = vocabulary("crates packages modules members subprojects")
_MEMBER_KEYS = ("workspace.members", "workspaces", "tool.uv.workspace.members", "modules")
_OWNER = regex(r"`([^`]{1,100})`[ (~*]*$|^\| `([^`]{1,100})`")
_BESIDE = regex(r"\W*(?:(?:is|has|at|now|about|around|over|约|約|共)\W*){0,3}")
_JOINS = regex(r"`?(?:,| and| \+) (?:`|[\w.-]+/|$)")
_OF_TESTS = regex(r"(?i)test|spec|suite|e2e")
_OF_PICTURES = regex(r"(?:^|/)(?:assets|icons|images|img)/.")  # which are named for what they show
_GLOB = regex(r"[\w*./-]*\*[\w*./-]*")
_LEAST = (10, 3, 2)  # that a count must come to, with no, one or two things that tie it to a subject
_GROWTH = 0.1  # by which a file's length may differ
_NEAR = 0.06  # the share by which a count may be off and do no harm
_MOST_FILES = 300  # whose lines or tests are counted
_MOST_LENGTHS = 4  # of files, in a note that is kept up
_ADJACENT = 40  # characters between a count and the path that it plainly belongs to


class Subject(NamedTuple):
    path: str
    is_plain: bool  # the note leaves no doubt that the number is about it
    glob: str = ""
    is_beside: bool = False  # with no more than a word such as "has" in between


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    if tense_of_note(facts, note) is Tense.PAST:
        return
    for count in note.derive(counts):
        if any(
            facts.is_in_focus(note, at) for at in (count.start, *surroundings.lead_places(note, count.start))
        ):
            claim = Claim(facts, note, Reference("count", count.start, count.end, count.text, count.noun))
            subjects = list(dict.fromkeys(_subjects(claim, count)))[:5]
            if not subjects or claim.tense is Tense.PAST or claim.is_in_passing:
                continue
            if claim.is_in_a_task or claim.tense is Tense.EXAMPLE:  # their nouns name folders by chance
                is_a_sample = covering(note.markdown.blocks, count.start)
                subjects = [subject for subject in subjects if subject.is_plain and not is_a_sample]
            yield from filter(None, [_judge_count(claim, count, subjects)])


def _subjects(claim: Claim, count: Count) -> Iterator[Subject]:
    """The paths in its sentence, nearest first; what its noun names; the folder that it stands under."""
    note, at = claim.document, count.start
    for gap, reference in _in_its_sentence(note, count):
        found = Mention(Claim(claim.facts, note, reference)).today
        glob = _GLOB.match(note.text, reference.end) if reference.style == PATTERN else None
        if len(found) == 1:
            is_plain = _belongs_to(note, count, reference, gap)
            is_beside = is_plain and reference.start < count.start and bool(_BESIDE.fullmatch(gap))
            yield Subject(found[0], is_plain, glob[0].rstrip(".") if glob else "", is_beside)
    if owner := _owner(note, count):
        found = claim.files.ending_in(owner)
        yield from (Subject(path, True) for path in found if len(found) == 1 and claim.files.is_folder(path))
    elif count.noun:
        heading = surroundings.heading_folder(note, at)
        above = surroundings.leading_folder(note, at) or heading
        named = list(_named_by_the_noun(claim, count))
        places = [f"/{folder}/" for folder in (above, heading)]
        inside = [path for path in named if any(place in f"/{path}" for place in places)]
        yield from (Subject(path, False) for path in inside or named)
        if above and len(found := claim.files.ending_in(above)) == 1:
            yield Subject(found[0], False)


def _named_by_the_noun(claim: Claim, count: Count) -> Iterator[str]:
    """A workspace's manifest, or `migrations/` for "six migrations" and for "six migration files"."""
    note, files = claim.document, claim.files
    if count.noun in _OF_A_WORKSPACE:
        manifests = (join(folder, name) for folder in ancestors(note.path) for name in ARRAY_FILES)
        yield from (path for path in manifests if path and _members(path, files.text(path)))
    name = count.phrase.lower().replace("*", "").replace(" files", "s").rpartition(" ")[2]
    folders = [path for path in files.ending_in(name) if files.is_folder(path)] if name.isalpha() else []
    ours = [path for path in folders if not files.is_foreign(path + "/") and not is_test_or_sample(path)]
    nearest = nearest_to(note.path, [path for path in ours if not _OF_PICTURES.search(path)])
    yield from sorted(nearest, key=lambda path: path.count("/"))[:2]


def _belongs_to(note: Document, count: Count, path: Reference, gap: str) -> bool:
    """Whether the words between the two tie a count to a path, and to no other."""
    is_one_of_several = path.start > count.start and (_JOINS.search(gap) or _JOINS.match(note.text, path.end))
    return len(gap) < _ADJACENT and not is_one_of_several


def _members(path: str, text: str) -> int:
    """How many members a workspace's manifest lists by name."""
    found = arrays(path, text)
    return next((len(found[key]) for key in _MEMBER_KEYS if key in found), 0)


def _owner(note: Document, count: Count) -> str:
    """The name that a count belongs to, as in "`helper` (4 tools)", or a table row that opens with one."""
    line, column = note.position(count.start)
    owner = _OWNER.search(note.lines[line - 1], max(column - 300, 0), column - 1)
    return "".join(owner.groups("")) if owner else ""


def _in_its_sentence(note: Document, count: Count) -> list[tuple[str, Reference]]:
    """The paths, nearest first, each with the text between it and the count."""
    paths, line = note.derive(surroundings.paths_of), note.position(count.start)[0]
    at = bisect_left(paths, count.start, key=lambda reference: reference.start)
    near = [r for r in paths[max(at - 2, 0) : at + 2] if note.position(r.start)[0] == line]
    gaps = (" ".join(note.text[min(r.end, count.end) : max(r.start, count.start)].split()) for r in near)
    pairs = sorted(zip(gaps, near, strict=True), key=lambda pair: len(pair[0]))
    return [(gap, r) for gap, r in pairs if not records.STOP.search(gap + " " * (r.start < count.start))]


def _measures(claim: Claim, count: Count, subject: Subject, revision: Revision) -> dict[str, int]:
    """Each thing about the subject that the count's noun could mean, in a commit."""
    path = subject.path
    if count.noun in _LINES or count.noun in _TESTS:
        unit = "tests" if count.noun in _TESTS else "lines"
        total = _total(claim.facts, revision, path, unit)
        return {unit: total} if total else {}
    if _is_of_members(count, subject):
        return {"members": _members(path, claim.history.text_at(revision, path))}
    found = {} if claim.files.is_file(path) else _tallies(claim.facts, revision, path, subject.glob)
    return {name: number for name, number in found.items() if _could_mean(count, name, path)}


@remembered
def _tallies(facts: Facts, revision: Revision, folder: str, glob: str) -> dict[str, int]:
    return tallies(facts.history.files_under(revision, folder), glob)


@remembered
def _total(facts: Facts, revision: Revision, path: str, unit: str) -> int:
    """The lines or the tests of a file, or of the source files under a folder. 0 if those are too many."""
    inside = [] if facts.files.is_file(path) else facts.history.files_under(revision, path)
    paths = [f"{path}/{name}" for name in inside if name.endswith(SOURCE_SUFFIXES)] if inside else [path]
    measure = tests_in if unit == "tests" else line_count
    return sum(measure(facts.history.text_at(revision, p)) for p in paths) if len(paths) <= _MOST_FILES else 0


def _could_mean(count: Count, measure: str, folder: str) -> bool:
    if measure.startswith("test "):
        return bool(_OF_TESTS.search(f"{count.phrase} {folder}")) or not count.noun.isascii()
    return measure != FOLDERS or count.noun != "files"


def _judge_count(claim: Claim, count: Count, subjects: list[Subject]) -> Verdict | None:
    for subject in subjects:
        now = _measures(claim, count, subject, claim.history.pending)
        meant = _meant(claim, count, subject) if now else []
        if not (meant or subject.is_plain or _fits_the_noun(count, subject)):
            continue
        slack = _GROWTH if "lines" in now else 0
        if any(count.allows(now.get(name, 0), slack) for name in meant or now):
            return claim.valid(subject.path, "Count agrees")
        name = meant[0] if meant else _plainly_counted(claim, count, subject, now)
        if name and now.get(name):
            return _stale(claim, count, subject, name, now[name], bool(meant))
    return None


def _meant(claim: Claim, count: Count, subject: Subject) -> list[str]:
    """The measures that came to the number at its birth, the simplest first."""
    # Anything comes in twos, and a small number needs more to tie it to a folder.
    if count.value < _LEAST[subject.is_plain + _fits_the_noun(count, subject)]:
        return []
    for birth in claim.births:
        then = _measures(claim, count, subject, birth.revision)
        slack = _GROWTH / 2 if "lines" in then else 0
        fitting = [name for name, n in then.items() if count.allows(n, slack) and n <= 2 * count.value]
        if fitting:
            return sorted(fitting, key=lambda name: (abs(then[name] - count.value), _rank(count, name)))
    return []


def _rank(count: Count, name: str) -> tuple[bool, int]:
    return (name == FOLDERS) == (count.noun in _OF_ANY_FOLDER and "fil" in count.noun), len(name)


def _fits_the_noun(count: Count, subject: Subject) -> bool:
    stem = count.noun.removesuffix("s").removesuffix("ie")  # a number that stands alone fits anything
    fits_any = count.noun in _OF_ANY_FOLDER | _LINES | _TESTS
    return fits_any or stem in subject.path.lower() or _is_of_members(count, subject)


def _is_of_members(count: Count, subject: Subject) -> bool:
    return count.noun in _OF_A_WORKSPACE and basename(subject.path) in ARRAY_FILES


def _leaves_no_doubt(claim: Claim, count: Count, subject: Subject) -> bool:
    """Whether the note names both a place and what is counted in it. A runner counts tests in its own way."""
    if not subject.is_plain or count.noun in _TESTS:
        return False
    if not count.noun:
        return bool(subject.glob) or claim.document.text[count.end] == ")"
    if count.noun in _LINES:
        return subject.is_beside and len(count.phrase.split()) <= 2
    return _fits_the_noun(count, subject)


def _plainly_counted(claim: Claim, count: Count, subject: Subject, now: dict[str, int]) -> str | None:
    """The measure that is nearest to a count which never was right."""
    if not any(now.values()) or not _leaves_no_doubt(claim, count, subject):
        return None
    is_of_code = any(name.startswith("source ") for name in now) and PACKAGES not in now
    if is_of_code and count.noun and count.noun not in _OF_ANY_FOLDER | _OF_A_WORKSPACE:
        return None  # a source file may hold any number of tools or routes
    plain = [name for name in (FOLDERS, FILES, ALL_FILES, PACKAGES) if name in now]
    name = min(plain or now, key=lambda name: abs(now[name] - count.value))
    if name == "lines":
        return None if count.allows(now[name], 3 * _GROWTH) else name
    return name if count.value / 3 <= now[name] <= count.value * 3 else None


def _stale(claim: Claim, count: Count, subject: Subject, name: str, number: int, was_right: bool) -> Verdict:
    place = subject.path + ("" if claim.files.is_file(subject.path) else "/") + subject.glob
    born = claim.history.describe(claim.births[-1].revision) if was_right else ""
    said = f"{count.text} {count.noun}".strip()
    name = re.sub(r"(file|folder|line|test|module)s", r"\1", name, count=1) if number == 1 else name
    return claim.stale(
        "STALE-COUNT",
        f"`{said}` no longer holds: `{place}` has {number:,} {name}"
        if was_right
        else f"`{said}`, but `{place}` has {number:,} {name}",
        subject.path,
        proof=born and f"written {born}",
        suggestion="update the number, or drop it",
        edit=claim.edit(count.spelled(number), is_certain=False) if was_right else None,
        key=said,
        now=f"{number:,}",
        grounds=_grounds(claim, count, number, was_right),
    )


def _grounds(claim: Claim, count: Count, number: int, was_right: bool) -> Grounds:
    """Long afterwards, a count that is nearly right will do. Nobody keeps up a survey of files' lengths."""
    is_near = count.allows(number, _NEAR) and not claim.history.base
    if not was_right:
        is_old = bool(claim.births and claim.births[0].revision.id)
        return claim.never_true()._replace(is_advice=claim.is_asserted and (is_near or is_old))
    lengths = sum(other.noun in _LINES for other in claim.document.derive(counts))
    is_a_survey = count.noun in _LINES and claim.is_in_a_free_note and lengths > _MOST_LENGTHS
    return Grounds(Timing.WHILE_TRUE, claim.tense, claim.doubts, is_advice=is_near or is_a_survey)


CHECK = Check(note=_judge)
