"""The lines that name something on a changed line of code. They are likely to be false, and not proven so."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.core.finding import Finding
from memory_hooks.core.grounds import Tense
from memory_hooks.core.paths import basename, under
from memory_hooks.core.patterns import regex
from memory_hooks.engine.lost_words import STANDS_OUT, removed_code, tokens_in
from memory_hooks.engine.redaction import shorten
from memory_hooks.engine.state import State
from memory_hooks.engine.teaching import teach, teach_about
from memory_hooks.facts.change import Change
from memory_hooks.facts.definitions import defines, last_name
from memory_hooks.facts.edits import SWAPPED, Edited, edited_names, swap_of
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_a_comment, is_of_the_product, is_trace
from memory_hooks.facts.presence import name_places
from memory_hooks.facts.replacements import words_of
from memory_hooks.repo.diff import Delta

MOST = 10
_MOST_FILES, _MOST_FOR_ONE_NAME, _LONGEST = 300, 3, 200
_MOST_SWAPS, _MOST_USERS = 200, 10
_SMALLEST_CHANGE = 0.5  # the share of a definition's lines
_OF_TWO_WORDS = regex(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]|[A-Za-z\d][_-][A-Za-z]")
_ANYONES = regex(r"\d+(?:\.\d+)?[a-z]*|\w\.\w+")  # a short number or a measure, or a call such as `f.read`
_MOST_NAMES = 2  # on a line that is about one of them
_IN_A_ROW = regex(r"`(?:,| ?/) ?`¤|¤(?:\(\))?`(?:,| ?/) ?`")
_OF_A_TYPE = regex(r"\b(?:class|interface) [A-Z]")
_QUALIFIER = regex(r"(\w+)(?:\.|::|#)$")


class Reread(NamedTuple):
    path: str
    line: int
    target: str  # the name, as the note has it
    changed: str  # the file
    reason: str
    text: str  # of the line
    old: str = ""  # the code that the change replaced
    new: str = ""  # the code that it put there


def worth_rereading(
    state: State,
    base: State,
    only: Collection[str] | None = None,
    told: Collection[Finding] = (),
    most: int = MOST,
) -> list[Reread]:
    """Returns the lines, redacted, the likeliest first. `only` narrows the changed files."""
    change, facts = state.since(base), state.facts
    paths = _changed_code(change, only)
    subjects = [*_swaps(change, paths), *sorted(_definitions(change, paths), key=lambda one: -one[1].weight)]
    said = facts.notes.saying(edited.name for _, edited in subjects)
    taken = {(finding.path, finding.line) for finding in told}
    found: list[Reread] = []
    for path, edited in subjects:
        notes = (facts.files.document(note) for note, names in said.items() if edited.name in names)
        lines = {one[:2]: one for note in notes for one in _lines_about(path, edited, note, change)}
        fresh = [one for place, one in lines.items() if place not in taken]
        fresh.sort(key=lambda one: _rank(one, state))
        found += fresh if edited.weight == SWAPPED else fresh[:_MOST_FOR_ONE_NAME]
        taken |= {one[:2] for one in found}
        if len(found) >= most:
            break
    if found:  # a password is known by its label, which may be on another line or in another note
        quoted = {path for one in found for path in (one.path, one.changed)}
        teach(facts, quoted)
        teach(base.facts, {change.former(one.changed) or "" for one in found})
        teach_about(facts, facts.memory.files.keys() - quoted, (text for one in found for text in one[2:]))
    return [_redacted(one, state) for one in found[:most]]


def _changed_code(change: Change, only: Collection[str] | None) -> list[str]:
    paths = [delta.new for delta in change.edited if delta.new and (only is None or delta.new in only)]
    return [path for path in paths if is_of_the_product(path) and not is_trace(path)][:_MOST_FILES]


def _swaps(change: Change, paths: list[str]) -> Iterator[tuple[str, Edited]]:
    """The names that a note says, and that the change put another in the place of."""
    losing: dict[str, list[Delta]] = {}
    for delta, code in removed_code(change):
        if delta.new not in paths:
            continue
        came = "\n".join(line for line in change.differing_lines(delta)[1] if not is_a_comment(line))
        for name in tokens_in(code) - tokens_in(came):
            losing.setdefault(name, []).append(delta)
    spellings = {name if STANDS_OUT.search(name) else f"`{name}`": name for name in losing}
    said = {spellings[one] for found in change.new.notes.saying(spellings).values() for one in found}
    change.new.words.expect(said)
    for name in sorted(said, key=lambda name: (-len(name), name))[:_MOST_SWAPS]:
        for delta in losing[name] if _is_on_its_way_out(change, name, len(losing[name])) else ():
            if swap := swap_of(name, delta.new or "", *change.differing_lines(delta)):
                yield delta.new or "", swap
                break


def _is_on_its_way_out(change: Change, name: str, files_that_lost_it: int) -> bool:
    """A name that is still a file's or a definition's, or that most files keep, only lost some callers."""
    files = change.new.files
    keeping = list(filter(is_of_the_product, change.new.words.files_containing(name)))
    if len(keeping) > 2 * files_that_lost_it or files.ending_in(name.lstrip("/")):
        return False
    sources = (path for path in keeping if path.endswith(SOURCE_SUFFIXES))
    return not any(defines(path, files.text(path), last_name(name)) for path in sources)


def _definitions(change: Change, paths: list[str]) -> Iterator[tuple[str, Edited]]:
    for path in paths:
        old, new = change.versions(path)
        found = edited_names(path, old.text, new.text)
        large = (edited for edited in found if edited.weight >= _SMALLEST_CHANGE)
        yield from ((path, edited) for edited in large if not _is_a_file(edited.name, change))


def _is_a_file(key: str, change: Change) -> bool:
    """Settings may list files, as with their hashes. A note that names one does not mean that entry."""
    return "." in key and bool(change.new.files.ending_in(key))


def _lines_about(path: str, edited: Edited, note: Document, change: Change) -> Iterator[Reread]:
    if change.new.memory.files[note.path].secrets_only or records.of_file(note).tense is not Tense.CURRENT:
        return
    for start in name_places(note.text, edited.name):
        end, line = start + len(edited.name), note.line_at(start)
        is_meant = _is_spelled_out if edited.weight == SWAPPED else _is_meant
        if start < note.markdown.body or not is_meant(path, note, start, end, change):
            continue
        if _only_names_it(line, edited):
            continue
        is_current = records.tense(note, start, end) is Tense.CURRENT and not records.is_account(
            note, start, end
        )
        # A line that this change wrote has been thought about already.
        if is_current and line in change.versions(note.path)[0].lines:
            reason = f"`{edited.name}` changed in `{path}`"
            yield Reread(
                note.path, note.position(start)[0], edited.name, path, reason, line, edited.old, edited.new
            )


def _only_names_it(line: str, edited: Edited) -> bool:
    """A list of names, or the name of a class, says nothing of a change unless it has a word that went.

    Nor does a number, unless its line shares a word with the code's.
    """
    if edited.weight == SWAPPED:
        return not words_of(edited.name) and set(words_of(line)).isdisjoint(words_of(edited.old))
    went = tokens_in(edited.old) - tokens_in(edited.new)
    names = [span for span in line.split("`")[1::2] if "/" not in span]
    is_listed = len(names) > _MOST_NAMES or _IN_A_ROW.search(line.replace(edited.name, "¤"))
    return bool(is_listed or _OF_A_TYPE.search(edited.old)) and went.isdisjoint(tokens_in(line))


def _is_spelled_out(path: str, note: Document, start: int, end: int, change: Change) -> bool:
    """Whether the note has the swapped name itself. A plain word counts only as all of a code span."""
    name = note.text[start:end]
    if qualifier := _QUALIFIER.search(note.text, max(start - 60, 0), start):
        return _may_own(qualifier[1], name, path, change)
    is_distinct = STANDS_OUT.search(name) and not _ANYONES.fullmatch(name)
    return bool(is_distinct) or note.text[start - 1 : end + 1] == f"`{name}`"


def _is_meant(path: str, note: Document, start: int, end: int, change: Change) -> bool:
    """Whether the name at this place of the note is the one in the changed file."""
    name, notes, before = note.text[start:end], change.new.notes, note.text[start - 1 : start]
    if not covering(note.markdown.code, start) or "/" in (before, note.text[end : end + 1]):
        return False
    if not _OF_TWO_WORDS.search(name) and note.text.startswith(".", end):
        return False  # a part of a package's name
    if qualifier := _QUALIFIER.search(note.text, max(start - 60, 0), start):
        return _may_own(qualifier[1], name, path, change)
    is_beside_other_code = (
        not notes.folder_of(note.path) and note.folder[:1] != "." and not under(path, note.folder)
    )
    is_placed = basename(path) in note.line_at(start)
    if not _OF_TWO_WORDS.search(name):  # such as `build`, which any class may have
        return note.text.startswith("(", end) and (is_placed or _is_defined_once(name, change))
    return is_placed or not is_beside_other_code


def _is_defined_once(name: str, change: Change) -> bool:
    paths = list(filter(is_of_the_product, change.new.words.files_containing(name)))
    definers = (path for path in paths if defines(path, change.new.files.text(path), name))
    return len(paths) <= _MOST_USERS and len(list(definers)) == 1


def _may_own(qualifier: str, name: str, path: str, change: Change) -> bool:
    """`socketbridge.NewManager` is not another package's. A variable's name says nothing of its type."""
    files = change.new.files
    if qualifier.lower() in path.lower().rpartition(".")[0].split("/"):
        return True
    if qualifier[0].isupper():
        return bool(defines(path, files.text(path), qualifier))
    is_a_module = files.ending_in(qualifier) or files.ending_in(f"{qualifier}.{path.rpartition('.')[2]}")
    return not is_a_module and bool(_OF_TWO_WORDS.search(name))


def _rank(one: Reread, state: State) -> tuple[bool, bool, int]:
    """A line that names the file too comes first, then one outside a skill, then one that says much."""
    is_a_task = bool(state.facts.notes.task_of(one.path))
    return basename(one.changed) not in one.text, is_a_task, -min(len(one.text), _LONGEST)


def _redacted(one: Reread, state: State) -> Reread:
    texts = (shorten(state.redactor(text).strip(), _LONGEST) for text in one[2:])
    return Reread(state.redactor(one.path), one.line, *texts)
