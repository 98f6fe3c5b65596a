"""The ways to read an unmarked path, and which of them it had when it was written."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import NamedTuple

from memory_hooks.checks.claim import Claim
from memory_hooks.claims import surroundings
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import TREE
from memory_hooks.core.paths import ancestors, composed, dirname, has_tail, join, nearest_to
from memory_hooks.core.patterns import regex
from memory_hooks.repo.log import Revision

_EXTENSION = regex(r"\.[a-z][a-z0-9]{0,7}$")
_MODULE_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".py", ".md", ".rs", ".vue")
_MOST_NAMESAKES = 40

# What shows that a mention meant a path, strongest first.
ITS_FOLDER, WHOLE_PATH, ITS_NEIGHBOURS, ONLY_ONE, SEVERAL = range(5)


class Meaning(NamedTuple):
    path: str
    evidence: int


def _spellings(reference: Reference) -> list[str]:
    """A tree's top may be the project's own name, and a `cd` may have been undone."""
    written = composed(reference.path).removeprefix("@/")
    if not reference.parent:
        return [written]
    inner = f"{reference.parent}/{written}"
    return [inner, inner.partition("/")[2] if reference.style == TREE else written]


class Mention:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.files, self.history = claim, claim.files, claim.history
        self.written = composed(claim.reference.path).removeprefix("@/")
        self.spellings = _spellings(claim.reference)
        if claim.reference.style == TREE and len(self.spellings) > 1:
            self.spellings = self._spellings_in_its_tree()
        shortest = self.spellings[-1]
        self.tail = join("", shortest.lstrip("./") if shortest.startswith("../") else shortest) or ""
        self.is_file = bool(_EXTENSION.search(self.written))
        # Each place that it names as a whole path, with the folder that it then starts from.
        self.places: dict[str, str] = {}
        for base in self._bases():
            for path in filter(None, map(partial(join, base), self.spellings)):
                self.places.setdefault(path, base)

    def _spellings_in_its_tree(self) -> list[str]:
        """Where the project has a folder of its own name, the tree's other entries tell which its top is."""
        top = self.spellings[0].partition("/")[0]
        if not self.files.find(top):
            return self.spellings
        names = surroundings.children_in_tree(self.claim.document, self.claim.reference.start, top)

        def is_the_root(exists: Callable[[str], object]) -> bool:
            inside = sum(bool(exists(f"{top}/{name}")) for name in names)
            return sum(bool(exists(name)) for name in names) > 2 * inside

        # The folder's contents may also have moved up since, so the commit that drew the tree has a say.
        is_root = is_the_root(self.files.find) and all(
            is_the_root(partial(self.history.existed, birth.revision)) for birth in self.claim.births[:1]
        )
        return self.spellings if is_root else self.spellings[:1]

    def _bases(self) -> list[str]:
        note = self.claim.document
        if self.claim.is_in_a_task:
            return list(ancestors(note.path))
        if not self.claim.notes.folder_of(note.path):  # it lies beside the code
            return list(ancestors(note.path))
        is_near = self.written.startswith(("./", "../")) or self.written.endswith(".md")
        return ["", note.folder] if is_near else [""]

    @property
    def is_bare(self) -> bool:
        return "/" not in self.tail

    @cached_property
    def here(self) -> str | None:
        """What it reaches today as a whole path."""
        return next(filter(None, map(self.files.find, self.places)), None)

    @cached_property
    def elsewhere(self) -> list[str]:
        """What it reaches today as the end of a longer path, or as a module without its extension."""
        found, stem = self.files.ending_in(self.tail), self.tail.removesuffix(".js")
        if found or self.is_bare or (self.is_file and stem == self.tail):
            return found
        return [path for suffix in _MODULE_SUFFIXES for path in self.files.ending_in(stem + suffix)]

    @property
    def today(self) -> list[str]:
        """All that it may mean today."""
        return [self.here] if self.here else self.elsewhere if self.tail else []

    @property
    def places_to_look_up(self) -> list[str]:
        """The places that git must be asked about by name, where a change does not explain it by itself."""
        if self.history.knows_every_name or self.here or self.elsewhere:
            return []
        return [] if self.places.keys() & self.history.once_ending_in(self.tail) else list(self.places)

    @cached_property
    def gone(self) -> list[str]:
        """The paths, gone now, that it once could have meant."""
        self.history.expect(places := self.places_to_look_up)
        return sorted({*self.history.once_ending_in(self.tail), *filter(self.history.last_deletion, places)})

    @cached_property
    def leading_folder(self) -> str:
        if self.claim.reference.style == TREE:
            return ""
        return surroundings.leading_folder(self.claim.document, self.claim.reference.start)

    @cached_property
    def folders(self) -> list[str]:
        """The folders that its line, its list or its heading puts it in, as written."""
        heading = surroundings.heading_folder(self.claim.document, self.claim.reference.start)
        return list(filter(None, (self.leading_folder, heading)))

    @cached_property
    def neighbours(self) -> list[Reference]:
        found = surroundings.neighbours(self.claim.document, self.claim.reference)
        if self.claim.reference.style == TREE:
            return [other for other in found if other.style == TREE and (other.parent or not self.is_top)]
        return [other for other in found if ("/" in other.path.rstrip("/")) != self.is_bare]

    @property
    def is_top(self) -> bool:
        return not self.claim.reference.parent

    def support(self, path: str, exists: Callable[[str], object]) -> int:
        """How many of its neighbours are there too, if they are read as it is when it means `path`."""
        way = next((n for n, one in enumerate(self.spellings) if has_tail(path, one.rstrip("/"))), 0)
        base = path.removesuffix(self.spellings[way].rstrip("/")).rstrip("/")
        if self.claim.reference.style != TREE and self.is_bare:
            base = dirname(path)
        spellings = (_spellings(other)[-way] for other in self.neighbours)
        return sum(bool(exists(found)) for one in spellings if (found := join(base, one)))

    def is_supported(self, path: str, exists: Callable[[str], object]) -> bool:
        return 2 * self.support(path, exists) >= max(len(self.neighbours), 1)

    @cached_property
    def meaning(self) -> Meaning | None:
        """What it meant when it was written. None if nothing of that name was there."""
        candidates = {*self.gone, *self.elsewhere, *filter(None, [self.here])}
        ranked = sorted(
            candidates, key=lambda path: (path not in self.places, not self.is_placed(path), path)
        )
        for moment in self.claim.moments:
            then = [path for path in ranked[:_MOST_NAMESAKES] if self.history.existed(moment, path)]
            if meaning := then and self._choose(then, moment):
                return meaning
        return None

    def is_placed(self, path: str) -> bool:
        return any(has_tail(path, f"{folder}/{self.tail}") for folder in self.folders)

    def _choose(self, then: list[str], moment: Revision) -> Meaning | None:
        existed = partial(self.history.existed, moment)
        whole = next((path for path in self.places if path in then), None)
        if self.claim.reference.style == TREE and self.neighbours:
            # A diagram may show a project that is yet to be made, and share only some names with this one.
            fitting = [path for path in then if self.is_supported(path, existed)]
            then = fitting or [path for path in then if self.is_top and path == whole]
            return Meaning(whole, WHOLE_PATH) if whole in then and whole else self._only(then, ITS_NEIGHBOURS)
        if placed := [path for path in then if self.is_placed(path)]:
            return self._only(placed, ITS_FOLDER)
        if whole and not (self.is_bare and len(then) > 1):
            return Meaning(whole, WHOLE_PATH)
        scores = {path: self.support(path, existed) for path in then}
        best = [path for path in then if scores[path] == max(scores.values())]
        if whole in best and whole:
            return Meaning(whole, WHOLE_PATH)
        return self._only(best, ITS_NEIGHBOURS if scores[best[0]] else ONLY_ONE)

    def _only(self, paths: list[str], evidence: int) -> Meaning | None:
        """Of several, one that is still there gets the benefit of the doubt."""
        paths = nearest_to(self.claim.document.path, paths)
        if len(paths) > 1:
            return Meaning(next(filter(self.files.find, paths), paths[0]), SEVERAL)
        return Meaning(paths[0], evidence) if paths else None
