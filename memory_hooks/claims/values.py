"""Values in memory: any number, and a value that is given for a name."""

from typing import NamedTuple

from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.metrics import OUTDATED
from memory_hooks.core.patterns import Wording, regex, words

# Talk of a value that was or may be, as against saying that it is the one in use.
_OF_ANOTHER_TIME = (
    words(
        r"depuis|seit|desde|since|before|until|prior|from|unlike|instead|vs\.?|versus|e\.g\.|example"
        r"|upgrad\w+|downgrad\w+|migrat\w+|bump\w*|introduced|added|removed|dropped|deprecated|fixed|broke"
        r"|will|would|could|consider|try|rais\w+|rose|lower\w*|increas\w+|chang\w+|newer|older|earlier"
        r"|upstream|don't|avoid",
        "升级|降级|迁移|之前|以前|自从|不要|不再|不支持|例如|计划|改为",
    )
    + r"|->|→|\d to $"
)
OF_ANOTHER_TIME = Wording(_OF_ANOTHER_TIME)
# These words may as well tell how the value in use works: "it stops after 3 tries".
_HEDGES = words(r"after|than|not|no|never|if|when|unless|set|setting|overrid\w+", "如果|设置")
TALK = Wording(f"{_OF_ANOTHER_TIME}|{_HEDGES}")
_NUMBER = regex(
    r"(?a)[0-9](?<![\d#_.,][0-9])(?<![A-Za-uw-z][0-9])(?:\d{0,2}(?:[,_]\d{3})++|\d*+(?:\.\d++)*+)"
)
_IN_A_NAME = regex(r"[\w./-]v$")
_START_OF_AN_ID = regex(r"[A-Z]{2}-(?:\d+-)*$")
_NAME = (
    r"_?[A-Z][A-Z0-9]*+(?:_[A-Z0-9]++)++|[A-Z]{4,}+(?![a-z\d])|[A-Za-z][a-z]++(?:[A-Z][a-z0-9]*+)++"
    r"|[a-z][a-z\d]*+(?:[_-][a-z\d]++)++"
)
_VALUE = (
    r"[`*]{0,3}(?: constant)?"
    r"(?P<link> ?= ?|[:：]\*{0,2} | (?:is|equals)(?: set to| currently| now)? | defaults to "
    r"| \((?:currently |default:? |= ?)?| \| | ?(?:的值)?[为是] ?)[`*]{0,3}"
    r"""(?P<value>-?\d{1,3}(?:[,_]\d{3}){1,4}(?!\d)|-?\d{1,15}(?:\.\d{1,9})?|"[^"\n]{1,80}"|'[^'\n]{1,80}'"""
    r"|[Tt]rue|[Ff]alse|(?<=`)[a-z][\w.-]{1,40}(?=`))(?![A-Za-z0-9_%]|[.,:/–-]\d)"
)
# Each pattern starts with a fixed character, which the matcher can skip ahead to.
_IN_CODE = regex(rf"`(?:\w{{1,40}}+\.){{0,3}}(?P<name>{_NAME}){_VALUE}")
_SNAKE = regex(rf"(?P<name>_(?<=[A-Z0-9]_)[A-Z0-9_]{{1,80}}+){_VALUE}")
FOLLOWED_BY_A_VALUE = regex(f"¤{_VALUE}")  # the mark stands for a name
_SNAKE_START = regex(r"(?<![A-Za-z0-9_$-])_?[A-Z][A-Z0-9]{0,40}+$")


class NamedValue(NamedTuple):
    name: str
    link: str  # what stands between the name and the value
    value: str
    start: int
    end: int


def numbers(document: Document) -> list[tuple[int, str]]:
    """Each number or version with its place, as it is written."""
    text = document.text if document.is_markdown else ""
    found = _NUMBER.finditer(text)
    return [(match.start(), match[0]) for match in found if not _is_a_label(text, *match.span())]


def _is_a_label(text: str, start: int, end: int) -> bool:
    """The number of an item or a heading, or the end of a longer name such as `IPv6` or `REQ-7`."""
    before = text[max(start - 12, 0) : start]
    opens_the_line = not before.rpartition("\n")[2].strip(" #>*") and text.startswith((". ", ") "), end)
    is_in_an_id = _START_OF_AN_ID.search(before)
    return opens_the_line or bool(is_in_an_id) or bool(_IN_A_NAME.search(before))


def named_values(document: Document) -> list[NamedValue]:
    """`SNAKE_CASE` counts anywhere. Any other name has to be marked as code."""
    text = document.text if document.is_markdown else ""
    matches = {match.end(): (match.start("name"), match) for match in _IN_CODE.finditer(text)}
    for match in _SNAKE.finditer(text):
        if head := _SNAKE_START.search(text, max(match.start() - 42, 0), match.start()):
            matches[match.end()] = head.start(), match
    return [
        NamedValue(text[start : match.end("name")], match["link"], match["value"], start, end)
        for end, (start, match) in sorted(matches.items())
    ]


def is_talk(document: Document, start: int, end: int, reach: int = 3, talk: Wording = TALK) -> bool:
    """Whether a value is only talked about, by the words within `reach` of it, or is hidden."""
    markdown = document.markdown
    if start < markdown.body or covering(markdown.comments, start):
        return True
    before, after = records.sentence(document, start, end)
    near = (
        " ".join([*before.rpartition("(")[2].split()[-reach:], *after.lstrip(":：-–—").split()[: reach - 1]])
        + " "
    )
    is_quoted = before.count('"') % 2 and not covering(markdown.blocks, start)
    return bool(is_quoted) or talk.search(near) or talk.search(before[-8:]) or OUTDATED.search(near)
