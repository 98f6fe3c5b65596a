"""The routes of a server that a note gives, whole and with their parameters."""

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.core.patterns import regex

_ROUTE = regex(r"/(?:(?<=[ `(|*]/)|(?<=:\d{4}/))(?=[a-z])(?:[\w-]++|[:{<\[][\w:]++[}>\]]?+|/)++(?![*]|\.\w)")
_MOST_SEGMENTS = 6


def routes(document: Document) -> list[Reference]:
    """Returns those of several segments. The code may have put such a route together from its parts."""
    markdown, found = document.markdown, []
    for match in _ROUTE.finditer(document.text if document.is_markdown else "", markdown.body):
        route = match[0].rstrip("/")
        if 1 < route.count("/") <= _MOST_SEGMENTS and not covering(markdown.comments, match.start()):
            found.append(Reference("name", match.start(), match.start() + len(route), route, route))
    return found


def parts_of(route: Reference) -> list[Reference]:
    """Returns each start and each end of a route, without slashes around it, the longest first."""
    segments = route.text.split("/")[1:]
    starts = ("/".join(segments[:count]) for count in range(1, len(segments) + 1))
    ends = ("/".join(segments[count:]) for count in range(1, len(segments)))
    places = [(route.start + 1, part) for part in starts] + [(route.end - len(part), part) for part in ends]
    parts = (Reference("name", at, at + len(part), part, part) for at, part in places)
    return sorted(parts, key=lambda part: -len(part.text))
