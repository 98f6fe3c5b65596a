"""The names whose code differs between two versions of a file, each with a line from before and from after.

A definition runs from the line that names it to the next that is indented no further. That holds for
formatted code in any language.
"""

from collections.abc import Iterator
from typing import NamedTuple

from memory_hooks.core.patterns import regex
from memory_hooks.core.search import has_phrase
from memory_hooks.facts.definitions import definitions
from memory_hooks.facts.languages import SOURCE_SUFFIXES, code_of, is_a_comment, language_of
from memory_hooks.facts.replacements import new_name

_KEY = regex(r"""[\s-]*["']?([A-Za-z_][\w.-]*)["']? *[:=]""")
# A line that gives the old release gets a finding, and no other is false.
_A_RELEASE = regex(r"\d+\.\d[\w.-]*|(?<=[a-z-])\d+")
_A_LOCAL = regex(r"[ \t]+(?:const|let|var|val)(?: mut)? ")
_MODIFIERS = regex(r"(?m)^(?:(?:pub(?:\(\w+\))?|public|protected|internal|export|readonly|final) )+")
_CLOSERS = (")", "]", "{", "where")  # they carry on a head that was too long for its line
# How likely a line about the name is to be false now. A changed body counts by its share of changed lines.
SWAPPED, _HEAD_CHANGED = 3.0, 2.0


class Edited(NamedTuple):
    name: str
    weight: float
    old: str
    new: str


def swap_of(name: str, path: str, removed: list[str], added: list[str]) -> Edited | None:
    """The first of the removed lines that came back with another name in this one's place."""
    old, new = ([_without_remark(path, line) for line in lines] for lines in (removed, added))
    renamed = new_name("\n".join(old), "\n".join(new), name)
    if renamed and not renamed.endswith("." + name):  # which is the same name, reached in another way
        was = next(line for line in old if has_phrase(line, name))
        return Edited(name, SWAPPED, was, next(line for line in new if renamed in line))
    return None


def edited_names(path: str, old_text: str, new_text: str) -> Iterator[Edited]:
    """The definitions and keys that had a line replaced. What only grows or moves makes no line false."""
    before, after = _bodies(path, old_text), _bodies(path, new_text)
    for name, old in before.items():
        new = after.get(name, [])
        went, came = [line for line in old if line not in new], [line for line in new if line not in old]
        if went and came and _is_rewritten(went[0], came) and not _only_modifiers_differ(went, came):
            share = max(len(went), len(came)) / max(len(old), len(new))
            yield Edited(name, _HEAD_CHANGED if old[0] != new[0] else share, went[0], came[0])


def _is_rewritten(line: str, replacements: list[str]) -> bool:
    """A line that was only wrapped, annotated or given a later release says what it did."""
    old, new = (
        _A_RELEASE.sub("", text).replace(" ", "").rstrip(":{,;") for text in (line, "".join(replacements))
    )
    return old != new and not new.startswith((old + "->", old + ":"))


def _only_modifiers_differ(went: list[str], came: list[str]) -> bool:
    old, new = (_MODIFIERS.sub("", "\n".join(lines)) for lines in (went, came))
    return old == new


def _bodies(path: str, text: str) -> dict[str, list[str]]:
    """A line belongs to the innermost definition around it, so a method's change is not its class's."""
    heads, bodies = _heads(path, text), dict[str, list[str]]()
    around: list[tuple[int, str]] = []
    for number, (line, bare) in enumerate(
        zip(text.split("\n"), code_of(path, text).split("\n"), strict=True)
    ):
        code = _without_remark(path, line)
        if not code or not bare.strip(' \t"'):  # a comment, or a line of a docstring
            continue
        indent = len(line) - len(line.lstrip())
        while (
            around and indent <= around[-1][0] and not (indent == around[-1][0] and code.startswith(_CLOSERS))
        ):
            around.pop()
        around += [(indent, heads[number])] if number in heads else []
        if around and code.strip("{}();,") and not code.startswith(("@", "#[")):
            bodies.setdefault(around[-1][1], []).append(code)
    return bodies


def _without_remark(path: str, line: str) -> str:
    language = language_of(path)
    mark = " // " if language and language.noise.startswith("//") else " # "
    return "" if is_a_comment(line) else line[:400].partition(mark)[0].strip()


def _heads(path: str, text: str) -> dict[int, str]:
    """The name that each line defines, by the line's index. In a file of settings, that is its key."""
    if not path.endswith(SOURCE_SUFFIXES):
        return {at: key[1] for at, line in enumerate(text.split("\n")) if (key := _KEY.match(line))}
    code, found, line, counted = code_of(path, text), dict[int, str](), 0, 0
    for one in sorted(definitions(path, text), key=lambda one: one.start):
        line, counted = line + code.count("\n", counted, one.start), one.start
        lead = code[code.rfind("\n", 0, one.start) + 1 : one.start]
        if not (_A_LOCAL.fullmatch(lead) or (one.is_a_binding and lead[:1].isspace())):
            found.setdefault(line, one.name)
    return found
