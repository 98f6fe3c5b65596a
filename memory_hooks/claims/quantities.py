"""Numbers in memory: which metric, of what subject, how exact, and whether current."""

import re
from collections.abc import Callable, Iterator, Mapping
from datetime import date
from functools import cache, partial
from typing import NamedTuple

from memory_hooks.claims import metrics as say
from memory_hooks.claims import records
from memory_hooks.claims.dates import date_in, front_matter
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.metrics import COUNT, PERCENT, PORT, VERSION, Metric
from memory_hooks.claims.unmarked import SHELLS
from memory_hooks.core.grounds import Tense
from memory_hooks.core.patterns import lowered, places, regex

_ABOUT = (
    r"(?P<about>(?:~|≈|about |around |approx(?:imately|\.)? |roughly |nearly |almost |大?约 ?|近 ?))?"
    r"(?P<over>over |more than |超过 ?)?"
)
_COUNT = (
    r"(?P<n>\d{1,3}(?:[,.]\d{3}){1,3}(?![kKmM万\d])|\d{1,12}(?:\.\d{1,3})?)"
    r"(?P<scale> ?[万亿千]|[kKM](?![A-Za-z]))?(?P<plus>\+|多|余)?"
)
_VALUES = {
    COUNT: rf"(?:(?P<part>\d{{1,6}}) ?/ ?)?{_COUNT}",
    PERCENT: r"(?P<n>\d{1,3}(?:\.\d{1,2})?) ?%(?P<plus>\+)?",
    PORT: r":?(?P<n>\d{2,5})",
    VERSION: r"[vV]?(?P<n>\d{1,4}(?:\.\d{1,4}){1,3})(?:[-+][0-9A-Za-z.]{1,12})?",
}
_LINK = (
    r"(?:[ *`_:：=|(（]|is|are|now|at|of|has|have|reached|hit|passed"
    r"|to|stands|currently|total|count|grew|rose|changed|moved"
    r"|达到|突破|(?:增长|上?[涨升]|下?降)[到至]|目前|现在|已经?|共|[为是达到有]|改[为成]){0,14}"
)
_BEFORE = {
    shape: regex(
        rf"(?<![\w.,#/$:-]){_ABOUT}[*`]{{0,2}}(?P<value>{_VALUES[shape]})[*`]{{0,2}} ?[个名位次条项颗]?"
        rf"(?P<kind>(?: ?[A-Za-z][\w+-]{{1,14}}){{0,2}}?|[^\x00-\x7f]{{0,4}}?) ?$",
        re.ASCII,
    )
    for shape in (COUNT, PERCENT)
}
_AFTER = {
    shape: regex(
        rf"(?P<link>{_LINK}?){_ABOUT}[*`]{{0,2}}[$€£¥]?"
        rf"(?:\d[\d,.]{{0,12}}[k万%]? ?(?:->|→|to) ?)?(?P<value>{value})"
        r"(?P<unit>(?:ms|s|[KMG]B|%|x)\b)?(?![\w%/]|[.,:-]\d)",
        re.ASCII,
    )
    for shape, value in _VALUES.items()
}
_SCALES = {"k": 1e3, "m": 1e6, "千": 1e3, "万": 1e4, "亿": 1e8}
_ADDRESS = regex(r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0|lsof -t?i ?):(?P<value>(?P<n>\d{2,5}))(?!\d)")
_FROM = regex(
    r"(?:from|从) ?[\d,.]+\S*(?: [a-z]+){0,2} ?(?:to|(?:增长|涨|升|降)?[到至]) ?$"
    r"|[\d,.]+\S*(?: [a-z]+)? ?(?:->|→) ?$"
)
_ENTRY = regex(r"[ \t]{0,40}(?:[-*+]|\d{1,3}\.) (?=\*\*|[\w-]{1,30}: )\**([^*:]{1,60})")
# The end of an earlier count in the sentence, as in "1,400 downloads and 3,000 users".
_ANOTHER_COUNT = regex(
    r"(?a)(?<![\w.:/#-])\d(?:[\d.]|,\d)*+[kKM万+%]*(?: ?[^\s,，、\d]++){0,3}?"
    r"(?:, |[，、]| (?=(?:and|with|plus|from|across) |[&·|]))"
)
_RELEASE = r"[*`]{0,2}(?P<value>[vV]?(?P<n>\d{1,4}(?:\.\d{1,4}){1,2}))(?![\w%]|[.,-]\w)"
_UPGRADE = regex(
    r"(?i:\b(?:(?:up|down)graded|updated|bumped|moved|rolled back)\b(?P<name>(?: [^\s,;:]+){0,3}?)"
    r"(?: from \S+ (?:to|->|→)| \S+ (?:->|→)| to)"
    r"|\b(?:is )?now (?:on|at|runs|running)|\bis now|(?:升级|更新)[到至为]) ?" + _RELEASE
)
_OF_A_RELEASE = regex(r"(?i)graded|bumped|升级|v\d|\.\d+\.")  # as against "the price is now 4.99"
_NAMED_RELEASE = regex(
    r"(?m)^[ \t]*[-*+|] (?P<name>[^\n\d.,;(]{2,40}?)[ :：|*]+"
    + _RELEASE
    + r"[`* |.]*(?:$|\(|(?:runs |is running )?on )"
)
_PROFILES = ("MEMORY.md", "USER.md", "TOOLS.md")  # where an assistant keeps what is so today
_CLAUSE = regex(r"[,，、;]\s*|\band\b|\s[+/]\s")
_NARROWED = regex(r" ?\(?(?:pass\w* )?(?:for|in|of|on|covering|cover) (?:the )?(\S+)")
_WORD = regex(r"[A-Za-z][A-Za-z0-9_+#]*(?:[/.-][A-Za-z0-9_+#]+)*|[^\x00-\x7f\W]+")
_NAME_PART = regex(r"[A-Z]?[a-z]+|[A-Z]+|[^\x00-\x7f\W]+")
_NAME_LIKE = regex(r"`|\w[/_-]\w|[a-z][A-Z]")
_LETTER, _DIGIT = regex("[A-Za-z]"), regex("[0-9]")
_DOTTED = regex(r"\.(?<=[0-9]\.)[0-9]")
_PORTS, _VERSIONS = (metric for metric in say.METRICS if metric.shape in (PORT, VERSION))
_METRIC_WORDS = frozenset(word for metric in say.METRICS for word in metric.words)
_REACH = 160


class Quantity(NamedTuple):
    metric: Metric
    subject: frozenset[str]
    topic: str  # the note or folder that it is confined to; empty if it is about the whole project
    text: str
    start: int
    end: int
    low: float  # the true value lies between these
    high: float
    version: tuple[int, ...]
    tense: Tense
    day: date | None  # of a dated record
    explicit: bool = False  # it says that it is the total
    is_bare: bool = False  # a version beside a name, without the word; only a later upgrade contradicts it

    @property
    def realm(self) -> str:
        """Where it is compared: within its topic, unless it is plain enough to be the project's figure."""
        plain = (self.explicit and not self.topic.endswith("/")) or (self.subject and self.metric.grows)
        return "" if plain else self.topic

    @property
    def value(self) -> tuple[float, ...]:
        return self.low, self.high, *self.version

    def agrees(self, other: "Quantity") -> bool:
        if self.version:
            return all(a == b for a, b in zip(self.version, other.version, strict=False))
        return self.low <= other.high and other.low <= self.high


@cache
def _by_word(metrics: tuple[Metric, ...]) -> list[tuple[str, bytes, Metric]]:
    """The longest first, so that a shorter word does not take a number that belongs to it."""
    return sorted(
        ((word, word.encode(errors="replace"), metric) for metric in metrics for word in metric.words),
        key=lambda row: -len(row[0]),
    )


def quantities_of(document: Document, own_metrics: Mapping[str, tuple[str, ...]]) -> list[Quantity]:
    return document.derive(_reader(say.all_metrics(own_metrics)))


@cache
def _reader(metrics: tuple[Metric, ...]) -> Callable[[Document], list[Quantity]]:
    return partial(quantities, metrics=metrics)


def quantities(document: Document, metrics: tuple[Metric, ...]) -> list[Quantity]:
    text = document.text if document.is_markdown else ""
    lower = lowered(text)
    found: dict[int, Quantity] = {}
    data = lower.encode(errors="replace")  # far quicker to search than text with one emoji in it
    for word, encoded, metric in _by_word(metrics):
        for start in places(word, lower) if encoded in data else ():
            end = start + len(word)
            edges = text[max(start - 1, 0) : start] + text[end : end + 1] if word.isascii() else ""
            if not _LETTER.search(edges) and _DIGIT.search(text, max(start - 40, 0), end + 40):
                for quantity in _read(document, metric, start, end):
                    found.setdefault(quantity.start, quantity)
    found = {one.start: one for one in _under_headings(document, [found[at] for at in sorted(found)])}
    more = (*_addresses(document, found), *_releases(document, lower)) if text else ()
    return [*found.values(), *(quantity for quantity in more if quantity.start not in found)]


def _read(document: Document, metric: Metric, start: int, end: int) -> Iterator[Quantity]:
    """The quantity, if any, whose metric is named from `start` to `end`."""
    match = _value_before(document.text, metric, start) or _value_after(document.text, metric, start, end)
    if match is None:
        return
    low, high, kind = min(match.start(), start), max(match.end(), end), match.groupdict().get("kind") or ""
    before, after = _sentence(document, low, high)
    if change := _FROM.search(before):
        before = before[: change.start()]
    is_a_verb = document.text[start:end].lower() in ("passed", "passing")
    if is_a_verb and not ("test" in (before + after).lower() or "suite" in before.lower()):
        return
    if not _is_measured(metric, before, kind, after) or not (context := _context(document, metric, low)):
        return
    subject = _subject(metric, before, kind, after)
    if metric.name in ("tests", "coverage", "test files"):
        subject = (subject | _entry_name(document, low, before)) - say.OWN_PRODUCT
    if metric.shape == PORT and (not subject or int(match["n"]) > 65535):
        return
    day = context.day or date_in(f"{before} {after}")
    tense = Tense.PAST if day or records.is_account(document, low, high) else context.tense
    quantity = _quantity(document, metric, subject, match, records.Context(tense, day))
    yield quantity._replace(explicit=say.WHOLE_SUITE.search(f"{before} {kind} {after[:12]}"))


def _quantity(
    document: Document,
    metric: Metric,
    subject: frozenset[str],
    match: re.Match[str],
    context: records.Context,
) -> Quantity:
    version = tuple(map(int, match["n"].split("."))) if metric.shape == VERSION else ()
    bounds, topic = (0.0, 0.0) if version else _bounds(match, metric), document.derive(_topic)
    return Quantity(metric, subject, topic, match["value"], *match.span("value"), *bounds, version, *context)


def _value_before(text: str, metric: Metric, start: int) -> re.Match[str] | None:
    """Reads a number as in "218 unit tests"."""
    near = max(start - 50, text.rfind("\n", max(start - 50, 0), start) + 1)
    if metric.shape not in _BEFORE or not _DIGIT.search(text, near, start):
        return None
    match = _BEFORE[metric.shape].search(text, near, start)
    is_apart = match and match["kind"].strip() in ("of", "for", "in", "to", "and", "with", "on")
    return None if not match or is_apart or say.A_DIFFERENCE.search(match["kind"] + " ") else match


def _value_after(text: str, metric: Metric, start: int, end: int) -> re.Match[str] | None:
    """Reads a number as in "tests: 218". In "tests 501 errors" and "passed 3 flags" the word is a verb."""
    match, word = _AFTER[metric.shape].match(text, end), text[start:end].lower()
    if match is None or word in ("passed", "passing"):
        return None
    if metric not in say.METRICS:  # its owner has named it, so it is no verb, and may have a unit
        return match
    is_a_verb = word.isascii() and not match["link"].strip(" *`")
    is_no_count = metric.shape == COUNT and (is_a_verb or _counts_something_else(text, match.end()))
    return None if is_no_count or match["unit"] else match


def _is_measured(metric: Metric, before: str, kind: str, after: str) -> bool:
    """Whether a sentence gives the value itself, and not a goal, a former value, a part or a difference."""
    aside = after.partition("(")[0] if _DIGIT.search(after) else after
    return not (
        say.NOT_A_MEASUREMENT.search(f"{before} {kind} {aside}")
        or say.OUTDATED.search(f"{before} {aside}")
        or before.count('"') % 2
        or (metric.shape == COUNT and say.A_DIFFERENCE.search(before))
        or say.PARTIAL.match(after)
        or (say.HAS_CHANGED.match(after) and _DIGIT.search(after[:8]))
    )


def _context(document: Document, metric: Metric, at: int) -> records.Context | None:
    """Returns a number's context, or None in a sample, a comment, a plan or a list of goals."""
    markdown = document.markdown
    block = covering(markdown.blocks, at)
    if at < markdown.body or covering(markdown.comments, at):
        return None
    if block and (metric.shape != PORT or block.text not in SHELLS):
        return None
    context = records.setting(document, at)
    is_a_goal = any(map(say.NOT_A_MEASUREMENT.search, records.labels(document, at)))
    return None if is_a_goal or context.tense in (Tense.TO_DO, Tense.EXAMPLE) else context


def _subject(metric: Metric, before: str, kind: str, after: str) -> frozenset[str]:
    """A later count of a sentence has a subject of its own, or else that of the first."""
    narrowed = _NARROWED.match(after) if metric.shape != VERSION else None
    clauses = _ANOTHER_COUNT.split(before) if metric.grows else _CLAUSE.split(before)[-1:]
    first = _words(clauses[0]) - _METRIC_WORDS if len(clauses) > 1 else frozenset()
    own = _words(_name_before(clauses[-1], metric)) or first
    return own | _words(f"{kind} {narrowed[1] if narrowed else ''}")


def _counts_something_else(text: str, at: int) -> bool:
    """Whether another noun follows, as in "Tests: 12 files"."""
    following = text[at : at + 14].lstrip("*` ").split(" ")[0].rstrip(".,;)\n").lower()
    is_a_word = following.isascii() and following.isalpha()
    return is_a_word and following not in say.GENERIC and not text.startswith("\n", at)


def _sentence(document: Document, start: int, end: int) -> tuple[str, str]:
    """The words before and after a span on its own line. Names are left in, since they are the subject."""
    text = document.text
    before = text[max(start - _REACH, 0) : start].rpartition("\n")[2].replace("*", "")
    after = text[end : end + _REACH].partition("\n")[0].replace("*", "")
    return records.STOP.split(before)[-1], records.STOP.split(after + " ")[0]


def _entry_name(document: Document, at: int, before: str) -> frozenset[str]:
    """In "- **Search**: shipped. 35 tests.", the count is that of the entry and not of the project."""
    entry = _ENTRY.match(document.line_at(at))
    is_apart = entry and entry[1] not in before and not say.WHOLE_SUITE.search(before)
    return _words(entry[1]) - say.GENERAL_NOTE if entry and is_apart else frozenset()


def _name_before(clause: str, metric: Metric) -> str:
    """A port's service is in the line's label or just before it, whatever command stands between."""
    if metric.shape != PORT:
        return clause
    label, colon, _ = clause.partition(": ")
    return label if colon and len(label.split()) <= 4 else " ".join(clause.split()[-5:])


def _words(text: str) -> frozenset[str]:
    found = (word.lower() for word in _WORD.findall(say.GENERIC_CHINESE.sub(" ", text)))
    return frozenset(word for word in found if word not in say.GENERIC)


def _bounds(match: re.Match[str], metric: Metric) -> tuple[float, float]:
    """What the number could be, given how it is rounded."""
    parts = match.groupdict()
    digits, scale = parts["n"].replace(",", ""), _SCALES.get((parts.get("scale") or "").strip().lower(), 1)
    if metric.shape == COUNT and (
        digits.count(".") > 1 or (scale == 1 and len(digits.partition(".")[2]) == 3)
    ):
        digits = digits.replace(".", "")
    value = float(digits) * scale
    if metric.shape == PORT:
        return value, value
    zeros = 0 if "." in digits else len(digits) - len(digits.rstrip("0"))
    step = scale * (10.0**zeros if "." not in digits else 10.0 ** -len(digits.partition(".")[2]))
    if parts.get("plus") or parts["over"]:
        return value, value + max(step, value * 0.05)
    if parts["about"]:
        return value - max(step / 2, value * 0.05), value + max(step / 2, value * 0.05)
    if scale > 1 or metric.shape == PERCENT:
        step = min(step, scale)
        return value - step / 2, value + step * 0.99
    return (value - 50, value + 50) if zeros >= 2 and value >= 1000 else (value, value)


def _topic(document: Document) -> str:
    """A note with a subject of its own, and a nested instruction file, do not speak for the project."""

    def is_general(name: str) -> bool:
        parts = map(str.lower, _NAME_PART.findall(name))
        return all(part in say.GENERAL_NOTE or part in say.GENERIC for part in parts)

    if document.name in ("CLAUDE.md", "AGENTS.md", "GEMINI.md"):
        return "" if document.folder in ("", ".claude") else document.folder + "/"
    headings = document.markdown.headings
    title = document.derive(front_matter).get("name") or (
        headings[0].text if headings and headings[0].level == 1 else ""
    )
    return "" if is_general(document.name) or is_general(title) else document.path


def _addresses(document: Document, found: dict[int, Quantity]) -> Iterator[Quantity]:
    """A port in an address belongs to the service that its line names, or that the file gave that number."""
    if not any(host in document.text for host in say.HOSTS):
        return
    named = {one.text: one.subject for one in found.values() if one.metric.shape == PORT}
    for match in _ADDRESS.finditer(document.text):
        context = records.setting(document, match.start())
        before, after = _sentence(document, *match.span())
        if context.tense in (Tense.TO_DO, Tense.EXAMPLE) or say.OUTDATED.search(before + after):
            continue
        subject = _words(_name_before(before, _PORTS)) - {"http", "https", "url"}
        is_a_sample = covering(document.markdown.blocks, match.start()) or say.NOT_A_MEASUREMENT.search(
            before + after
        )
        if match["n"] in named or (0 < len(subject) <= 2 and not is_a_sample):
            yield _quantity(document, _PORTS, named.get(match["n"], subject), match, context)


def _releases(document: Document, lower: str) -> Iterator[Quantity]:
    """Versions without the word: a dated record of an upgrade, and an entry such as "- Gateway: 2.1"."""
    if not _DOTTED.search(lower):
        return
    for match in _UPGRADE.finditer(document.text) if any(word in lower for word in say.UPGRADES) else ():
        before, after = _sentence(document, *match.span())
        subject = _words(match["name"] or "") or _words(_CLAUSE.split(before)[-1].rpartition(":")[2])
        context = _context(document, _VERSIONS, match.start())
        is_done = _OF_A_RELEASE.search(match[0]) and not say.NOT_A_MEASUREMENT.search(f"{before} {after}")
        if subject and is_done and context and context.day:
            yield _quantity(document, _VERSIONS, subject - {"version"}, match, context)._replace(topic="")
    for match in _NAMED_RELEASE.finditer(document.text) if document.name in _PROFILES else ():
        subject, context = _words(match["name"]), _context(document, _VERSIONS, match.start("value"))
        if subject and context:
            yield _quantity(document, _VERSIONS, subject, match, context)._replace(topic="", is_bare=True)


def _under_headings(document: Document, found: list[Quantity]) -> list[Quantity]:
    """A heading or a list's lead is the subject if it is a name, or if the metric recurs under others."""
    labels = [(records.labels(document, quantity.start) or [""])[0] for quantity in found]
    places: dict[tuple[Metric, frozenset[str]], set[frozenset[str]]] = {}
    owners = [frozenset() if date_in(label) else _words(label) - say.GENERAL_NOTE for label in labels]
    for quantity, owner in zip(found, owners, strict=True):
        places.setdefault((quantity.metric, quantity.subject), set()).update([owner] if owner else [])
    return [
        quantity._replace(subject=quantity.subject | owner)
        if len(places[quantity.metric, quantity.subject]) > 1
        or (_NAME_LIKE.search(label) and len(owner) == 1 and not quantity.subject)
        else quantity
        for quantity, owner, label in zip(found, owners, labels, strict=True)
    ]
