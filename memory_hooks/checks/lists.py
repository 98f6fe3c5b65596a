"""LIST-GAP: a list that named all of a folder, or of a manifest's array, when it was written."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import NamedTuple

from memory_hooks.checks import Check
from memory_hooks.checks.citations.mention import Mention
from memory_hooks.checks.claim import Claim, tense_of_note
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.lists import FEWEST, Listing, listings
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import TREE
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Tense, Timing
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import ancestors, basename, dirname, join
from memory_hooks.core.patterns import vocabulary
from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import SOURCE_SUFFIXES
from memory_hooks.facts.manifests import ARRAY_FILES, arrays
from memory_hooks.facts.tallies import is_boilerplate
from memory_hooks.repo.log import Revision

_UNLISTED = vocabulary("test tests __tests__ testdata fixtures node_modules target build dist tmp logs")
_NEARLY_ALL = 0.85  # of a list's bare names, that must be the stems of one folder's files
_LONG = 8  # entries; such a list does not name all of a folder by chance
_MOST_ENTRIES = 300
_STANDING_FOR_A_FOLDER = ("SKILL.md", "mod.rs", "__init__.py")
_MODULES = (*SOURCE_SUFFIXES, ".md")


class Whole(NamedTuple):
    """Something that a list may name all of."""

    title: str
    path: str
    listed: dict[str, Reference]
    members: Callable[[Revision], set[str]]


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    if tense_of_note(facts, note) is not Tense.CURRENT:
        return
    told = set()  # a note's other lists of the same folder are mostly parts of the first
    for listing in listings(note):
        is_in_focus = any(facts.is_in_focus(note, entry.start) for entry in listing.entries)
        if is_in_focus and len(listing.entries) <= _MOST_ENTRIES:
            for whole in _folders(note, facts, listing) or _arrays(note, facts, listing):
                if whole.title not in told and (verdict := _gap(note, facts, listing, whole)):
                    told.add(whole.title)
                    yield verdict


def _folders(note: Document, facts: Facts, listing: Listing) -> list[Whole]:
    """The folders of which it names several files, or several folders."""
    groups: dict[tuple[str, str], dict[str, Reference]] = {}
    modules = _modules(facts, listing)
    for entry in listing.entries:
        for path in modules.get(entry) or _meanings(note, facts, entry):
            if basename(path) in _STANDING_FOR_A_FOLDER and "/" in entry.path:
                path = dirname(path)
            kind = "/" if facts.files.is_folder(path) else "." + path.rpartition(".")[2]
            groups.setdefault((dirname(path), kind), {}).setdefault(basename(path), entry)
    wholes, taken = [], set[int]()
    for (folder, kind), listed in sorted(groups.items(), key=lambda group: (-len(group[1]), group[0])):
        starts = {entry.start for entry in listed.values()}
        # The root has much that nobody would list, and of two folders with the same names one is meant.
        if folder and len(listed) >= FEWEST and taken.isdisjoint(starts):
            taken |= starts
            wholes.append(Whole(f"`{folder}/`", folder, listed, partial(_members, facts, folder, kind)))
    return wholes


def _modules(facts: Facts, listing: Listing) -> dict[Reference, list[str]]:
    """The files that a list of bare names means, if nearly all are the stems of one folder's files."""
    names = {entry.path.lower(): entry for entry in listing.entries if entry.kind == "name"}
    if len(names) <= FEWEST or 2 * len(names) <= len(listing.entries):
        return {}
    first = next(iter(names.values())).path
    namesakes = (facts.files.ending_in(stem + end) for stem in (first, first.lower()) for end in _MODULES)
    for path in chain.from_iterable(namesakes):
        folder, end = dirname(path), path[path.rindex(".") :]
        alike = (name for name in facts.files.children(folder) if name.endswith(end))
        beside = {name.removesuffix(end).lower(): name for name in alike}
        if len(names.keys() & beside) >= _NEARLY_ALL * len(names) and not facts.files.is_foreign(path):
            return {entry: [f"{folder}/{beside[name]}"] for name, entry in names.items() if name in beside}
    return {}


def _meanings(note: Document, facts: Facts, entry: Reference) -> list[str]:
    if entry.kind == "name":
        found = facts.files.ending_in(entry.path)
    else:
        found = [] if entry.path[0] in "/~" else Mention(Claim(facts, note, entry)).today
    return [path for path in found[:5] if not facts.files.is_foreign(path)]


def _members(facts: Facts, folder: str, kind: str, revision: Revision) -> set[str]:
    names = facts.history.listing(revision, folder)
    ofkind = (name.removesuffix("/") for name in names if name.endswith(kind))
    return {name for name in ofkind if not is_boilerplate(name) and name not in _UNLISTED}


@remembered
def _arrays_now(facts: Facts, path: str) -> dict[str, list[str]]:
    return arrays(path, facts.files.text(path))


def _arrays(note: Document, facts: Facts, listing: Listing) -> list[Whole]:
    named = {entry.path: entry for entry in reversed(listing.entries) if entry.kind == "name"}
    if len(named) < FEWEST:
        return []
    found = []
    for path in filter(None, (join(folder, name) for folder in ancestors(note.path) for name in ARRAY_FILES)):
        for key, items in _arrays_now(facts, path).items() if facts.files.is_file(path) else ():
            listed = {item: named[item] for item in items if item in named}
            if len(listed) >= FEWEST and 2 * len(listed) > len(named):
                found.append(Whole(f"`{key}` in `{path}`", path, listed, partial(_items, facts, path, key)))
    return sorted(found, key=lambda whole: -len(whole.listed))[:1]


def _items(facts: Facts, path: str, key: str, revision: Revision) -> set[str]:
    return set(arrays(path, facts.history.text_at(revision, path)).get(key, ()))


def _gap(note: Document, facts: Facts, listing: Listing, whole: Whole) -> Verdict | None:
    members = whole.members(facts.history.pending)
    lacking = sorted(name for name in members - whole.listed.keys() if not _is_mentioned(note, listing, name))
    claims = {name: Claim(facts, note, entry) for name, entry in whole.listed.items()}
    last = max(claims.values(), key=lambda claim: claim.reference.start)
    if not lacking or last.context_tense is not Tense.CURRENT or last.is_in_passing:
        return None
    if records.is_example(note, min(entry.start for entry in whole.listed.values())):
        return None
    births = {name: claim.births[-1].revision for name, claim in claims.items() if claim.births}
    for revision in sorted({r.id: r for r in births.values()}.values(), key=lambda r: -r.order)[:8]:
        listed = {name for name, born in births.items() if born.order <= revision.order}
        then = whole.members(revision)
        was_whole = not any(name in whole.listed or name in lacking for name in then - listed)
        if was_whole and len(listed & then) >= FEWEST:
            is_petty = _may_be_whole_by_chance(listing, whole) or _hold_no_code(facts, whole, lacking)
            return _verdict(_nearest_entry(claims, lacking[0]), whole, lacking, revision, is_petty)
    return None


def _hold_no_code(facts: Facts, whole: Whole, names: list[str]) -> bool:
    """A list of documents or settings is mostly a selection, and a map may leave out a folder of data."""
    paths = [f"{whole.path}/{name}" for name in names]
    if all(map(facts.files.is_file, paths)):
        return not any(path.endswith(SOURCE_SUFFIXES) for path in paths)
    inside, code = tuple(path + "/" for path in paths), (*_MODULES, *ARRAY_FILES)
    are_folders = all(map(facts.files.is_folder, paths))
    return are_folders and not any(p.startswith(inside) and p.endswith(code) for p in facts.files.all())


def _may_be_whole_by_chance(listing: Listing, whole: Whole) -> bool:
    """A short list may be a selection, or a few entries of a list about something else."""
    count, others = len(whole.listed), len(listing.entries) - len(whole.listed)
    if listing.is_a_selection:
        return count < _LONG
    is_a_part = count <= FEWEST + 1 if others > count else count == FEWEST and others > 0
    return is_a_part and listing.entries[0].style != TREE


def _is_mentioned(note: Document, listing: Listing, name: str) -> bool:
    """Whether the note says its whole name anywhere, or its name without the extension near the list."""
    if ("." in name or "-" in name or "_" in name) and has_phrase(note.text, name):
        return True
    near = note.text[max(listing.entries[0].start - 300, 0) : listing.entries[-1].end + 300]
    stem = name.partition(".")[0]
    forms = (f"{stem}/", f"`{stem}`", f"*{stem}*", f" {stem},", f"{{{stem}", f",{stem}")
    return any(form in near for form in forms) or f"{name}/" in note.text


def _nearest_entry(claims: dict[str, Claim], name: str) -> Claim:
    """Where the name would go if the list is in order, else its end."""
    names = sorted(claims, key=lambda listed: claims[listed].reference.start)
    earlier = [listed for listed in names if listed < name] if names == sorted(names) else names
    return claims[earlier[-1] if earlier else names[0]]


def _verdict(claim: Claim, whole: Whole, lacking: list[str], revision: Revision, is_petty: bool) -> Verdict:
    shown = ", ".join(f"`{name}`" for name in lacking[:6])
    shown += f" and {len(lacking) - 6} more" if len(lacking) > 6 else ""
    return claim.stale(
        "LIST-GAP",
        f"this list of {whole.title} lacks {shown}",
        whole.path,
        proof=f"written {claim.history.describe(revision)}",
        suggestion="add what is missing, or say that the list is a selection",
        key=whole.title,
        grounds=Grounds(Timing.WHILE_TRUE, is_advice=is_petty),
        now=f"lacks {shown}",
    )


CHECK = Check(note=_judge)
