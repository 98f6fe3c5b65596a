"""Which files are memory, and the names by which one note refers to another."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from memory_hooks.agents.layouts import NoteInfo, known
from memory_hooks.agents.table import NOTE, TASKS, AgentFile
from memory_hooks.claims.document import Document
from memory_hooks.core.paths import NOTES, basename, join
from memory_hooks.core.search import Finder
from memory_hooks.facts.discovery import Memory
from memory_hooks.facts.files import Files


def stem(path: str) -> str:
    return path.rpartition(".")[0] if path.endswith(NOTES) else path


class Notes:
    def __init__(self, memory: Memory, files: Files) -> None:
        self._memory, self._files = memory, files

    def info(self, path: str) -> NoteInfo | None:
        """Describes a note, or returns None if the file is no memory."""
        return self._memory.files.get(path)

    def is_data(self, path: str) -> bool:
        """Whether a file is memory that is read only for its secrets."""
        return (self.info(path) or NoteInfo()).secrets_only

    def folder_of(self, path: str) -> str:
        """Returns the memory folder that holds a note, or "" for one that lies beside the code."""
        return (self.info(path) or NoteInfo()).folder

    def task_of(self, path: str) -> str:
        """Returns the skill's folder, or the command or subagent, that a note is part of, or else ""."""
        return (self.info(path) or NoteInfo()).task

    def real(self, name: str) -> str | None:
        """Returns the note that an agent finds under a name, which may be a symbolic link."""
        return self._memory.names.get(name)

    def aliases(self, path: str) -> list[str]:
        """Returns the other names that symbolic links give a note."""
        return self._aliases.get(path, [])

    @cached_property
    def _aliases(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, real in sorted(pair for pair in self._memory.names.items() if pair[0] != pair[1]):
            found.setdefault(real, []).append(name)
        return found

    def imports_in(self, path: str) -> bool:
        """Whether the agent that loads this note follows its `@path` lines."""
        return path in self._memory.imports.marked

    def hops(self, agent: str, path: str) -> int:
        """Returns how many imports lead an agent to a file, or 0 if none do."""
        return self._memory.imports.hops.get((agent, path), 0)

    def may_load_unasked(self, path: str) -> bool:
        """Whether an agent may be given a note that it has not asked for. This needs no look at the note."""
        is_on_request = self._memory.files[path].kind in (NOTE, *TASKS) and not path.endswith("/MEMORY.md")
        is_brought_in = path in self._imported or bool(self.aliases(path) or self.configured(path))
        return is_brought_in or not is_on_request

    @cached_property
    def _imported(self) -> set[str]:
        return {path for _, path in self._memory.imports.hops}

    def configured(self, name: str) -> list[AgentFile]:
        """Returns the places that agents' own settings give a file."""
        return self._memory.imports.configured.get(name, [])

    def all(self) -> Iterable[str]:
        return self._memory.files.keys()

    @cached_property
    def prose(self) -> list[str]:
        """The notes that are read for more than secrets."""
        return sorted(path for path, info in self._memory.files.items() if not info.secrets_only)

    def saying(self, phrases: Iterable[str], among: Iterable[str] | None = None) -> dict[str, list[str]]:
        """Returns the phrases that each note holds in any letter case, leaving out a note with none."""
        spellings: dict[str, list[str]] = {}
        for phrase in set(phrases):
            spellings.setdefault(phrase.encode(errors="replace").lower().decode(), []).append(phrase)
        if not spellings:
            return {}
        finder, paths = Finder(spellings), sorted(self._memory.files if among is None else among)
        hits = ((path, finder(data)) for path, data in zip(paths, self._files.lowered(paths), strict=True))
        return {path: [one for hit in found for one in spellings[hit]] for path, found in hits if found}

    def mentioning(self, name: str, among: Iterable[str] | None = None) -> Iterator[str]:
        """Yields the notes that name a note, without its suffix, or a folder, with its slash."""
        from memory_hooks.claims.mentions import mentions

        likely = self.saying(
            (name.rstrip("/"), name.replace(" ", "%20")), self.prose if among is None else among
        )
        return (path for path in likely if name in self._files.document(path).derive(mentions))

    @cached_property
    def by_title(self) -> dict[str, list[str]]:
        """The notes by the lower-case `name` in their front matter. A skill's or subagent's is no title."""
        from memory_hooks.claims.dates import front_matter

        found: dict[str, list[str]] = {}
        self._files.load(self.prose)
        for note in map(self._files.document, self.prose):
            title = note.text.startswith("---") and front_matter(note).get("name")
            if title and not any(info.task for info in known([note.path]).values()):
                found.setdefault(title.lower(), []).append(note.path)
        return found

    def lost(self) -> dict[str, str]:
        """Returns the symbolic links that lead to no file of the root, and why."""
        return self._memory.lost

    @cached_property
    def _primary_ids(self) -> dict[str, str]:
        """An id is a note's path in its memory folder, or from the root where two would collide."""
        infos = {path: info for path, info in self._memory.files.items() if not info.is_secondary}
        short = {path: stem(path.removeprefix(info.folder + "/")) for path, info in infos.items()}
        uses = Counter(short.values())
        ids = {path: name if uses[name] == 1 else stem(path) for path, name in short.items()}
        uses = Counter(ids.values())
        return {path: name if uses[name] == 1 else path for path, name in sorted(ids.items())}

    @cached_property
    def _by_id(self) -> dict[str, str]:
        ids = self._primary_ids
        names = Counter(basename(name) for name in ids.values())
        lone = {basename(name): path for path, name in ids.items() if names[basename(name)] == 1}
        return lone | {name: path for path, name in ids.items()}

    @cached_property
    def ids(self) -> dict[str, str]:
        """Every note has an id. A secondary note's is its path, in a form that leads to no other note."""

        def spelled_out(path: str) -> str:
            name = stem(path) if path.endswith(".md") else path
            return f"./{name}" if stem(path) in self._by_id else name

        return {path: self._primary_ids.get(path) or spelled_out(path) for path in sorted(self.all())}

    def places_of(self, memory_id: str, note: Document | None = None) -> list[str]:
        """Returns the paths at which the memory with this id may be, as seen from a note."""
        folders = (self.folder_of(note.path), note.folder, "") if note else ("",)
        name = memory_id if memory_id.endswith(NOTES) else memory_id + ".md"
        return [path for folder in dict.fromkeys(folders) if (path := join(folder, name))]

    def find(self, memory_id: str, note: Document | None = None) -> str | None:
        near = (self._files.find(path) for path in self.places_of(memory_id, note))
        found = next((path for path in near if path and self._files.is_file(path)), None)
        if found and note:
            return found
        return self._by_id.get(stem(memory_id)) or self.real(memory_id) or found
