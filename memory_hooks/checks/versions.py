"""STALE-FACT for versions: of the project, of its dependencies, and of the tools that build it."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from memory_hooks.checks import Check
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.replaced import outdated
from memory_hooks.claims import metrics, record_words, records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.statements import Statement, among_others, versions
from memory_hooks.claims.values import TALK
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Tense, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import ancestors, basename, dirname
from memory_hooks.core.patterns import Wording, regex, vocabulary, words
from memory_hooks.core.search import Phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change
from memory_hooks.facts.languages import is_test_or_sample
from memory_hooks.facts.manifests import format_of, manifest, package_manifests, read
from memory_hooks.facts.manifests.model import Manifest
from memory_hooks.facts.manifests.ranges import Range, Version, parse_ranges, parse_version
from memory_hooks.facts.manifests.spelling import (
    ALSO_ENGLISH,
    major_parts,
    plain_name,
    product_name,
    spellings,
)
from memory_hooks.repo.diff import Delta
from memory_hooks.repo.log import Revision

# Words that show a version to be another's than the project's, or only under discussion.
_OF_ANOTHER = Wording(
    words(
        r"breaks?|bugs?|fails?|failed|compat\w+|plan\w*|latest|locally|host|system|installed|global|stray|issue"
    )
)
_ITS_BEHAVIOUR = Wording(
    r"(?:can(?:not|'t)?|may|does(?:n't)?|lacks|emits|errors|requires|needs|ships|supports?"
    r"|apis?|features|changes|docs|documentation|guide|release notes)\b"
)
_A_GLOSS = regex(r"(?:[:：|]|[-–—] ) ?(?:\S+ ?){0,2}")  # only its first words can take the statement back
_LEADS_UP_TO_IT = Wording(r"(?:^|[^\w\s]|\b(?:us\w+|requir\w+|needs?|with|on|in|and|is)|使用|基于) ?$")
_GOES_ON_WITH_A_NOUN = regex(r"(?!(?:and|with|for|is|as|in|on|or|via|to|plus|project|app\w*)\b)[^\W\dA-Z]")
_AT_LEAST = Wording(
    r"(?:at least|minimum|min\.)[^.,]{0,12}¤"
    r"|¤[`*]*(?:,? \(?(?:or|and) (?:later|newer|higher|above|up)"
    r"| ?及?以[上降]|(?:,| to| through| and| or) \d+\.\d)"
)
_BEFORE_A_NUMBER = Wording(r"¤.{0,30}?\d").search
_GUIDE = regex(r"(?:^|/)skills/[^/]+/")  # a skill teaches a library, whichever version the project has
_OWN_LABELS = vocabulary("version release currently status")
_SURELY_ITS_OWN = ("current ", "project", "app ", "package", "当前", "目前", "最新")
_MOST_FILES = 12
_TOP = 300  # characters


class Declared(NamedTuple):
    """A range of versions that a manifest gives a package, a tool or itself."""

    name: str
    spec: str  # as written: `^19.1.0`
    path: str
    is_own: bool = False

    @property
    def subject(self) -> str:
        return plain_name(basename(self.name) if self.is_own else product_name(self.name))

    @property
    def ranges(self) -> list[Range]:
        is_composer = self.path.endswith("composer.json")  # whose tilde lets the last part rise
        return parse_ranges(self.spec.replace("~", "~>") if is_composer else self.spec)

    @property
    def lowest(self) -> Version:
        """Return the lowest version allowed, or for a bare ceiling the series below it."""
        low, high, _ = min(self.ranges)
        return low if any(low) or not high[0] else (high[0] - (not any(high[1:])),)

    def allows(self, version: Version) -> bool:
        return any(one.allows(version) for one in self.ranges)

    def names(self, version: Version) -> bool:
        """Tell whether it does more than leave room for a version that it allows."""
        return min(self.ranges).has_a_ceiling or self.lowest[: len(version)] == version


def _declared_in(path: str, found: Manifest | None) -> list[Declared]:
    if found is None or is_test_or_sample(path):
        return []
    ranges = {**found.dependencies, **found.tools}
    theirs = (Declared(name, spec, path) for name, spec in ranges.items())
    return [Declared(found.name, found.version, path, is_own=True), *theirs]


@remembered
def _by_subject(facts: Facts) -> dict[tuple[bool, str], list[Declared]]:
    index: dict[tuple[bool, str], list[Declared]] = {}
    for path, found in package_manifests(facts).items():
        for one in _declared_in(path, found):
            index.setdefault((one.is_own, one.subject), []).append(one)
    return index


def _declared(facts: Facts, name: str, is_own: bool = False) -> list[Declared]:
    subject = plain_name(name)
    return [one for one in _by_subject(facts).get((is_own, subject), ()) if subject and one.ranges]


@remembered
def project_versions(facts: Facts) -> list[Declared]:
    """Return the versions that manifests give their own packages, leaving out one that was never set."""
    own = (one for (is_own, _), found in _by_subject(facts).items() if is_own for one in found)
    return [one for one in own if one.ranges and one.spec not in ("0.0.0", "0.0.1")]


def sought(change: Change, deltas: list[Delta]) -> Iterator[Phrase]:
    """Yield the name of each package whose range the change altered, and the project's own old version."""
    for path in {path for delta in deltas for path in delta.paths}:
        if (row := format_of(path)) and row.has_packages:
            old, new = ({*_declared_in(path, manifest(side, path))} for side in (change.old, change.new))
            for one in (one for one in old ^ new if one.ranges):
                series = ".".join(map(str, one.lowest[:2]))
                yield from (Phrase(name, _BEFORE_A_NUMBER) for name in spellings(one.name or "version"))
                yield from map(Phrase, (series, f"v{series}") if one.is_own else ())


class VersionClaim(Claim):
    """A name and a version in a note, with what the words around them say."""

    def __init__(self, facts: Facts, note: Document, statement: Statement) -> None:
        reference = Reference("value", statement.start, statement.end, statement.text, statement.name)
        super().__init__(facts, note, reference)
        self.statement, self.version = statement, parse_version(statement.value.rstrip("+"))
        lead = note.text[max(statement.start - 60, 0) : statement.start]
        self.words_before = lead.rpartition("\n")[2].split(" ")[:-1]
        self.following = note.text[statement.end : statement.end + 20]

    @cached_property
    def sentence(self) -> tuple[str, str]:
        return records.sentence(self.document, self.statement.start, self.statement.end)

    @property
    def major(self) -> Version:
        return self.version[major_parts(self.version[0], [self.statement.name])]

    @property
    def is_in_use(self) -> bool:
        """Tell whether the note says that this is the version in use."""
        (before, after), statement, markdown = self.sentence, self.statement, self.document.markdown
        code = covering(markdown.code, statement.start)
        is_in_a_command = code and code.end - code.start > len(statement.text) + 20
        is_apart = any(covering(spans, statement.start) for spans in (markdown.blocks, markdown.comments))
        if is_in_a_command or is_apart or statement.start < markdown.body or before.count('"') % 2:
            return False
        after = after.partition("(")[0] if any(map(str.isdigit, after)) else after
        near = f"{before[-60:]} {gloss[0] if (gloss := _A_GLOSS.match(after)) else after[:40]}"
        if before == "In " or TALK.search(near) or _OF_ANOTHER.search(near) or _ITS_BEHAVIOUR.match(after):
            return False
        is_past = self.tense is Tense.PAST or metrics.OUTDATED.search(near)
        return self.facts.config.include_history or not is_past

    @property
    def is_a_floor(self) -> bool:
        is_marked = self.statement.value.endswith("+") or self.statement.link.rstrip().endswith(("≥", ">="))
        return is_marked or _AT_LEAST.search(f"{self.sentence[0][-30:]}¤{self.following}")

    @property
    def is_plain_without_history(self) -> bool:
        """Tell whether to report it although it never was right. "TS 5.0 optimizations" is no such claim."""
        before, after = self.sentence
        return _LEADS_UP_TO_IT.search(before) and not _GOES_ON_WITH_A_NOUN.match(after)

    @property
    def may_date_a_feature(self) -> bool:
        """It may as an aside, such as "(PHP 8.1+)", or as one of several that its line gives the name."""
        (before, after), statement = self.sentence, self.statement
        is_an_aside = before.endswith(" (") and after.startswith(")")
        is_one_of_several = statement in self.document.derive(among_others)
        return is_one_of_several or (is_an_aside and (self.is_a_floor or statement.link == "@"))

    def is_a_version(self, known: Version) -> bool:
        """Tell it from "Next 3 steps" or "coverage 84.5", by a version that the package is known to have."""
        name, link, version = self.statement.name, self.statement.link, self.version
        if link.endswith(("v", "@", "^", "~", "=")) or "ersion" in link or len(version) > 2:
            return True
        is_set_apart = ("(" in link or "|" in link) and version[0] < 10
        if abs(version[0] - known[0]) > 8 or (len(version) == 1 and (name.islower() or is_set_apart)):
            return False
        next_word = self.following.split(" ")[1] if self.following.startswith(" ") else ""
        counts = next_word.rstrip(".,:;\n").endswith("s")
        is_written_as_a_name = not name.islower() and not counts and (len(version) > 1 or version[0] > 9)
        return name.lower() not in ALSO_ENGLISH or is_written_as_a_name or name == ".NET"


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    for statement in () if _GUIDE.search(note.path) else note.derive(versions):
        if facts.is_in_focus(note, statement.start):
            stated = VersionClaim(facts, note, statement)
            declared = _meant(stated) or (project_versions(facts) if _may_be_its_own(stated) else [])
            if declared and stated.is_in_use:
                yield from filter(None, [_compare(stated, declared)])


def _is_labelled_as_its_own(name: str) -> bool:
    return name.lower().rpartition(" ")[2] in _OWN_LABELS or "版本" in name


def _meant(stated: VersionClaim) -> list[Declared]:
    """Return what the manifests declare for the name. The longest counts: "Phosphor React" is not React."""
    facts, name, before = stated.facts, stated.statement.name, stated.words_before
    if _is_labelled_as_its_own(name) and project_versions(facts):
        return project_versions(facts)
    before = [] if "/" in name else before  # a name with a scope or an owner is whole
    names = ["".join([*before[start:], name]) for start in range(max(len(before) - 3, 0), len(before) + 1)]
    own = (_declared(facts, basename(one), is_own=True) for one in names if name and len(stated.version) > 2)
    theirs = (_declared(facts, product_name(one)) for one in names[-2:] if name)
    return next(filter(None, own), []) or next(filter(None, theirs), [])


def _may_be_its_own(stated: VersionClaim) -> bool:
    """Go by its label, or its place in the note's title or first paragraph. Lower down it dates a feature."""
    statement, markdown = stated.statement, stated.document.markdown
    if len(stated.version) < 3 or _is_labelled_as_its_own(statement.name):
        return len(stated.version) > 2
    if not statement.name:
        labels = records.labels(stated.document, statement.start)
        is_labelled = any(_is_labelled_as_its_own(label.strip("*: ")) for label in labels)
        return is_labelled or any(map(record_words.CURRENT.search, labels))
    opening = (*markdown.headings[:1], *markdown.paragraphs[:1])
    is_at_the_top = statement.start < _TOP and any(s.start <= statement.start < s.end for s in opening)
    return is_at_the_top and statement.link.endswith("v") and not TALK.search(statement.name)


def _nearest(stated: VersionClaim, declared: list[Declared]) -> list[Declared]:
    """Keep those beside a nested note. A floor can be wrong only where the repository states one too."""
    folders = filter(None, ancestors(stated.document.path))
    by_folder = ([one for one in declared if dirname(one.path) == folder] for folder in folders)
    near = next(filter(None, by_folder), declared)
    near = [one for one in near if one.spec.startswith(">")] if stated.is_a_floor else near
    return sorted(near, key=lambda one: one.path.count("/"))


def _compare(stated: VersionClaim, declared: list[Declared]) -> Verdict | None:
    version, near = stated.version, _nearest(stated, declared)
    allowing = [one for one in near if one.allows(version)]
    first = next(iter(allowing or near), None)
    if not first or not (len(version) > 1 if first.is_own else stated.is_a_version(first.lowest)):
        return None
    # An open floor far below the version says little, if another file pinned it and no longer does.
    if not any(one.names(version) for one in allowing):
        against = [one for one in near if one not in allowing][:_MOST_FILES]
        if verdict := _once_agreed(stated, against, version):
            return verdict
    if allowing:
        return stated.valid(first.path, "Version agrees")
    if first.is_own:
        return _outdated(stated, first, stated.never_true()) if _is_surely_its_own(stated, first) else None
    # A line that had missed a small step is still broken by a major one.
    is_major_gone = not any(one.allows(stated.major) for one in near)
    if is_major_gone and (verdict := _once_agreed(stated, near[:_MOST_FILES], stated.major)):
        return verdict
    return _outdated(stated, first, stated.never_true()) if stated.is_plain_without_history else None


def _once_agreed(stated: VersionClaim, declared: list[Declared], version: Version) -> Verdict | None:
    """Report the first of these whose manifest allowed the version when the line was written."""
    for one in declared:
        agreed = partial(_allowed, stated, one, version)
        if any(agreed(birth.revision) for birth in stated.births):
            is_small = not one.is_own and one.allows(stated.major)
            grounds = stated.grounds(agreed, doubt_if(is_small, "it is a step within one major version"))
            return _outdated(stated, one, grounds, was_right=version == stated.version)
    return None


def _allowed(stated: VersionClaim, one: Declared, version: Version, revision: Revision) -> bool:
    then = _declared_in(one.path, read(one.path, stated.history.text_of(one.path, revision)))
    same = (old for old in then if old.is_own == one.is_own and (one.is_own or old.subject == one.subject))
    return any(old.allows(version) for old in same)


def _is_surely_its_own(stated: VersionClaim, own: Declared) -> bool:
    """Tell it from the version of the note, or of something else."""
    label = stated.statement.name.lower()
    return label.startswith(_SURELY_ITS_OWN) or (label.startswith("latest") and stated.version < own.lowest)


def _line_of(stated: VersionClaim, one: Declared) -> int:
    lines, label = stated.files.document(one.path).lines, "version" if one.is_own else one.name
    numbers = [number for number, line in enumerate(lines, 1) if one.spec.lstrip("^>=") in line]
    return next((number for number in numbers if label in lines[number - 1]), numbers[0] if numbers else 1)


def _outdated(stated: VersionClaim, one: Declared, grounds: Grounds, was_right: bool = False) -> Verdict:
    statement, new = stated.statement, ".".join(map(str, one.lowest[: len(stated.version)]))
    head, _, tail = statement.text.rpartition(statement.value.rstrip("+").removesuffix(".x"))
    doubts = doubt_if(stated.may_date_a_feature, "it may only say since when something is so")
    return outdated(
        stated,
        "STALE-FACT",
        f"`{statement.shown}` is out of date: `{one.path}` has `{one.spec}`",
        (one.path, _line_of(stated, one)),
        grounds._replace(doubts=grounds.doubts + doubts, is_loose=bool(doubts)),
        edit=stated.edit(head + new + tail, is_certain=False) if was_right else None,
        target=statement.shown,
        key=f"{statement.name} {statement.value}",
        now=f"`{new}`",
    )


CHECK = Check(note=_judge)
