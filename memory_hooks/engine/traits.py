"""What the engine knows of each check without loading it, which a clean commit has no time for.

A check that has no row needs no history, and a change runs it only on the lines that the change wrote.
"""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import NamedTuple

from memory_hooks.core.search import Phrase, Test
from memory_hooks.engine import choosing, lost_words
from memory_hooks.engine.lines import MAY_COUNT, WITH_A_DIGIT
from memory_hooks.facts.change import Change


class Needs(Enum):
    """What a check must know of the past."""

    NOTHING = auto()
    THE_BASE = auto()  # in a change, a line that was left alone counts as written at the base
    THE_DIFF = auto()  # the same, and a line that the change wrote is skipped: it would take all of history
    DATES = auto()  # it compares when lines were written, for which the base cannot stand in


class Traits(NamedTuple):
    needs: Needs = Needs.NOTHING
    phrases: Callable[[Change], Iterable[Phrase]] | None = None  # which a line that a change broke must say
    notes: Callable[[Change], Iterable[str]] | None = None  # which a change can have broken on any line
    sign: Test | None = None  # of the only written lines for which it is worth loading
    is_affected: Callable[[Change], bool] | None = None  # for one that reads many notes whenever it runs
    searches: bool = False  # whether it prepares by a search of the code, which an audit makes only once
    judges_a_change: bool = False  # whether it has a `Check.change`


TRAITS = {
    "citations": Traits(Needs.THE_BASE, choosing.for_citations),
    "citations.settings": Traits(phrases=choosing.gone_paths),
    "names": Traits(Needs.THE_DIFF, choosing.for_names, searches=True),
    "routes": Traits(Needs.THE_DIFF, lost_words.lost_parts_of_routes, searches=True),
    "dependencies": Traits(Needs.THE_DIFF, choosing.for_dependencies, searches=True),
    "replaced": Traits(Needs.THE_DIFF, lost_words.lost_values, searches=True),
    "values": Traits(Needs.THE_BASE, lost_words.names_given_a_value, searches=True),
    "absences": Traits(Needs.THE_BASE, choosing.for_absences),
    "versions": Traits(Needs.THE_BASE, choosing.for_versions, sign=WITH_A_DIGIT),
    "counts": Traits(Needs.THE_BASE, choosing.for_counts, sign=MAY_COUNT),
    "lists": Traits(Needs.THE_BASE, choosing.for_lists),
    "numbers": Traits(Needs.DATES, choosing.for_numbers, choosing.with_changed_numbers, WITH_A_DIGIT),
    "secrets": Traits(judges_a_change=True),
    "truncation": Traits(notes=choosing.instructions),
    "start": Traits(is_affected=choosing.alters_what_is_given),
    "duplicates": Traits(is_affected=choosing.alters_what_is_given),
    "structure.loading": Traits(phrases=choosing.for_imports, notes=choosing.instructions),
    "structure.scopes": Traits(notes=choosing.scoped_rules),
    "structure.copies": Traits(Needs.DATES, notes=choosing.twins),
    "structure.index": Traits(notes=choosing.no_longer_mentioned),
    "structure.graph": Traits(notes=choosing.graphs),
    "structure.loss": Traits(judges_a_change=True),
}


def traits(check: str) -> Traits:
    return TRAITS.get(check, Traits())


def use_history(checks: Iterable[str]) -> bool:
    return any(traits(check).needs is not Needs.NOTHING for check in checks)
