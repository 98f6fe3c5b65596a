"""The commit that took a word out of a file, and the word that its diff put in that place."""

from itertools import chain, islice
from typing import NamedTuple

from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.history import Test
from memory_hooks.facts.replacements import new_name
from memory_hooks.repo.log import Event

_MOST_VERSIONS = 300


class Removal(NamedTuple):
    proof: str
    new_name: str | None = None
    before: str = ""  # the file's text before it


def removal_from(facts: Facts, path: str, word: str, has_it: Test, name: str = "") -> Removal | None:
    """Finds the commit after which a file no longer passed a test for a name. It may have moved since.

    `word` is the part of the name that a rename would replace, if that is not all of it.
    """
    history = facts.history
    removal = None if facts.files.is_file(path) else history.removal(path)
    last = (removal.now or removal.last) if removal else path
    deletion = history.last_deletion(last) if removal and not removal.now else None
    later: Event | None = None
    for event in islice(chain(filter(None, [deletion]), history.versions(last)), _MOST_VERSIONS):
        if history.held_before(event, path, has_it, name or word):
            before, now = history.before(event), "" if deletion else facts.files.text(last)
            renamed = new_name(before, history.before(later) if later else now, word)
            is_kept = renamed and has_phrase(now, renamed)
            return Removal(
                f"removed {history.describe(event.revision)}", renamed if is_kept else None, before
            )
        later = event
    return None
