"""One claim before its judge: when it was written, how firmly it is made, and its possible verdicts."""

from collections.abc import Callable
from functools import cached_property
from itertools import islice, takewhile
from typing import Any

from memory_hooks.agents.table import INSTRUCTIONS, RULE
from memory_hooks.claims import records
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import Span, covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import SHELLS, TREE
from memory_hooks.core.finding import (
    BROKEN,
    HISTORICAL,
    STALE,
    UNVERIFIED,
    VALID,
    Edit,
    Move,
    Related,
    Verdict,
)
from memory_hooks.core.grounds import Grounds, Tense, Timing, doubt_if
from memory_hooks.core.paths import ancestors, nearest_to
from memory_hooks.facts import Facts
from memory_hooks.facts.births import Birth
from memory_hooks.facts.history import PathRemoval
from memory_hooks.facts.origin import is_copied_in
from memory_hooks.repo.log import Revision

_MOST_WORDINGS = 6
_ITS_OWN_WORDS = 80  # characters after a claim
_LONGEST_PARAGRAPH = 2000  # characters
_WRITE_THE_PRESENT_NAME = "write the present name, or say that it was removed"
_SOURCE_TYPES = {
    "path": "file",
    "anchored": "file",
    "symbol": "function",
    "mem": "memory",
    "memlink": "memory",
    "wikilink": "memory",
}


def judged_as(facts: Facts, tense: Tense) -> Tense:
    """With `include-history`, every line is judged as if it spoke of today."""
    return Tense.CURRENT if _ignores_wording(facts) else tense


def _ignores_wording(facts: Facts) -> bool:
    return facts.config.include_history


def tense_of_note(facts: Facts, note: Document) -> Tense:
    """What a note's name says of all that it holds."""
    return judged_as(facts, records.of_file(note).tense)


class Claim:
    def __init__(self, facts: Facts, document: Document, reference: Reference) -> None:
        self.facts, self.document, self.reference = facts, document, reference
        self.files, self.history, self.notes = facts.files, facts.history, facts.notes
        self._span = reference.start, reference.end

    @cached_property
    def tense(self) -> Tense:
        return judged_as(self.facts, records.tense(self.document, *self._span))

    @cached_property
    def context_tense(self) -> Tense:
        """The tense that its file, headings and list give it, whatever its own sentence says."""
        return judged_as(self.facts, records.setting(self.document, self._span[0]).tense)

    @cached_property
    def is_in_a_task(self) -> bool:
        """Whether it is in a skill, a command or a subagent, many of which describe no repository."""
        return bool(self.notes.task_of(self.document.path))

    @property
    def may_fit_by_chance(self) -> bool:
        """Whether it is in a skill's diagram or sample, or is a short path in a skill from elsewhere."""
        task = self.notes.task_of(self.document.path)
        if not task:
            return False
        block = covering(self.document.markdown.blocks, self._span[0])
        if self.reference.style == TREE or (block and not _holds_commands(self.document, block)):
            return True
        return self.reference.text.strip("./").count("/") < 2 and is_copied_in(self.facts, task)

    @cached_property
    def is_asserted(self) -> bool:
        """Whether it is worth a word even if it never was true."""
        return self.tense is Tense.CURRENT and not self.is_in_a_task and not self.is_in_passing

    @property
    def is_plain(self) -> bool:
        """Whether its words alone say that the thing is in use today."""
        return _ignores_wording(self.facts) or records.is_plain_claim(self.document, *self._span)

    @property
    def is_about_this_code(self) -> bool:
        """An assistant's own workspace holds notes on any number of projects."""
        return not self.files.is_file("SOUL.md") and not self.history.is_cut_short

    @cached_property
    def is_in_passing(self) -> bool:
        return not _ignores_wording(self.facts) and records.is_account(self.document, *self._span)

    @cached_property
    def births(self) -> list[Birth]:
        """The commits that worded it, newest first. Empty without history."""
        return list(islice(self.facts.births.wordings(self.document, *self._span), _MOST_WORDINGS))

    @property
    def moments(self) -> list[Revision]:
        """Where to look for what it meant: each birth, and the commit before."""
        return [r for birth in self.births for r in (birth.revision, *self.history.parents(birth.revision))]

    @property
    def doubts(self) -> tuple[str, ...]:
        """What casts doubt on any finding about this claim."""
        return (
            doubt_if(self.is_in_passing, "it stands in an account of past work")
            + doubt_if(
                self.may_fit_by_chance, "it is a skill's sample, and may fit this repository by chance"
            )
            + doubt_if(self._may_be_a_foreign_plan, "it may be a plan, in a language that cannot be read")
        )

    @property
    def is_in_a_free_note(self) -> bool:
        """Whether it is in what an agent noted down, as against instructions, a rule or a skill."""
        info = self.notes.info(self.document.path)
        return bool(info and not info.task and info.kind not in (INSTRUCTIONS, RULE))

    @property
    def _may_be_a_foreign_plan(self) -> bool:
        return records.may_be_a_foreign_plan(self.document, *self._span, self.is_in_a_free_note)

    def grounds(self, was_true: Callable[[Revision], object], doubts: tuple[str, ...] = ()) -> Grounds:
        """Returns the grounds for an unmarked claim that is false now, and was true at some time."""
        timing = self._timing(was_true)
        if timing is Timing.WHILE_TRUE:
            return Grounds(timing, self.tense, self.doubts + doubts, is_of_a_change=bool(self.history.base))
        if timing is Timing.AFTERWARDS and self.is_in_a_task:  # it may have been written for any repository
            return Grounds(timing, max(self.tense, Tense.EXAMPLE), self.doubts + doubts)
        is_plain = self.is_plain
        if timing is Timing.WITH_THE_CHANGE:  # older words that the change only touched do not tell of it
            is_plain = is_plain or len(self.births) > 1
        elif any(was_true(birth.revision) for birth in self.births[1:]):  # it may have become a record
            is_plain = is_plain or records.is_in_the_present(self.document, *self._span)
        is_labelled = not _ignores_wording(self.facts) and records.has_only_a_label(
            self.document, *self._span
        )
        doubts += doubt_if(is_labelled, "its label may say that it is gone")
        return Grounds(timing, self.tense, self._doubts_without_proof + doubts, is_plain)

    def never_true(self, doubts: tuple[str, ...] = ()) -> Grounds:
        """Returns the grounds for an unmarked claim that history never shows to have been true."""
        return Grounds(Timing.NEVER_TRUE, self.tense, self._doubts_without_proof + doubts)

    @property
    def _doubts_without_proof(self) -> tuple[str, ...]:
        return self.doubts + doubt_if(self.is_in_a_task, "a skill or a command may describe no repository")

    def _timing(self, was_true: Callable[[Revision], object]) -> Timing:
        if not self.births:
            return Timing.AFTERWARDS
        latest = self.births[0]
        if was_true(latest.revision):
            return Timing.WHILE_TRUE
        if not latest.is_dated and any(map(was_true, self.history.parents(latest.revision))):
            return Timing.WITH_THE_CHANGE
        while_true = next((birth for birth in self.births[1:] if was_true(birth.revision)), None)
        return Timing.WHILE_TRUE if while_true and self._read_the_same(while_true) else Timing.AFTERWARDS

    def _read_the_same(self, birth: Birth) -> bool:
        """Whether only distant parts of a long line have changed since. A longer one tells a whole story."""
        line, at = self.document.line_at(self._span[0]), self.document.position(self._span[0])[1] - 1
        is_long = 3 * _ITS_OWN_WORDS < len(line) < _LONGEST_PARAGRAPH
        near = line[max(at - _ITS_OWN_WORDS // 2, 0) : at + len(self.reference.text) + _ITS_OWN_WORDS]
        was_there = is_long and near in self.history.text_at(birth.revision, birth.path)
        return was_there and records.is_in_a_known_language(self.document)

    def verdict(self, status: str, reason: str, resolved: str | None = None) -> Verdict:
        kind, own_type = self.reference.kind, self.reference.type
        line, column = self.document.position(self.reference.start)
        source = own_type if kind == "cite" else _SOURCE_TYPES.get(kind, kind)
        link = own_type if kind == "memlink" else "mention" if kind in ("path", "anchored") else kind
        return Verdict(
            self.document.path, line, column, self.reference.text, source, status, reason, resolved, link
        )

    def valid(self, resolved: str | None, reason: str = "File exists") -> Verdict:
        return self.verdict(VALID, reason, resolved)

    def unverified(self, reason: str, resolved: str | None = None) -> Verdict:
        return self.verdict(UNVERIFIED, reason, resolved)

    def not_found(self, reason: str, resolved: str | None = None) -> Verdict:
        """Returns the verdict on what is not there, and was never seen in the history at hand."""
        return self.unverified(reason, resolved)._replace(
            grounds=Grounds(Timing.NEVER_TRUE, self.context_tense)
        )

    def historical(self, resolved: str | None) -> Verdict:
        return self.verdict(HISTORICAL, "In a record", resolved)

    def fails(
        self, status: str, code: str, message: str, resolved: str | None, reason: str = "", **more: Any
    ) -> Verdict:
        reference = self.reference
        start, end = self._span if reference.text else reference.whole
        if (fence := self.document.markdown.unclosed_fence) and start > fence.start:
            grounds = more.get("grounds", Grounds())
            more["grounds"] = grounds._replace(doubts=(*grounds.doubts, "it follows an unclosed fence"))
        more.setdefault("target", reference.text)
        finding = self.document.finding(code, start, end, message, **more)
        verdict = self.verdict(status, reason or message[0].upper() + message[1:], resolved)
        return verdict._replace(target=more["target"], finding=finding)

    def stale(self, code: str, message: str, resolved: str | None, **more: Any) -> Verdict:
        return self.fails(STALE, code, message, resolved, **more)

    def missing(self, code: str, path: str, message: str = "", **more: Any) -> Verdict:
        """Returns the verdict on a target that is not there, with no word from git on where it went."""
        near = self.files.near_name(path)
        more.setdefault("suggestion", f"did you mean `{near}`?" if near else "correct it or remove it")
        message = message or f"`{self.reference.text}` does not exist"
        more |= {"cause": path, "now": "does not exist"}
        return self.fails(BROKEN, code, message, path, f"File not found: {path}", **more)

    def gone(self, code: str, path: str, removal: PathRemoval, edit: Edit | None, **more: Any) -> Verdict:
        """Returns the verdict on a target that git saw go."""
        near = None if removal.now else removal.successor or self.files.near_name(path)
        advice = "update the note" if removal.now else "update the note, or write `(removed)` after it"
        outermost = [path, *takewhile(lambda folder: not self.files.is_folder(folder), ancestors(path))][-1]
        whole = (outermost != path and self.history.removal(outermost)) or removal
        is_one_cause = whole.revision == removal.revision
        edit = None if removal.now and self.has_a_nearer_copy(path, removal.now) else edit
        slash = "/" * bool(whole.member or outermost != path)
        heir = whole.now or whole.successor
        return self.fails(
            BROKEN,
            code,
            f"`{path}` {_what_became_of(removal)}",
            path,
            f"File not found: {path}",
            proof=self.history.proof(removal),
            suggestion=f"did you mean `{near}`? If not, {advice}" if near else advice,
            related=(Related(removal.now, None, "where it is now"),) if removal.now else (),
            edit=edit,
            cause=f"`{outermost}{slash}` {_what_became_of(whole, slash)}" if is_one_cause else "",
            move=Move(whole.revision.id, outermost, heir) if is_one_cause and heir else None,
            now=f"`{removal.now or removal.successor}`" if removal.now or removal.successor else "deleted",
            **more,
        )

    def lost(self, code: str, message: str, path: str, new_name: str | None, **more: Any) -> Verdict:
        """Returns the verdict on a name that the file at `path` had. Its repair is never certain."""
        more.setdefault("edit", self.edit(new_name, is_certain=False))
        return self.fails(
            BROKEN,
            code,
            message,
            path,
            suggestion=f"did you mean `{new_name}`?" if new_name else _WRITE_THE_PRESENT_NAME,
            related=(Related(path, None, "where it was"),),
            now=f"`{new_name}`" if new_name else "removed",
            **more,
        )

    def has_a_nearer_copy(self, old: str, new: str) -> bool:
        """Where a folder is mirrored, git may have followed a move into the other copy."""
        copies = self.files.ending_in("/".join(new.split("/")[-2:]))
        return new.count("/") > 1 and new not in nearest_to(old, copies or [new])

    def edit(self, text: str | None, is_certain: bool = True) -> Edit | None:
        """Puts the text in the claim's place."""
        if text is None or text == self.reference.text:
            return None
        line, column = self.document.position(self.reference.start)
        return Edit(line, column - 1, column - 1 + len(self.reference.text), text, is_certain)


def _holds_commands(note: Document, block: Span) -> bool:
    """A block with no language may as well show an answer in Markdown, with its headings and lists."""
    text = note.text[block.start : block.end]
    return block.text in SHELLS and not ("\n## " in text or "\n- " in text)


def _what_became_of(removal: PathRemoval, slash: str = "") -> str:
    if removal.now:
        return f"was {'split, and part of it ' * removal.is_split}moved to `{removal.now}{slash}`"
    return f"was replaced by `{removal.successor}`" if removal.successor else "was deleted"
