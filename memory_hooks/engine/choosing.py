"""Reading the change first: which lines of which notes it can have made false.

For each check, the change gives the phrases that such a line must say. One search of the notes finds them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING

from memory_hooks.agents.layouts import NoteInfo
from memory_hooks.agents.table import INSTRUCTIONS, RULE
from memory_hooks.claims.document import Document
from memory_hooks.claims.record_words import MAY_BE_ABSENT
from memory_hooks.core.paths import NO_MANIFEST, NOTES, ancestors, basename, dirname
from memory_hooks.core.patterns import Wording, lowered, regex
from memory_hooks.core.search import Phrase, Test
from memory_hooks.engine.lines import NUMBER, REACH, WITH_A_DIGIT
from memory_hooks.engine.lost_words import lost_names
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change
from memory_hooks.repo.diff import Delta

if TYPE_CHECKING:
    from memory_hooks.claims.quantities import Quantity

_WORD = regex(r"\w[\w-]*")
_OF_THE_OUTLINE = regex(r"# |[=-]{2}|```|~~~|<")
_FILE_NAME = regex(r"(?a)\w++(?:[.@+-]\w++)*+")
_BRACE_LIST = rb"\{([^\s{},]{0,200},[^\s{}]{0,200})\}"
_MOST_IN_COMPANY = 30  # of a list's entries
_FEW_LINES = 3  # a file that gains or loses no more has the length that it had

# The tests of what stands around a phrase. They see it as `¤`, in lower case.
_AS_A_NAME = Wording(r"(?:[/.`(:\[@<$]|[─-]{2} )¤|¤(?:/|:\w|\** (?:skill|(?:sub)?agent))|[{,]¤[,}]").search
_PLACE = regex(r"¤[:#](?:l?(\d{1,9})(?:[-–,/:l]+(\d{1,9}))*|[^\s`*])")
_AS_AN_ID = Wording(r"\]\(¤\)").search
_AS_LISTED = Wording(r"[`*/─-] ?¤|¤[`*/.]").search
_BESIDE_A_COUNT = Wording(
    rf"{NUMBER}\S* (?:\S+ ){{0,6}}\S*¤|¤(?:\S*[/`].{{0,60}}|\W+){NUMBER}|¤/(?:.*[:：])?\W*$|^#.*(?:/¤|¤/)"
).search
_IN_A_LONGER_NAME = regex(r"¤[.-]\w|\w[.-]¤").search
_ON_THE_WAY = regex(r"¤/(?!\d)[\w.-]*+(?<=\w)(?![*<{])").search  # to a name inside it, which a glob is not


def _stem(path: str) -> str:
    name = basename(path)
    return name[0] + name[1:].partition(".")[0]


def _gone(change: Change) -> set[str]:
    return {*change.gone, *(path for delta in change.deltas if delta.special for path in delta.paths)}


def _test_for(path: str, change: Change) -> Test:
    """What was in a folder is sought by its own name, so the folder's counts only at the end of a path."""
    if path in change.gone and not change.old.files.is_file(path):
        return lambda line: _AS_A_NAME(line) and not _ON_THE_WAY(line)
    return _AS_A_NAME


def gone_paths(change: Change) -> Iterator[Phrase]:
    for path in _gone(change):
        name, as_a_name = basename(path), _test_for(path, change)
        test = None if "." in name or name.endswith("file") else as_a_name
        yield from (Phrase(spelling, test) for spelling in _spellings(name))
        yield from (Phrase(spelling, as_a_name) for spelling in _spellings(_stem(path)))


def _spellings(name: str) -> set[str]:
    """Returns a name in both Unicode forms, and as Markdown, a shell and a URL escape it."""
    forms = {name, unicodedata.normalize("NFD", name)}
    escaped = {form.replace(sign, "\\" + sign) for form in forms for sign in "_ "}
    if name.isascii() and " " not in name:
        return forms | escaped
    from urllib.parse import quote

    return forms | escaped | set(map(quote, forms))


def _brace_lists(change: Change) -> Iterator[Phrase]:
    """`test_{a,b}.py` names a file without saying its name, so each such list in the notes is spelled out."""
    names = {name for path in _gone(change) for name in _FILE_NAME.findall(basename(path).lower())}
    for data in change.new.files.lowered(change.new.notes.prose) if names else ():
        for match in re.finditer(_BRACE_LIST, data):
            start, end = match.span()
            before, after = data[max(start - REACH, 0) : start], data[end : end + REACH]
            spelled = b" ".join(before + choice + after for choice in match[1].split(b","))
            if not names.isdisjoint(_FILE_NAME.findall(spelled.decode(errors="replace"))):
                yield Phrase(match[0].decode(errors="replace"))


def _places_in(change: Change, delta: Delta) -> Iterator[Phrase]:
    """A line number, a heading or a definition in a file that was edited."""
    path = delta.old or ""
    old, new = change.old.files.text(path), change.new.files.text(delta.new or "")
    if new.startswith(old):
        return
    test = partial(_names_a_changed_place, old.split("\n"), new.split("\n"))
    if new.count("\n") < old.count("\n") or not _keeps_its_places(change, delta):
        yield from (Phrase(name, test) for name in (basename(path), _stem(path)))
    words = set(_WORD.findall("\n".join(change.differing_lines(delta)[0]).lower()))
    if path.endswith(NOTES):
        titles = (line[5:].strip(" \"'") for line in change.differing_lines(delta)[0] if line[:5] == "name:")
        yield from map(Phrase, titles)
    elif basename(path) == ".gitignore":
        yield from (Phrase(word, _AS_A_NAME) for word in words)
    else:
        yield Phrase(basename(path), lambda line: not words.isdisjoint(_named_in_code(line)))


def _keeps_its_places(change: Change, delta: Delta) -> bool:
    """A primary note is not checked by line, so only what makes or hides a heading moves a place in it."""
    info, lines = change.new.memory.files.get(delta.new or ""), chain(*change.differing_lines(delta))
    return bool(info and not info.is_secondary) and not any(map(_OF_THE_OUTLINE.search, lines))


def _names_a_changed_place(old: list[str], new: list[str], line: str) -> bool:
    """A place that is given by its lines has not changed if those lines read as they did."""
    place = _PLACE.search(line)
    if not (place and place[1]):
        return bool(place)
    numbers = sorted(int(number) for number in place.groups() if number)
    cited = slice(max(numbers[0] - 1, 0), numbers[-1])
    return old[cited] != new[cited]


def _named_in_code(line: str) -> list[str]:
    return _WORD.findall(" ".join(span for span in line.split("`")[1::2] if "¤" not in span))


def _of_manifests(change: Change) -> list[Delta]:
    return [delta for delta in change.deltas if not all(path.endswith(NO_MANIFEST) for path in delta.paths)]


def for_citations(change: Change) -> Iterator[Phrase]:
    yield from gone_paths(change)
    yield from _brace_lists(change)
    new_notes = change.come & change.touched  # each may make another's id ambiguous
    yield from (Phrase(_stem(path), _AS_AN_ID) for path in new_notes)
    for delta in change.edited:
        if delta.new or basename(delta.old or "") == ".gitignore":
            yield from _places_in(change, delta)
    if deltas := _of_manifests(change):
        from memory_hooks.checks.citations.commands import sought

        yield from sought(change, deltas)


def _as_a_bare_name(suffix: str, as_a_name: Test, line: str) -> bool:
    """A skill, a module, a package or a route is named without the suffix of its file."""
    return bool(as_a_name(line)) and not (suffix and f"¤{suffix}" in line)


def for_names(change: Change) -> Iterator[Phrase]:
    for path in _gone(change):
        suffix = lowered(basename(path).removeprefix(_stem(path))) * change.old.files.is_file(path)
        yield Phrase(_stem(path), partial(_as_a_bare_name, suffix, _test_for(path, change)))
    yield from (Phrase(basename(dirname(path))) for path in change.gone if path.endswith("/SKILL.md"))
    yield from lost_names(change)


def for_absences(change: Change) -> Iterator[Phrase]:
    return (Phrase(basename(path), MAY_BE_ABSENT.search) for path in change.come)


def for_versions(change: Change) -> Iterator[Phrase]:
    if deltas := _of_manifests(change):
        from memory_hooks.checks.versions import sought

        yield from sought(change, deltas)


def for_dependencies(change: Change) -> Iterator[Phrase]:
    if deltas := _of_manifests(change):
        from memory_hooks.checks.dependencies import sought

        yield from sought(change, deltas)


def _as_counted(line: str) -> bool:
    """A count beside `tools/lint.py` or `dev-tools/` is not about `tools/`. One beside `tools/*.py` is."""
    return not (_ON_THE_WAY(line) or _IN_A_LONGER_NAME(line)) and _BESIDE_A_COUNT(line)


def for_counts(change: Change) -> Iterator[Phrase]:
    """Seeks folders with more or fewer files of a kind, and files with many more or fewer lines or tests."""
    growth = Counter((up, _kind(path, change.new)) for path in change.come for up in ancestors(path))
    growth.subtract((up, _kind(path, change.old)) for path in change.gone for up in ancestors(path))
    names = {basename(folder) for (folder, _), count in growth.items() if count and folder}
    if any(old != new for old, new in _changed_arrays(change)):
        names |= {"crates", "packages", "modules", "members", "subprojects"}
    # A note grows with most edits, and few lines give its length, so that is left to an audit.
    for path in (delta.new for delta in change.edited if delta.new and delta.new not in change.touched):
        old, new = (version.text for version in change.versions(path))
        if abs(new.count("\n") - old.count("\n")) > max(old.count("\n") // 20, _FEW_LINES):
            from memory_hooks.facts.tallies import tests_in

            names.add(basename(path))
            if 10 * abs(tests_in(new) - tests_in(old)) > tests_in(old):
                names |= set(map(basename, filter(None, ancestors(path))))
    return (Phrase(form, _as_counted) for name in names for form in (name, name + "s"))


def for_lists(change: Change) -> Iterator[Phrase]:
    """A list that named all of a folder names the entries with the longest names, which are the rarest."""
    lists = [items for old, new in _changed_arrays(change) for items in _grown(old, new)]
    if change.come:
        from memory_hooks.facts.tallies import is_boilerplate

        for folder, kind in {(dirname(path), _kind(path, change.new)) for path in change.come}:
            beside = (f"{folder}/{name}".lstrip("/") for name in change.old.files.children(folder))
            lists.append([_stem(p) for p in beside if _kind(p, change.old) == kind and not is_boilerplate(p)])
    for names in (sorted(map(lowered, names), key=len) for names in lists if len(names) > 2):
        yield from (Phrase(name, _AS_LISTED, tuple(names[-_MOST_IN_COMPANY:])) for name in names[-3:])


def _kind(path: str, facts: Facts) -> str:
    return "/" if facts.files.is_folder(path) else path.rpartition(".")[2]


def _changed_arrays(change: Change) -> Iterator[list[dict[str, list[str]]]]:
    """The arrays of each manifest that was edited, before and after."""
    for delta in _of_manifests(change):
        if delta.old and delta.new:
            from memory_hooks.facts.manifests import ARRAY_FILES, arrays

            if basename(delta.new) in ARRAY_FILES:
                yield [arrays(delta.new, version.text) for version in change.versions(delta.new)]


def _grown(old: dict[str, list[str]], new: dict[str, list[str]]) -> Iterator[list[str]]:
    return (items for key, items in old.items() if set(new.get(key, ())) - set(items))


def _changed_notes(change: Change) -> Iterator[tuple[Document, Document]]:
    """Each version of a note that differs, with the other."""
    for path in change.touched:
        old, new = change.versions(path)
        yield from ((old, new), (new, old))
    for path in change.gone & change.old.memory.files.keys():
        yield change.old.files.document(path), Document(path, b"")


def _changed_quantities(change: Change) -> Iterator[tuple[Document, "Quantity"]]:
    """Yields the quantities that the change wrote or took out, each with its note."""
    for note, other in _changed_notes(change):
        lines = set(note.lines).difference(other.lines)
        if any(map(WITH_A_DIGIT, lines)):
            from memory_hooks.checks.numbers import own_metrics
            from memory_hooks.claims.quantities import quantities_of

            found = quantities_of(note, own_metrics(change.new))
            yield from ((note, quantity) for quantity in found if note.line_at(quantity.start) in lines)


def for_numbers(change: Change) -> Iterator[Phrase]:
    """The words of each changed quantity that is compared with those of other notes."""
    for note, quantity in _changed_quantities(change):
        if quantity.realm != note.path:
            names = quantity.subject if quantity.version else ()
            yield from (Phrase(word, WITH_A_DIGIT) for word in (*quantity.metric.hints, *names))


def with_changed_numbers(change: Change) -> Iterable[str]:
    return {note.path for note, _ in _changed_quantities(change)}


def for_imports(change: Change) -> Iterator[Phrase]:
    return (Phrase(basename(path), lambda line: "@" in line) for path in change.come | change.regrouped)


def instructions(change: Change) -> Iterable[str]:
    """How much of one file an agent loads, and whether it does, depends on the others that it starts with."""
    memory = change.new.memory
    changed = (info for path in change.touched | change.regrouped for info in _infos(change, path))
    is_reshaped = any("/" not in path.removeprefix(".") for path in change.gone | change.come)
    if not (is_reshaped or any(info.kind == INSTRUCTIONS or not info.kind for info in changed)):
        return ()
    return (path for path, info in memory.files.items() if info.kind in (INSTRUCTIONS, RULE, ""))


def alters_what_is_given(change: Change) -> bool:
    """Whether the change bears on what some agent is given unasked, as most notes and skills are not."""
    paths = {path for delta in change.deltas for path in delta.paths} | change.regrouped
    return any(d.special for d in change.deltas) or any(
        path in side.memory.excluded or (path in side.memory.files and side.notes.may_load_unasked(path))
        for side in (change.new, change.old)
        for path in paths
    )


def _infos(change: Change, path: str) -> list[NoteInfo]:
    return [side.memory.files[path] for side in (change.old, change.new) if path in side.memory.files]


def scoped_rules(change: Change) -> Iterable[str]:
    """The rules with a glob that matched a file which went."""
    facts = change.new
    rules = [path for path, info in facts.memory.files.items() if info.kind == RULE] if change.gone else []
    if not rules:
        return ()
    from memory_hooks.checks.structure.scopes import scopes

    facts.files.load(rules)
    come = list(filter(facts.files.is_file, change.come))
    found = ((path, scope) for path in rules for scope in scopes(facts.files.document(path), facts))
    return (path for path, scope in found if scope.may_be_emptied(change.gone, come))


def twins(change: Change) -> Iterable[str]:
    if not change.touched:
        return ()
    from memory_hooks.checks.structure.copies import twins_of

    return (twin for path in change.touched for twin in twins_of(path))


def no_longer_mentioned(change: Change) -> Iterable[str]:
    indexes = tuple(dirname(path) for path in change.come if basename(path) == "MEMORY.md")
    lost = "\n".join(line for old, new in _changed_notes(change) for line in set(old.lines) - set(new.lines))
    if not (lost or indexes):
        return ()
    files = change.new.memory.files
    return (
        path
        for path, info in files.items()
        if not info.is_secondary and (_stem(path) in lost or path.startswith(indexes))
    )


def graphs(change: Change) -> Iterable[str]:
    return (f"{dirname(path)}/graph.jsonl" for path in change.gone if _stem(path) == "schema")
