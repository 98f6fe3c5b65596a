"""All that a check can ask about one state of the repository."""

import time
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from memory_hooks.claims.document import Document
from memory_hooks.core.patterns import lowered
from memory_hooks.facts.discovery import Memory
from memory_hooks.facts.files import Files
from memory_hooks.facts.notes import Notes
from memory_hooks.repo.log import Past
from memory_hooks.repo.snapshot import Snapshot
from memory_hooks.secrets.redact import Redactor
from memory_hooks.secrets.written import Secret
from memory_hooks.settings.config import Config

if TYPE_CHECKING:
    from datetime import date

    from memory_hooks.facts.births import Births
    from memory_hooks.facts.history import History
    from memory_hooks.facts.lost import Lost
    from memory_hooks.facts.words import Words


def day_of(seconds: float) -> "date":
    """The day in UTC, so that no result depends on the machine's time zone."""
    from datetime import date

    return date(*time.gmtime(min(max(seconds, 0), 2**34))[:3])  # Windows takes no others


class Facts:
    """Each part is imported and worked out on first use, since a clean commit needs few of them."""

    def __init__(self, snapshot: Snapshot, past: Past, config: Config, redactor: Redactor) -> None:
        self.config, self._redactor, self._snapshot, self._past = config, redactor, snapshot, past
        self.files = Files(snapshot, config.spellings_of_the_root)
        self.with_attachments = True  # whether memory includes what skills and commands attach
        self.focus: Mapping[str, Collection[int] | None] = {}  # the lines to judge, where not all are
        self._looking_back: dict[Document, None] = {}

    def with_past(self, past: Past) -> "Facts":
        """The same files, with another part of their history."""
        other = Facts(self._snapshot, past, self.config, self._redactor)
        other.files, other.memory, other.notes = self.files, self.memory, self.notes
        other.words = self.words
        return other

    def is_in_focus(self, note: Document, at: int, *subject: str) -> bool:
        """Whether a claim at this place is to be judged.

        A line that a search found comes with the phrases that it says. There a claim that gives its
        `subject` is judged only if that holds one of them.
        """
        lines = self.focus.get(note.path)
        if lines is None or (line := note.position(at)[0]) not in lines:
            return lines is None
        if not (subject and isinstance(lines, dict)):
            return True
        return any(phrase in lowered(part) for phrase in lines[line] for part in subject)

    @cached_property
    def memory(self) -> Memory:
        """The files that are memory, for the engine. A check asks `notes`."""
        return Memory(self.files, self.config, self.with_attachments)

    @cached_property
    def notes(self) -> Notes:
        return Notes(self.memory, self.files)

    @cached_property
    def history(self) -> "History":
        from memory_hooks.facts.history import History

        return History(self._snapshot, self._past, self.files)

    @cached_property
    def births(self) -> "Births":
        from memory_hooks.facts.births import Births

        return Births(self.history, self.files)

    @cached_property
    def words(self) -> "Words":
        from memory_hooks.facts.words import Words

        return Words(self._snapshot, self.files)

    def look_back_from(self, notes: Sequence[Document]) -> None:
        """Says for which notes `lost` will be asked. It must come before the first question."""
        self._looking_back.update(dict.fromkeys(notes))

    @cached_property
    def lost(self) -> "Lost":
        from memory_hooks.facts.lost import Lost

        return Lost(self.history, self.files, self.words, list(self._looking_back))

    @property
    def today(self) -> "date":
        return day_of(time.time())

    def secrets(self, document: Document) -> list[Secret]:
        self._redactor.learn(document.salvage)
        return self._redactor.learn(document.text or document.salvage)
