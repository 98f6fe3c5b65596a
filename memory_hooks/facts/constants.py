"""The lines, in any language, that give a name a value."""

from typing import NamedTuple

from memory_hooks.core.patterns import regex
from memory_hooks.core.search import lines_with
from memory_hooks.facts.languages import is_a_comment

_LITERAL = regex(
    r"""(-?\d[\d_]{0,20}(?:\.\d{1,12})?)[uUlLfF]{0,3}|"([^"\\$\n{]*)"|'([^'\\\n]*)'|([Tt]rue|[Ff]alse)"""
)
_GIVEN = regex(
    r"""["']?(?:(?: ?: ?[\w&'\[\]. ]{1,40}?| +\w+)? *(?::=|=>|=(?!=))|[:,]) *(?:Field\((?:default=)?)?"""
    r"""("[^"]*"|'[^']*'|[\w.-]+)( ?[*<+(])?"""
)
_DECLARES = regex(r"\b(?:const|final|readonly|define)\b")
_NEEDING_NO_QUOTES = (".yaml", ".yml", ".ini", ".cfg", ".conf", ".properties")

Value = float | str


class Constant(NamedTuple):
    value: Value | None  # None where it is computed
    path: str
    line: int
    is_declared: bool  # as a constant, and not as an argument or a key


def literal(text: str, may_be_bare: bool) -> Value | None:
    match = _LITERAL.fullmatch(text)
    if match is None:
        return text if may_be_bare else None
    if match[4]:
        return match[4].lower()
    inner = (match[1] or "").replace("_", "") or match[2] or match[3] or ""
    return float(inner) if match[1] or (inner.isascii() and inner.isdigit()) else inner


def constants(path: str, text: str, name: str) -> list[Constant]:
    found = []
    for number, line in lines_with(text, name):
        before, _, rest = line[:600].partition(name)
        match = _GIVEN.match(" =" + rest if "#define" in before else rest)
        if match and not is_a_comment(before):
            value = None if match[2] else literal(match[1], may_be_bare=path.endswith(_NEEDING_NO_QUOTES))
            is_declared = bool(_DECLARES.search(before)) or (name.isupper() and not before.strip())
            found += [Constant(value, path, number, is_declared)] if value is not None or is_declared else []
    return found
