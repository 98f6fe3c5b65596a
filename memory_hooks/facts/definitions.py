"""The one recogniser of what a source file defines. A comment or a string defines nothing.

The patterns lean towards yes, because a wrong no would call a citation broken.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memory_hooks.core.patterns import compiled, regex, vocabulary
from memory_hooks.core.search import phrase_places
from memory_hooks.facts.languages import ANY_DEFINITION, code_of, language_of, names_several

_BINDING_FIELDS = vocabulary(
    "body orelse finalbody handlers cases targets target elts name items optional_vars"
)
_LONGEST_LEAD, _LONGEST_HEAD = 300, 2500  # characters of a definition before its name, and from there on
_WORD = regex(r"[\w$]+")
_SEPARATOR = regex(r"::|->|[.#\\]")
_DECORATION = regex(r"(?<=\w)(?:\(.*\)|<.*>|\[.*\]|[?!=])$|^[(*$]+|\)(?=\.)")


class Definition(NamedTuple):
    name: str
    start: int  # in the code without its comments and strings, whose lines have the same numbers
    is_a_binding: bool


def definitions(path: str, text: str) -> list[Definition]:
    code = code_of(path, text)
    return list(_definitions_in(path, code, code, ""))


def definitions_of(name: str, path: str, text: str, any_case: bool = False) -> list[Definition]:
    """Finds one name's definitions, which is quicker. Their `start` is not meaningful."""
    code = code_of(path, text)
    if any_case:
        name, code = name.lower(), code.lower()
    near = "\n\n".join(_passages_with(name, code))
    return [one for one in _definitions_in(path, code, near, name) if one.name == name] if near else []


def _passages_with(name: str, code: str) -> Iterator[str]:
    """Yields the code around each use of the name, from the line above it to the end of its paragraph."""
    end = 0
    for at in phrase_places(code, name):
        if at >= end:
            before = "\n".join(code[max(at - _LONGEST_LEAD, 0) : at].split("\n")[-2:])
            after = code[at : at + _LONGEST_HEAD].partition("\n\n")[0]
            end = at + min(len(after), _LONGEST_HEAD // 2)  # a later use may need more of what follows
            yield before + after


def _definitions_in(path: str, code: str, near: str, sought: str) -> Iterator[Definition]:
    """A list of names, as in an enum, is sought in all the code, and a single name in the `near` part."""
    language = language_of(path)
    patterns = [*(language.definitions or ANY_DEFINITION), *language.bindings] if language else ANY_DEFINITION
    for pattern in patterns:
        is_a_binding = bool(language and pattern in language.bindings)
        matches = compiled(pattern, re.MULTILINE).finditer(code if names_several(pattern) else near)
        for match in (match for match in matches if sought in match[1]):
            words = () if "-" in match[1] else _WORD.finditer(match.string, *match.span(1))
            names = {match[1]: match.start(1)} | {word[0]: word.start() for word in words}
            yield from (Definition(name, at, is_a_binding) for name, at in names.items())


def last_name(symbol: str) -> str:
    """Returns the last name of a symbol, such as `charge` of `Card.charge()`."""
    parts = _SEPARATOR.split(_DECORATION.sub("", symbol.strip()[:300]))
    return next(filter(None, reversed(parts)), symbol)


def defines(path: str, text: str, symbol: str) -> bool | None:
    """Whether a file defines a symbol, such as `Class.method`. None if its language is not known."""
    language = language_of(path)
    if language is None or not language.definitions:
        return None
    symbol = _DECORATION.sub("", symbol.strip()[:300])
    *owners, name = parts = [part for part in _SEPARATOR.split(symbol) if part] or [""]
    if name not in text and not language.any_case:
        return False
    if ".py" in language.suffixes and (plain := _at_a_glance(code_of(path, text), owners, name)) is not None:
        return plain
    if ".py" in language.suffixes and (outline := _python_outline(text)) is not None:
        dotted = "." + ".".join(parts[1:] if owners and f"/{owners[0]}.py" in f"/{path}" else parts)
        return any(qualified.endswith(dotted) for qualified in outline)
    fold = str.lower if language.any_case else str
    is_owned = all(fold(owner) in fold(code_of(path, text) + path) for owner in owners[-1:])
    spellings = {symbol, name} if is_owned else {symbol}
    return any(definitions_of(one, path, text, language.any_case) for one in spellings)


def _at_a_glance(code: str, owners: list[str], name: str) -> bool | None:
    """The answer for Python where it is plain to see, since parsing is slow."""
    word = re.escape(name)
    if owners:
        body = re.search(rf"\nclass {re.escape('.'.join(owners))}\b.*+(?:\n(?![^\s)]).*+)*", "\n" + code)
        return True if body and re.search(rf"def {word}\(", body[0]) else None
    lines = [line for line in code.split("\n") if name in line]
    if any(re.search(rf"(?:def|class|type) +{word}\b|^{word}(?::[^=]++| )=(?!=)", line) for line in lines):
        return True
    return None if any(re.search(rf"{word}\b[\w ,)\]]*[=:]", line) for line in lines) else False


@lru_cache(maxsize=64)
def _python_outline(text: str) -> frozenset[str] | None:
    """Every definition, as `.Class.method`. None if this Python cannot parse the file."""
    import ast
    import warnings

    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    outline, bases = set(), []
    waiting: list[tuple[ast.AST, str]] = [(tree, "")]
    while waiting:
        node, owner = waiting.pop()
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            owner = f"{owner}.{node.name}"
            outline.add(owner)
            bases += [
                (owner, f".{base.id}.") for base in getattr(node, "bases", ()) if isinstance(base, ast.Name)
            ]
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            outline.add(f"{owner}.{node.id}")
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            outline.add(f"{owner.rpartition('.')[0]}.{node.attr}")
        for value in (getattr(node, field, None) for field in _BINDING_FIELDS):
            waiting += [
                (child, owner)
                for child in (value if isinstance(value, list) else [value])
                if isinstance(child, ast.AST)
            ]
    for heir, base in reversed(bases):
        outline |= {f"{heir}.{name.removeprefix(base)}" for name in outline if name.startswith(base)}
    return frozenset(outline)
