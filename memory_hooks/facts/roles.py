"""What a name was to a file: a definition, a variable, an option, a route, a key, or just a word."""

from collections.abc import Iterator
from enum import Enum
from itertools import islice

from memory_hooks.core.patterns import regex
from memory_hooks.facts.definitions import definitions_of
from memory_hooks.facts.languages import SOURCE_SUFFIXES, code_of, is_a_comment
from memory_hooks.facts.presence import name_places

_MOST_PLACES, _REACH = 100, 200
_OF_DATA = (".json", ".jsonc", ".yaml", ".yml", ".toml", ".xml", ".html")  # whose strings may be prose
_OF_STYLES = (".css", ".scss", ".less")  # whose variables are written as options are
_QUOTES = ("'", '"', "`")
_USAGE = (" <", " [")  # what follows a command's name in a string such as "serve <port>"
_WITH_BACKTICK_STRINGS = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".go")
_READS = regex(r"(?i)(?:env\w*[\w.:]*[(\[.=:!]+ ?|\benv = |secrets\.)[\"']?$|\$\{?$")
_LISTS_VARIABLES = regex(r"process\.env|import\.meta\.env|BaseSettings")
_OF_OPTIONS = regex(r"(?i)argument|option|flag|\bopt|\blong\b|\bcase\b|argv|(?:==|\" =) ?[\"']|\.on\(")
_A_REQUEST = regex(r"(?i)(?:requests|httpx|axios|client|session|http)\.\w+\(|\bfetch\(")


class Role(Enum):
    """From the surest sign that the name was our own, to the least, as a finding says it."""

    VARIABLE = "is no longer read"
    DEFINITION = "is no longer defined"
    OPTION = "is no longer an option"
    ROUTE = "is no longer a route"
    FIELD = "is no longer set"
    STRING = "is no longer in the code"
    SETTING = "is no longer a setting"
    USE = "is no longer used"
    MENTION = "is no longer mentioned in the code"


def role_in(path: str, text: str, name: str) -> Role | None:
    """Returns a name's role, or None if it is only in comments, or is a flag or route that is passed on."""
    places = list(_around(text, name.removeprefix("--")))
    if not places:
        return None
    if name.startswith("--") and path.endswith(_OF_STYLES):
        return Role.SETTING
    if name.startswith("--"):
        return Role.OPTION if path.endswith(SOURCE_SUFFIXES) and any(map(_is_an_option, places)) else None
    if name.startswith("/"):
        return Role.ROUTE if any(map(_is_a_route, places)) else None
    if name.isupper() and any(_reads_it(before, after, text) for before, after in places):
        return Role.VARIABLE
    is_source = path.endswith(SOURCE_SUFFIXES)
    if not is_source and any(_is_a_key_or_a_value(one) or _opens_an_entry(path, one) for one in places):
        return Role.SETTING
    if path.endswith(_OF_DATA):
        return Role.MENTION
    if defined := definitions_of(name, path, text):
        return Role.FIELD if all(one.is_a_binding for one in defined) else Role.DEFINITION
    quotes = _QUOTES if path.endswith(_WITH_BACKTICK_STRINGS) else _QUOTES[:2]  # elsewhere they are Markdown
    if any(before[-1:] in quotes and after.startswith((before[-1], *_USAGE)) for before, after in places):
        return Role.STRING
    return (
        Role.USE if is_source and any(True for _ in name_places(code_of(path, text), name)) else Role.MENTION
    )


def is_set_apart(text: str, name: str) -> bool:
    """Whether some line has the name as a string, a key or a value, and not only among other words."""
    return any(place[0].endswith(_QUOTES) or _is_a_key_or_a_value(place) for place in _around(text, name))


def _around(text: str, name: str) -> Iterator[tuple[str, str]]:
    """What stands before the name, with the end of the lines above, and after it on its line."""
    for at in islice(name_places(text, name), _MOST_PLACES):
        before = text[max(at - _REACH, 0) : at]
        if not is_a_comment(before.rpartition("\n")[2]):
            yield before, text[at + len(name) : at + len(name) + _REACH].partition("\n")[0]


def _reads_it(before: str, after: str, text: str) -> bool:
    is_a_field = before.rstrip(" ").endswith(("\n", "{")) and after[:1] in ":, " and after[:2] != " ="
    return bool(
        (_READS.search(before) and after[:4] != '"] =') or (is_a_field and _LISTS_VARIABLES.search(text))
    )


def _is_an_option(place: tuple[str, str]) -> bool:
    before, after = place
    line = before.rpartition("\n")[2].removesuffix("--")
    if before.endswith("--") and not line.rpartition("|")[2].strip():  # a case of a shell script
        return after[:1] in (")", "|", "=")
    call = before if len(line.split()) <= 2 and "(" not in line else line  # it may begin on a line above
    return line.endswith((*_QUOTES, ", ")) and bool(_OF_OPTIONS.search(call) or "_argument" in after)


def _is_a_route(place: tuple[str, str]) -> bool:
    line = place[0].rpartition("\n")[2]
    starts_a_string = line.rstrip("ABCDEFGHIJKLMNOPQRSTUVWXYZ ").endswith(_QUOTES) or not line.strip()
    return starts_a_string and not _A_REQUEST.search(line)


def _opens_an_entry(path: str, place: tuple[str, str]) -> bool:
    """A schema or a server's settings may put only a space between a key and its value."""
    is_first = not place[0].rpartition("\n")[2].strip()
    return is_first and not path.endswith(_OF_DATA) and place[1].startswith(" ")


def _is_a_key_or_a_value(place: tuple[str, str]) -> bool:
    if place[0].endswith("<") and place[1][:1] in (">", " "):  # an element of XML
        return True
    before, after = place[0].rpartition("\n")[2].rstrip(" \t\"'"), place[1].lstrip(" \"'")
    return (not before.strip(" \t-[{") or before.endswith((":", "=", "[", "{", ","))) and after[:1] in ":=,]}"
