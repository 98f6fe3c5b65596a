"""STALE-NUMBER: a current claim that a newer value elsewhere in memory contradicts."""

from collections.abc import Callable, Hashable, Iterator
from datetime import date
from typing import NamedTuple

from memory_hooks.checks import Check
from memory_hooks.checks.claim import judged_as
from memory_hooks.checks.versions import project_versions
from memory_hooks.claims.document import Document
from memory_hooks.claims.metrics import OWN_PRODUCT, PORT, Metric, counted_in
from memory_hooks.claims.quantities import Quantity, quantities_of
from memory_hooks.claims.records import is_in_a_known_language
from memory_hooks.core.finding import STALE, Finding, Related, Verdict
from memory_hooks.core.grounds import Grounds, Tense, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.patterns import Wording, words
from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts, day_of
from memory_hooks.repo.log import Revision

_A_CHANGE = Wording(
    words(r"moved|changed|was|now|instead|not|previously|formerly|old|from (?:port )?\d+", "改|原|旧")
)
_PROFILE = "MEMORY.md"
_MOST_RIVALS = 20
_SIDE_BY_SIDE = 3  # lines
_MOST_SLIPS = 3  # values for one subject in one note


class Stated(NamedTuple):
    document: Document
    quantity: Quantity

    @property
    def line(self) -> int:
        return self.document.position(self.quantity.start)[0]

    @property
    def label(self) -> str:
        """What its line starts with, up to a colon."""
        line, column = self.document.position(self.quantity.start)
        label, colon, _ = self.document.lines[line - 1][: min(column, 100)].partition(":")
        return label if colon else ""


class Moment(NamedTuple):
    day: date
    seconds: int


class _Subject:
    """All that memory says of one subject, worked out once however many claims ask."""

    def __init__(self, series: "_Series", stated: list[Stated]) -> None:
        self._series, self.stated = series, stated
        self.values = _distinct(stated, lambda one: one.quantity.value)
        dated = (one for one in stated if one.quantity.day)
        self.last_record = max(dated, key=lambda one: (one.quantity.day, one.quantity.start), default=None)

    @remembered
    def is_a_log(self, note: Document) -> bool:
        """A note that gives it many values tells how it went, in whatever language."""
        claims = (one for one in self.stated if one.document is note and one.quantity.tense is Tense.CURRENT)
        return len({one.quantity.value for one in claims}) > _MOST_SLIPS

    @remembered
    def newest(self) -> list[Stated]:
        """Returns the latest statements and the undated ones. Of many alike, it keeps the first and last."""
        moments = [(self._series.moment(one), one) for one in self.stated]
        latest = max((moment for moment, _ in moments if moment), default=None)
        newest = [one for moment, one in moments if moment in (latest, None)]
        alike = lambda one: (one.quantity.value, one.quantity.tense, self._series.moment(one))  # noqa: E731
        ends = {*_distinct(newest, alike), *_distinct(newest[::-1], alike)}
        return [one for one in newest if one in ends]


def _distinct(stated: list[Stated], likeness: Callable[[Stated], Hashable]) -> list[Stated]:
    """The first of each kind, and no more than a claim can be compared with in linear time."""
    firsts: dict[Hashable, Stated] = {}
    for one in stated:
        firsts.setdefault(likeness(one), one)
    return list(firsts.values())[:_MOST_RIVALS]


class _Series:
    """All that memory says of one metric within one topic."""

    def __init__(self, facts: Facts, metric: Metric, realm: str) -> None:
        self._births = facts.births
        by_subject: dict[frozenset[str], list[Stated]] = {}
        for document in map(facts.files.document, _notes_of(facts, metric, realm)):
            for quantity in quantities_of(document, own_metrics(facts)):
                if (quantity.metric, quantity.realm) == (metric, realm) and not quantity.is_bare:
                    by_subject.setdefault(quantity.subject, []).append(Stated(document, quantity))
        self.subjects = {subject: _Subject(self, stated) for subject, stated in by_subject.items()}
        self._by_word: dict[str, list[frozenset[str]]] = {}
        for subject in by_subject:
            for word in subject:
                self._by_word.setdefault(word, []).append(subject)

    @remembered
    def revision(self, stated: Stated) -> Revision | None:
        birth = self._births.of(stated.document, stated.quantity.start, stated.quantity.end)
        return birth.revision if birth else None

    def moment(self, stated: Stated) -> Moment | None:
        """The date of the record, or of the line's commit. Never a file's modification time."""
        revision = self.revision(stated)
        day = stated.quantity.day or (day_of(revision.authored) if revision else None)
        return Moment(day, revision.authored if revision else 0) if day else None

    @remembered
    def _longer(self, subject: frozenset[str]) -> list[frozenset[str]]:
        sharing = min((self._by_word[word] for word in subject), key=len, default=list(self.subjects))
        return [other for other in sharing if subject < other]

    @remembered
    def kin(self, subject: frozenset[str], metric: Metric) -> list[frozenset[str]]:
        """The subjects that may be this one under a longer or a shorter name."""
        if not (metric.grows or metric.shape == PORT):
            return [subject]
        longer = [other for other in self._longer(subject) if subject or other <= OWN_PRODUCT]
        sharing = [frozenset[str]()] * (subject <= OWN_PRODUCT and frozenset() in self.subjects)
        sharing += [other for word in sorted(subject) for other in self._by_word[word][:_MOST_RIVALS]]
        shorter = [other for other in sharing if other < subject and len(self._longer(other)) == 1]
        return list(dict.fromkeys([*shorter, subject, *longer]))[:_MOST_RIVALS]


@remembered
def _kept_counts(facts: Facts) -> dict[str, tuple[str, ...]]:
    found = counted_in(facts.files.text(_PROFILE)) if facts.notes.info(_PROFILE) else {}
    return {name: words for name, words in found.items() if name not in facts.config.metrics}


@remembered
def own_metrics(facts: Facts) -> dict[str, tuple[str, ...]]:
    """Returns the metrics that the settings name, and those that memory keeps a count of."""
    return {**facts.config.metrics, **_kept_counts(facts)}


def _notes_of(facts: Facts, metric: Metric, realm: str) -> list[str]:
    """Returns the notes that may give the metric a value. A skill's numbers are mostly examples."""
    if realm and not realm.endswith("/"):
        return [realm]
    saying = facts.notes.saying(metric.hints)
    return [
        p for p in facts.notes.prose if p in saying and p.startswith(realm) and not facts.notes.task_of(p)
    ]


@remembered
def _series(facts: Facts, metric: Metric, realm: str) -> _Series:
    return _Series(facts, metric, realm)


def _judge_note(note: Document, facts: Facts) -> Iterator[Verdict]:
    for quantity in () if facts.notes.task_of(note.path) else quantities_of(note, own_metrics(facts)):
        is_current = judged_as(facts, quantity.tense) is Tense.CURRENT
        if not is_current or not facts.is_in_focus(note, quantity.start):
            continue
        # What the repository itself can settle is STALE-FACT's to say.
        if quantity.version and quantity.subject <= OWN_PRODUCT and project_versions(facts):
            continue
        is_kept = quantity.metric.name in _kept_counts(facts)
        judge = _judge_kept if is_kept else _judge_bare if quantity.is_bare else _judge
        if finding := judge(Stated(note, quantity), _series(facts, quantity.metric, quantity.realm)):
            line, column = note.position(quantity.start)
            reason = finding.message[0].upper() + finding.message[1:]
            yield Verdict(note.path, line, column, quantity.text, "number", STALE, reason, finding=finding)


def _judge_kept(claim: Stated, series: _Series) -> Finding | None:
    """Any noun may be counted in passing, so only the profile's one count meets the latest log's like one."""
    stated = [one for subject in series.subjects.values() for one in subject.stated]
    if [one for one in stated if one.document.path == _PROFILE] != [claim]:
        return None
    low, high = claim.quantity.low / 2, claim.quantity.high * 3
    logged = (one for one in stated if one.quantity.day and low <= one.quantity.low <= high)
    record = max(logged, key=lambda one: (one.quantity.day, one.quantity.start), default=None)
    finding = _against(record, claim, series)
    return finding and finding._replace(grounds=Grounds(doubts=("the log may count other ones",)))


def _judge_bare(claim: Stated, series: _Series) -> Finding | None:
    subject = series.subjects.get(claim.quantity.subject)
    return _against(subject.last_record if subject else None, claim, series)


def _against(record: Stated | None, claim: Stated, series: _Series) -> Finding | None:
    if record is None or record.quantity.agrees(claim.quantity) or not _is_newer(record, claim, series):
        return None
    return _outdated(claim, [record])


def _judge(claim: Stated, series: _Series) -> Finding | None:
    quantity = claim.quantity
    if quantity.subject not in series.subjects:  # its metric's word is joined to another, as in `unit_tests`
        return None
    kin = series.kin(quantity.subject, quantity.metric)
    if all(other.quantity.agrees(quantity) for name in kin for other in series.subjects[name].values):
        return None
    if series.subjects[quantity.subject].is_a_log(claim.document):
        return None
    newer, unordered = [], []
    for name in kin:
        subject = series.subjects[name]
        latest = [other for other in subject.newest() if _comparable(claim, other)]
        if any(_bears_out(other, claim) for other in latest):
            return None
        rivals = [other for other in latest if not other.quantity.agrees(quantity)]
        newer += [other for other in rivals if _is_newer(other, claim, series)]
        unordered += [other for other in rivals if _is_newer(other, claim, series) is None]
        if not newer and subject.last_record and _outgrew(claim, subject.last_record, series):
            newer.append(subject.last_record)
    return _outdated(claim, newer) if newer else _conflict(claim, unordered)


def _bears_out(other: Stated, claim: Stated) -> bool:
    """The latest record agrees with the claim, or a subject does of which the claim's is a shorter name."""
    is_record = other.quantity.tense is not Tense.CURRENT and other != claim
    return other.quantity.agrees(claim.quantity) and (
        is_record or other.quantity.subject > claim.quantity.subject
    )


def _is_newer(other: Stated, claim: Stated, series: _Series) -> bool | None:
    """Whether the other statement is newer than the claim, or None if nothing shows which is."""
    own, theirs = series.moment(claim), series.moment(other)
    if own and theirs and own != theirs:
        return theirs > own
    if bool(series.revision(claim)) == bool(series.revision(other)):
        return None
    return bool(series.revision(other))  # in a shallow clone, what has a commit is later than what has none


def _outdated(claim: Stated, newer: list[Stated]) -> Finding:
    quantity = claim.quantity
    # Where it could be any of several subjects, the one with the nearest value is the likeliest.
    meant = min(newer, key=lambda other: abs(other.quantity.low - quantity.low)).quantity.subject
    rival = [other for other in newer if other.quantity.subject == meant][-1]
    message = (
        f"`{quantity.text}` for {_name(claim)} is out of date: a newer note says `{rival.quantity.text}`"
    )
    # Words that we cannot read may say that one of the two is how it was.
    may_be_a_log = rival.document is claim.document and not is_in_a_known_language(claim.document)
    return _finding(claim, rival, message, doubt_if(may_be_a_log, "the note may tell how the number changed"))


def _conflict(claim: Stated, unordered: list[Stated]) -> Finding | None:
    quantity = claim.quantity
    for rival in unordered:
        larger = (rival.quantity.version, rival.quantity.low) > (quantity.version, quantity.low)
        if larger or rival.quantity.tense is not Tense.CURRENT:  # of two claims, only one carries the finding
            first, second = (rival.quantity, quantity) if larger else (quantity, rival.quantity)
            message = (
                f"memory gives both `{first.text}` and `{second.text}` for {_name(claim)}, "
                "and nothing shows which is newer"
            )
            doubts = (
                doubt_if(not larger, "the record may be the older of the two")
                + doubt_if(quantity.version and not quantity.subject, "a note may state a version of its own")
                + doubt_if(
                    _are_two_entries(claim, rival), "they stand side by side, under labels of their own"
                )
            )
            return _finding(claim, rival, message, doubts)
    return None


def _are_two_entries(claim: Stated, rival: Stated) -> bool:
    """Whoever wrote them side by side, under labels of their own, meant two things."""
    is_beside = rival.document is claim.document and abs(rival.line - claim.line) <= _SIDE_BY_SIDE
    return is_beside and bool(claim.label and rival.label) and claim.label != rival.label


def _comparable(claim: Stated, rival: Stated) -> bool:
    one, other = claim.quantity, rival.quantity
    if claim != rival and claim.document is rival.document and claim.line == rival.line:
        return False  # one line does not contradict itself
    if one.metric.shape == PORT:
        return not _is_mapped(claim, rival) and not _is_mapped(rival, claim)
    if one.metric.name != "tests":
        return True
    if one.topic and other.topic and one.topic != other.topic:
        return False
    # Counts that are far apart are of different things, unless both say that they are the project's total.
    if one.explicit and other.explicit and not (one.topic or other.topic):
        return True
    return one.low / 2 <= other.high and other.low <= one.high * 2


def _is_mapped(one: Stated, other: Stated) -> bool:
    """A line that gives both ports, and tells of no change, maps one to the other."""
    line, port = one.document.line_at(one.quantity.start), other.quantity.text
    return one.quantity.text != port and has_phrase(line, port) and not _A_CHANGE.search(line)


def _outgrew(claim: Stated, record: Stated, series: _Series) -> bool:
    """A record with a larger count, committed no earlier than the claim, is newer whatever its date."""
    if not claim.quantity.metric.grows or claim.quantity.day or record.quantity.low <= claim.quantity.high:
        return False
    mine, theirs = series.revision(claim), series.revision(record)
    return bool(mine and theirs and theirs.authored >= mine.authored)


def _name(stated: Stated) -> str:
    line = stated.document.text[max(stated.quantity.start - 300, 0) : stated.quantity.end + 100].lower()
    line = line[line.rfind("\n", 0, min(stated.quantity.start, 300)) + 1 :]
    subject = sorted(stated.quantity.subject, key=lambda word: (line.find(word), word))
    return " ".join([*subject, stated.quantity.metric.name])


def _finding(claim: Stated, rival: Stated, message: str, doubts: tuple[str, ...]) -> Finding:
    quantity, place = claim.quantity, f"{rival.document.path}:{rival.line}"
    return claim.document.finding(
        "STALE-NUMBER",
        quantity.start,
        quantity.end,
        message,
        proof=f"see {place}",
        related=(
            Related(rival.document.path, rival.line, rival.document.lines[rival.line - 1][:2000].strip()),
        ),
        suggestion="update the old value, date it, or keep the number in one place",
        key=f"{quantity.metric.name} {quantity.text}",
        now=f"`{rival.quantity.text}`",
        cause=f"{place} {quantity.metric.name}",
        grounds=Grounds(doubts=doubts),
    )


CHECK = Check(note=_judge_note)
