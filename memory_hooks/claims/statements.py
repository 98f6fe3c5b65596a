"""Versions in memory, each with the name that stands before it."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.claims.document import Document
from memory_hooks.core.patterns import regex, vocabulary

# This starts with a digit, which the matcher can skip ahead to.
_NUMBER = regex(
    r"[0-9](?<=[ (（@=^~≥vV`*|本号为是:：][0-9])[0-9]{0,3}+"
    r"(?:\.[0-9]{1,4}+){0,3}+(?:\.x|\+(?!\d))?(?![A-Za-z0-9%/_]|[.,:–-]\d|[-\u2011][a-z]{4})"
)
_NAME_BEFORE = regex(
    r"(?<![A-Za-z0-9_/.@-])(?P<name>"
    r"(?:(?:[Cc]urrent|[Ll]atest|App|Project|Package|Tailwind"
    r"|React) )?[A-Za-z@][A-Za-z0-9_./@-]{0,40}?|\.NET|(?:当前|最新|目前)?版本号?)"
    r"(?P<link>[*`]{0,3}(?: [Vv]ersion| ?版本)?[*`]{0,3}"
    r"(?:[:：][*]{0,2} ?| ?\| ?| is | ?[(（]| ?[为是] ?| |@|(?===|>=)|(?<=[本号]))[*`]{0,3}"
    r"(?:[vV^~]|[>=]= ?|≥ ?)?)$"
)
_OPENS_AN_ENTRY = regex(r"[-+*` ]*v?")
_COMMON = vocabulary("""
    a adr all and are at by day every for from has in issue item last level line lines of on only option or
    over part pattern phase pr priority round rule score section session step task than the tier to top total
    week with
""")


class Statement(NamedTuple):
    name: str
    link: str  # what stands between the name and the value
    value: str
    text: str
    start: int
    end: int

    @property
    def shown(self) -> str:
        """The statement as it is written, unless markup stands between the name and the value."""
        return self.text if set(self.text).isdisjoint("(（|*`") else f"{self.name} {self.value}"


def versions(document: Document) -> list[Statement]:
    """Returns each number that may be a version. Most turn out to be nothing that a manifest declares."""
    text = document.text if document.is_markdown else ""
    return [
        Statement(name, link, number[0], text[start : number.end()], start, number.end())
        for number in _NUMBER.finditer(text)
        for name, link, start in _name_before(text, number.start(), number[0])
    ]


def among_others(document: Document) -> set[Statement]:
    """Returns the statements whose line gives their name another version, with as many parts."""
    groups: dict[tuple[int, str, int], list[Statement]] = {}
    for one in document.derive(versions):
        groups.setdefault((document.position(one.start)[0], one.name, one.value.count(".")), []).append(one)
    return {one for group in groups.values() if len({one.value for one in group}) > 1 for one in group}


def _name_before(text: str, at: int, number: str) -> Iterator[tuple[str, str, int]]:
    """Yield the name, its link and where they start. A whole version that opens an entry needs no name."""
    lead = text[max(at - 60, 0) : at].rpartition("\n")[2]
    word = lead.rstrip(" (（>=^~≥`*|:：").rpartition(" ")[2].lstrip("*`")
    if number.count(".") > 1 and _OPENS_AN_ENTRY.fullmatch(lead):
        link = "v" if lead.endswith("v") else ""
        yield "", link, at - len(link)
    elif (word[-1:].isalpha() or word.endswith("@")) and word.lower() not in _COMMON:
        reach = 24 if word in ("is", "v") or "ersion" in word else 10
        if match := _NAME_BEFORE.search(lead, max(lead.rfind(word) - reach, 0)):
            yield match["name"], match["link"], at - len(lead) + match.start()
