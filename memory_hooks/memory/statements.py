"""What memory says that the repository can confirm: versions, and the values of constants."""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.memory.document import Document
from memory_hooks.patterns import regex
from memory_hooks.repo.constants import NAME

_NUMBER = regex(
    r"(?<![\d.,/#_-])(?:(?<=[vV])|(?<![A-Za-z]))\d{1,4}(?:\.\d{1,4}){0,3}(?:\.x|\+(?!\d))?(?![A-Za-z0-9%/_]|[.,:–-]\d)"
)
_NAME_BEFORE = regex(
    r"(?<![A-Za-z0-9_/.@-])(?P<name>(?:(?:[Cc]urrent|[Ll]atest|App|Project|Package|Tailwind|React) )?[A-Za-z@][A-Za-z0-9_./@-]{0,40}?|(?:当前|最新|目前)?版本号?)"
    r"(?P<link>[*`]{0,3}(?: [Vv]ersion| ?版本)?[*`]{0,3}(?:[:：][*]{0,2} ?| ?\| ?| is | ?[(（]| ?[为是] ?| |@|(?===|>=)|(?<=[本号]))[*`]{0,3}(?:[vV^~]|[>=]= ?|≥ ?)?)$"
)
_COMMON = frozenset(
    """a adr all and are at by day every for from has in is issue item last level line lines of on only option or over part
    pattern phase pr priority round rule score section session step task than the tier to top total week with""".split()
)
_CONSTANT = regex(
    rf"(?<![A-Za-z0-9_$-])(?P<name>{NAME})[`*]{{0,3}}(?: constant)?"
    r"(?P<link> ?= ?|[:：]\*{0,2} | (?:is|equals)(?: set to| currently| now)? | \((?:currently |= ?)?| \| | ?(?:的值)?[为是] ?)[`*]{0,3}"
    r"""(?P<value>-?\d{1,3}(?:[,_]\d{3}){1,4}(?!\d)|-?\d{1,15}(?:\.\d{1,9})?|"[^"\n]{1,80}"|'[^'\n]{1,80}'|[Tt]rue|[Ff]alse)(?![A-Za-z0-9_%]|[.,:/–-]\d)"""
)


class Statement(NamedTuple):
    kind: str  # "version" or "constant"
    name: str
    link: str  # what stands between the name and the value
    value: str
    text: str
    start: int
    end: int


def statements(document: Document) -> list[Statement]:
    """Candidates only: most names turn out to be nothing that the repository declares."""
    return [*_versions(document.text), *_constants(document.text)] if document.is_markdown else []


def _versions(text: str) -> Iterator[Statement]:
    for number in _NUMBER.finditer(text):
        at = number.start()
        lead = text[max(at - 60, 0) : at].rpartition("\n")[2]
        last = lead.rsplit(None, 1)[-1:]
        if (
            not last
            or (last[0].lower() in _COMMON and last[0] != "is")
            or not any(map(str.isalpha, lead[-12:]))
        ):
            continue
        if match := _NAME_BEFORE.search(lead, max(len(lead) - sum(map(len, lead.split()[-4:])) - 4, 0)):
            start = at - len(lead) + match.start()
            yield Statement(
                "version",
                match["name"],
                match["link"],
                number[0],
                text[start : number.end()],
                start,
                number.end(),
            )


def _constants(text: str) -> Iterator[Statement]:
    for match in _CONSTANT.finditer(text):
        name, start = match["name"], match.start()
        if "_" in name or text[max(start - 1, 0)] in "`.":  # any other word has to be marked as code
            yield Statement("constant", name, match["link"], match["value"], match[0], start, match.end())
