"""Judges one rule's globs. A glob blocks if it matched while the rule had it, and no longer does."""

from collections.abc import Iterable, Iterator, Sequence

from memory_hooks.agents.globs import Glob
from memory_hooks.agents.table import GITIGNORE, HEARSAY, ROOTED, AgentFile
from memory_hooks.claims.document import Document
from memory_hooks.claims.front_matter import Value
from memory_hooks.core.finding import Edit, Finding, Move, Related
from memory_hooks.core.grounds import Grounds, doubt_if
from memory_hooks.core.paths import under
from memory_hooks.core.patterns import regex
from memory_hooks.facts import Facts
from memory_hooks.facts.globs import Matches
from memory_hooks.facts.history import PathRemoval
from memory_hooks.repo.diff import Delta
from memory_hooks.repo.log import Revision

_MOST_GLOBS = 200
_STILL_TO_COME = ("such files may be still to come",)
_NEEDS_NO_ESCAPE = regex(r"[\w.][\w./@+-]*")  # in a glob, or in YAML


class Scope:
    """The globs of one rule, as one agent reads them."""

    def __init__(self, file: AgentFile, note: Document, values: Sequence[Value], facts: Facts) -> None:
        assert file.agent.scoping
        self._file, self._note, self._facts, self._dialect = file, note, facts, file.agent.scoping.dialect
        globs = ((value, Glob(value.text, self._dialect)) for value in values[:_MOST_GLOBS])
        self._globs = {value: glob for value, glob in globs if not glob.is_negated}
        self._matches = Matches(facts, file.base)
        # Only Claude Code is known to read a subfolder's globs from that folder.
        may_start_at_root = file.base and self._dialect != GITIGNORE
        self._readings = [self._matches, Matches(facts, "")] if may_start_at_root else [self._matches]

    def _exist(self, *globs: Glob) -> bool:
        return any(reading.exist(globs) for reading in self._readings)

    def may_be_emptied(self, gone: Iterable[str], come: Iterable[str]) -> bool:
        """Whether a glob matched a path that went, and matches no file that came."""

        def matches(glob: Glob, paths: Iterable[str]) -> bool:
            return any(one.is_match(glob, path) for path in paths for one in self._readings)

        return any(matches(glob, gone) and not matches(glob, come) for glob in self._globs.values())

    def findings(self) -> Iterator[Finding]:
        still_applies = self._exist(*self._globs.values())
        for value, glob in self._globs.items():
            if still_applies and not glob.names:
                continue  # one of several file types
            if self._exist(glob) or self._matches.is_unverifiable(glob):
                continue
            removals = ((reading, reading.last_removal(glob)) for reading in self._readings)
            reading, removal = next(((r, found) for r, found in removals if found), (self._matches, None))
            if removal and self._was_written_before(value, removal[0]):
                yield self._stopped_matching(value, reading, *removal, still_applies)
            elif not still_applies or (glob.start and "/" in glob.text):
                hint = self._hint(glob)
                finding = self._finding(value, "matches no file", still_applies, hint, _STILL_TO_COME)
                yield finding._replace(cause=f"never matched {self._note.path}")

    def _was_written_before(self, value: Value, removal: Revision) -> bool:
        birth = self._facts.births.first(self._note, value.start, value.end)
        return birth is None or birth.revision.order < removal.order

    def _finding(
        self, value: Value, what: str, still_applies: bool, suggestion: str, doubts: tuple[str, ...]
    ) -> Finding:
        outcome = "" if still_applies else f", so {self._file.agent.name} never applies this rule"
        message = f"the scope `{value.text}` {what}{outcome}"
        return self._note.finding(
            "DEAD-PATH",
            value.start,
            value.end,
            message,
            suggestion=suggestion,
            grounds=Grounds(doubts=doubts),
            key=f"scope {value.text}",
        )

    def _hint(self, glob: Glob) -> str:
        deeper = "**/" + glob.text.replace("**", "*")
        if self._dialect == ROOTED and "/" not in glob.text and self._exist(Glob(deeper, ROOTED)):
            return f"it is read from the root; write `{deeper}` for any depth"
        escaped = glob.text.replace("[", "\\[").replace("]", "\\]")
        if escaped != glob.text and self._exist(Glob(escaped, self._dialect)):
            return f"brackets are a choice of letters; write `'{escaped}'`"
        return "correct it, unless such files are still to come"

    def _stopped_matching(
        self, value: Value, reading: Matches, revision: Revision, gone: list[Delta], still_applies: bool
    ) -> Finding:
        glob, history, files = self._globs[value], self._facts.history, self._facts.files
        start = reading.start_of(glob)
        removal = history.removal(start) if glob.start and files.find(start) is None else None
        moved = [delta.new for delta in gone if delta.new]
        is_missed = any(not any(reading.is_match(g, new) for g in self._globs.values()) for new in moved)
        is_harmless = still_applies and not is_missed and removal is None
        shown = next((delta for delta in gone if delta.new), gone[0])
        old, new = (start, removal.now) if removal and removal.now else (shown.old, shown.new)
        what = f"matches no file since `{old}` " + (f"moved to `{new}`" if new else "was deleted")
        text = removal and self._glob_after_move(value, reading, removal)
        advice = f"write `{text}`" if text else "point it at the present files, or remove it"
        doubts = doubt_if(is_harmless, "the other globs still cover all that is left")
        doubts += doubt_if(self._file.agent.evidence == HEARSAY, "this agent is known only at second hand")
        line, column = self._note.position(value.start)
        slash = "/" * bool(removal and removal.now and removal.member)
        cause = removal if removal and removal.now else PathRemoval(revision, new)
        return self._finding(value, what, still_applies, advice, doubts)._replace(
            proof=history.proof(cause),
            related=(Related(removal.now, None, "where it is now"),) if removal and removal.now else (),
            edit=Edit(line, column - 1, column - 1 + len(value.text), text) if text else None,
            cause=f"`{old}{slash}` was moved to `{new}{slash}`" if new else "",
            move=Move(cause.revision.id, old, new) if old and new else None,
            now=f"`{text}`" if text else "",
        )

    def _glob_after_move(self, value: Value, reading: Matches, removal: PathRemoval) -> str | None:
        """Return the glob after a move of the folder or file that it names, if that is certain."""
        glob = self._globs[value]
        base = reading.start_of(glob).removesuffix(glob.start)
        if not removal.now or removal.is_split or not under(removal.now, base.rstrip("/")):
            return None
        now = removal.now.removeprefix(base)
        text = value.text.replace(glob.start, now, 1)
        moved = Glob(text, self._dialect)
        is_right = text != value.text and _NEEDS_NO_ESCAPE.fullmatch(now) and reading.exist([moved])
        return text if is_right else None
