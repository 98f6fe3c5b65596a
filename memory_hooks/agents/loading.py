"""Decides when an agent reads a file. The rules and `what-loads` all ask here."""

from collections.abc import Mapping
from itertools import takewhile
from typing import TYPE_CHECKING, NamedTuple, Protocol

from memory_hooks.agents.layouts import is_for_people, is_sample
from memory_hooks.agents.places import in_folder, is_workspace
from memory_hooks.agents.settings import named_in
from memory_hooks.agents.table import (
    INSTRUCTIONS,
    NEVER,
    NOTE,
    ON_REQUEST,
    OWN_INDEX,
    RULE,
    SKILL,
    START,
    TASKS,
    TRIED,
    Agent,
    AgentFile,
)
from memory_hooks.claims.document import Document
from memory_hooks.core.paths import basename, dirname, join, relative
from memory_hooks.core.patterns import regex

if TYPE_CHECKING:
    from memory_hooks.claims.front_matter import Value

_TEXT = (".md", ".mdc", ".mdx", ".markdown", ".txt")
_OF_A_HOME_FOLDER = (".bashrc", ".zshrc", ".gitconfig", ".vimrc", ".tmux.conf", ".profile")
_AUTO_MEMORY = regex(r"(?:^|/)\.claude/(?:agent-memory(?:-local)?/[^/]+|projects/[^/]+/memory)/MEMORY\.md$")
_FULL_GUIDE = 60  # lines. Whoever keeps two such files has written one for each agent
_SIGNPOST = 15  # lines; a shorter file that names `CLAUDE.md` only sends other agents there


class Root(Protocol):
    """The files that an agent is started in."""

    location: str  # the root's absolute path on this machine

    def has(self, name: str) -> bool:
        """Whether there is such a file or folder."""

    def read(self, name: str) -> Document | None:
        """Reads a file through any symbolic links, so the document's path may differ from the name."""

    def hops(self, agent: Agent, path: str) -> int:
        """Returns how many imports lead the agent to a file, or 0 if none do."""

    def limits(self, agent: Agent) -> Mapping[str, int]:
        """Returns the limits that the user has set, by unit."""


class Fault(NamedTuple):
    """Something that the file's writer cannot have meant."""

    key: str  # part of the fingerprint
    remedy: str
    line: int | None = None
    is_mild: bool = False


class Load(NamedTuple):
    """When an agent reads a file."""

    when: str
    reason: str = ""
    fault: Fault | None = None
    globs: "tuple[Value, ...]" = ()


def lost(reason: str, key: str, remedy: str, line: int | None = None, is_mild: bool = False) -> Load:
    return Load(NEVER, reason, Fault(key, remedy, line, is_mild))


def is_in_use(agent: Agent, root: Root) -> bool:
    return any(map(root.has, agent.signs))


def load(file: AgentFile, note: Document, root: Root) -> Load:
    own = {"claude": _in_claude, "codex": _in_codex, "openclaw": _in_openclaw}.get(file.agent.key)
    found = (
        _in_the_wrong_place(file, note, root)
        or _of_the_wrong_type(file, root)
        or _flattened_link(file, note, root)
        or (own and own(file, note, root))
        or _hidden(file, root)
        or _by_its_kind(file, note)
    )
    # What a subfolder holds for the start waits until the agent is there.
    return found._replace(when=file.agent.below) if file.base and found.when == START else found


def hiders(file: AgentFile, root: Root) -> list[str]:
    """Returns the files read in place of this one. Of the names in its settings, Codex takes the first."""
    names = [name[1:] if name[0] == "/" else join(file.base, name) or "" for name in file.place.hidden_by]
    if names and file.place is file.agent.settings and (settings := root.read(file.place.path)):
        names += takewhile(file.name.__ne__, named_in(settings, file.agent))
    return [name for name in dict.fromkeys(names) if root.has(name)]


def _hidden(file: AgentFile, root: Root) -> Load | None:
    others = hiders(file, root)
    return Load(NEVER, f"{file.agent.name} reads `{others[0]}` in its place") if others else None


def _in_the_wrong_place(file: AgentFile, note: Document, root: Root) -> Load | None:
    agent, place = file.agent.name, file.place
    if place.kind == SKILL and not place.instead:
        from memory_hooks.agents.front_matter import not_a_skill

        return not_a_skill(file, note, root)
    if not place.instead:
        return None
    right = place.instead + (file.inner if file.folder else "")
    if file.folder:
        reason = f"{agent} looks in `{place.instead}`, not in `{place.path}`"
    elif right.lower() == file.name.lower():
        reason = f"{agent} looks for `{right}`, and on Linux letter case counts"
    else:
        reason = f"{agent} looks for `{right}`, and does not read this file"
    is_a_page = file.folder and basename(right) != "SKILL.md" and is_for_people(right)
    is_in_a_skill = place.kind == SKILL and basename(right) != "SKILL.md" and "/" in file.inner
    # In a home folder, `.codex/AGENTS.md` is the user's own file.
    if is_a_page or is_in_a_skill or (file.name.startswith(".") and any(map(root.has, _OF_A_HOME_FOLDER))):
        return Load(NEVER, reason)
    # An editor's settings can name a file in its own folder.
    return _misnamed(reason, right, root, is_certain=file.base.partition("/")[0] in ("", ".github"))


def _of_the_wrong_type(file: AgentFile, root: Root) -> Load | None:
    types, name = file.place.types, basename(file.name)
    if not file.folder or not types or file.place.kind in (SKILL, NOTE) or name.endswith(types):
        return None
    reason = f"{file.agent.name} reads only `{types[0]}` files in `{file.folder}/`"
    if file.place.kind != RULE or is_for_people(name) or not name.lower().endswith(_TEXT):
        return Load(NEVER, reason)
    stem = name.rpartition(".")[0].removesuffix(".instructions").removesuffix(".instruction")
    is_certain = file.agent.evidence == TRIED or file.place.is_strict
    return _misnamed(reason, f"{dirname(file.name)}/{stem}{types[0]}", root, is_certain)


def _misnamed(reason: str, right: str, root: Root, is_certain: bool) -> Load:
    """Where the right name is taken, this file is more likely a spare than a mistake."""
    is_taken = root.has(right)
    remedy = f"move what it says into `{right}`" if is_taken else f"rename it to `{right}`"
    return lost(reason, "name", remedy, is_mild=is_taken or not is_certain)


def _flattened_link(file: AgentFile, note: Document, root: Root) -> Load | None:
    """Recognises a symbolic link that was copied, or committed from a system that has none."""
    target = note.text.strip() if note.size < 300 and file.place.kind != NOTE else ""
    path = join(note.folder, target) if target.endswith((*_TEXT, "rules")) else None
    if not path or path == note.path or not root.read(path):
        return None
    reason = f"{file.agent.name} is given only the text `{target}`: this was a symbolic link, and is a file"
    remedy = f"make it a link again with `ln -sf {target} {note.path}`"
    if file.place.imports and file.place.kind not in TASKS and file.agent.evidence == TRIED:
        remedy = f"write `@{target}`, which imports that file"
    return Load(START if file.place.kind == INSTRUCTIONS else NEVER, reason, Fault("link", remedy, 1))


def _by_its_kind(file: AgentFile, note: Document) -> Load:
    kind = file.place.kind
    if file.place.is_unread:
        return Load(NEVER, f"{file.agent.name} does not load it unless it is told to")
    if kind == RULE and file.place.path.endswith("*/") and "-" in basename(file.folder):
        return Load(ON_REQUEST, f"in the mode `{basename(file.folder).partition('-')[2]}`")
    if kind in (INSTRUCTIONS, NOTE):
        return Load(START) if kind == INSTRUCTIONS else Load(ON_REQUEST, f"a {kind}")
    from memory_hooks.agents.front_matter import by_front_matter

    return by_front_matter(file, note)


def _in_claude(file: AgentFile, note: Document, root: Root) -> Load | None:
    if file.place is OWN_INDEX:
        return Load(START, "its own memory of this project")
    if is_auto_memory(file, root):
        return Load(ON_REQUEST, "at the start of its subagent")
    return _hidden_agents_md(file, note, root) if file.place.hidden_by else None


def is_auto_memory(file: AgentFile, root: Root) -> bool:
    return file.name.endswith("MEMORY.md") and bool(_AUTO_MEMORY.search(f"{root.location}/{file.name}"))


def _hidden_agents_md(file: AgentFile, note: Document, root: Root) -> Load | None:
    names = hiders(file, root)
    is_for_another = is_workspace(root.has) or is_sample(file) or in_folder(note.folder)
    if not names or is_for_another or root.hops(file.agent, note.path):
        return None
    beside = list(filter(None, (root.read(name) for name in names if name.startswith(file.base))))
    if not _says_more(note, beside):
        return Load(NEVER, f"Claude Code reads `{names[0]}` in its place, which says the same")
    if any(len(other.lines) >= max(len(note.lines) // 2, _FULL_GUIDE) for other in beside):
        return Load(NEVER, f"Claude Code reads `{names[0]}` in its place, which is a guide of its own")
    remedy = "put a `CLAUDE.md` beside it, with the line `@AGENTS.md`"
    if names[0].startswith(file.base):
        remedy = f"add the line `@{relative(file.name, dirname(names[0]))}` to `{names[0]}`"
    reason = f"Claude Code reads `{names[0]}` in its place, which neither imports nor repeats it"
    return lost(reason, "hidden", remedy, is_mild=True)


def _says_more(note: Document, others: list[Document]) -> bool:
    lines = {line.strip() for line in note.lines if not line.startswith("#")} - {""}
    if len(lines) < _SIGNPOST and "CLAUDE.md" in note.text:
        return False
    if any(other.text.strip().endswith("AGENTS.md") and " " not in other.text.strip() for other in others):
        return False  # a flattened link, which is that file's fault
    return len(lines.difference(*(map(str.strip, other.lines) for other in others))) > len(lines) / 2


def _in_codex(file: AgentFile, note: Document, root: Root) -> Load | None:
    for name in hiders(file, root)[:1]:
        if (other := root.read(name)) and not other.text.strip() and note.text.strip():
            reason = f"Codex reads `{name}` in its place, although that is empty"
            return lost(reason, "hidden", f"delete `{name}`", is_mild=True)
    return None


def openclaw_files(agent: Agent, root: Root) -> list[str]:
    """Returns what OpenClaw starts with, in order. A `MEMORY.md` of no other agent counts as its own."""
    if is_in_use(agent, root):
        return [place.path for place in agent.places if place.kind == INSTRUCTIONS]
    return [] if root.has("CLAUDE.md") or root.has(".claude/CLAUDE.md") else ["MEMORY.md"]


def _in_openclaw(file: AgentFile, note: Document, root: Root) -> Load | None:
    if is_in_use(file.agent, root):
        return None
    if file.place.is_borrowed or not (openclaw_files(file.agent, root) and root.has("MEMORY.md")):
        return Load(NEVER, "this is no OpenClaw workspace")
    return None
