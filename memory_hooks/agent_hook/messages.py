"""Chooses what the agent is told. Silence is the normal answer."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from copy import deepcopy
from functools import cache, cached_property
from typing import TYPE_CHECKING

from memory_hooks.agent_hook import wording
from memory_hooks.agent_hook.conversation import Conversation, digest
from memory_hooks.agent_hook.event import Event
from memory_hooks.agent_hook.stamps import FileStamps
from memory_hooks.agent_hook.wording import Row
from memory_hooks.agents.dialects import AFTER, START
from memory_hooks.core.encoding import decode_lossy
from memory_hooks.core.errors import CannotRun
from memory_hooks.core.finding import Finding, rank
from memory_hooks.core.rules import RULES
from memory_hooks.engine import Audit
from memory_hooks.engine.project import Project, States
from memory_hooks.engine.state import State
from memory_hooks.facts.languages import is_of_the_product
from memory_hooks.repo.git import Git, to_text

if TYPE_CHECKING:
    from memory_hooks.engine.reread import Reread

_OF_TRUTH = ("verify-citations", "stale-numbers")
_CUT, _LOSS = "BUDGET-TRUNCATED", "MEMORY-LOSS"
_LISTER = "memory-hooks --personal --ignore HIDDEN-TEXT"  # that rule's report spells the text out
_MOST_MOVES = 50  # of HEAD, in one step
_REFLOG = ("log", "--walk-reflogs", f"-{_MOST_MOVES}", "--format=%H %gs", "HEAD", "--")
_OF_ITS_OWN = ("commit:", "commit (amend):", "commit (initial):")


def messages_for(event: Event, files: FileStamps, before: Conversation) -> Iterator[tuple[str, Conversation]]:
    """Yield ever fuller messages for this event, each with the conversation once that has been said."""
    conversation = deepcopy(before)
    with Project(status=files.status) as project:
        project.configure(project.config._replace(personal=True, redact=True))
        project.personal = files.personal
        news = _News(project, event, files, conversation)
        if event.moment == AFTER:
            news.tell_of_the_step()
        elif not (event.source == "compact" and conversation.has_begun):
            news.excuse_what_is_there()
        if event.moment == START or conversation.has_forgotten:
            news.tell_what_is_false(at_the_start=True)
            yield wording.message(news.rows), deepcopy(conversation)
            news.tell_what_is_false(at_the_start=False)
    yield wording.message(news.rows), conversation


class _News:
    def __init__(self, project: Project, event: Event, files: FileStamps, conversation: Conversation) -> None:
        self._project, self._event, self._files, self._conversation = project, event, files, conversation
        self._last = conversation.head if conversation.has_begun else files.git.head
        self._state, self._bases = _states(project, self._last)
        self._made, self._brought = _commits_since(files.git, self._last)
        self.rows: list[Row] = []

    def excuse_what_is_there(self) -> None:
        """Note what was wrong, or was not committed, before the agent began."""
        self._conversation.inherited = list(self._files.stamps)
        self._excuse(self._introduced(self._state) + self._in_personal_memory(), self._rereads(self._changed))

    def tell_what_is_false(self, at_the_start: bool) -> None:
        for finding in self._in_what_loads(at_the_start):
            if finding.suppressed in ("", "baseline") and self._is_news(finding, self._conversation.said):
                self._say(finding, False, _LISTER + " --no-baseline" * bool(finding.suppressed))

    def tell_of_the_step(self) -> None:
        conversation = self._conversation
        if not conversation.has_begun:
            self._excuse_all_but_the_edit()
        commit = self._bases[0].snapshot.commit if self._bases else None
        since = f" --since {commit[:12]}" if commit else ""
        found = [(f, _LISTER + since) for f in self._introduced(self._state)]
        found += [(f, _LISTER) for f in self._beyond_the_base()]
        found += [(f, _LISTER) for f in self._told_before({self._key(f) for f, _ in found})]
        heard = conversation.excused | conversation.said
        places = {(finding.path, finding.line) for finding, _ in found if _is_sure(finding)}
        for finding, lister in found:
            if not finding.suppressed and self._is_news(finding, heard) and self._is_worth_telling(finding):
                heard[self._key(finding)] = digest(finding.now)
                places.add((finding.path, finding.line))
                self._say(finding, True, lister)
        for one in [] if self._brought else self._rereads(self._changed):
            if _key_of_reread(one) not in heard and (one.path, one.line) not in places:
                text = wording.of_a_reread(one.path, one.line, one.reason, self._odd_names)
                self.rows.append(Row(0, True, text, f"memory-hooks cited-by --personal{since}"))
                conversation.said[_key_of_reread(one)] = ""

    def _say(self, finding: Finding, is_of_a_step: bool, lister: str) -> None:
        text = self._project.redactor(wording.of_a_finding(finding, self._odd_names))
        self.rows.append(Row(rank(finding.severity), is_of_a_step, text, lister))
        self._conversation.said |= self._entries(finding)
        named = {*f"{finding.message} {finding.now}".split("`")[1::2], *(r.path for r in finding.related)}
        named |= {finding.path} if is_of_a_step else set()
        self._conversation.watched[self._key(finding)] = digest(finding.path), sorted(map(digest, named))

    def _excuse(self, findings: list[Finding], rereads: "list[Reread]") -> None:
        self._conversation.excused |= dict.fromkeys(map(_key_of_reread, rereads), "")
        for finding in findings:
            self._conversation.excused |= self._entries(finding)

    def _excuse_all_but_the_edit(self) -> None:
        """If nothing was seen before this step, and it names its files, excuse every other change."""
        from memory_hooks.agent_hook.writes import edits

        places = {os.path.realpath(write.location) for write in edits(self._event)}
        if not places or not self._bases:
            return
        paths = {path for path in self._changed if os.path.realpath(self._files.location(path)) in places}
        files = self._bases[0].facts.files
        undone = {path: files.text(path).encode(errors="replace") for path in paths}
        others = [finding for finding in self._beyond_the_base() if finding.path not in paths]
        before = self._project.overlaid(self._state, undone)
        self._excuse(others + self._introduced(before), self._rereads(self._changed - paths))

    def _key(self, finding: Finding) -> str:
        """Identify a fault. Two bytes of a secret's hash tell it from the next, and do not give it away."""
        if not (finding.is_secret and finding.line):
            return finding.fingerprint
        facts = self._state.facts
        note, place = facts.files.document(finding.path), (finding.line, finding.column)
        values = [note.text[s.start : s.end] for s in facts.secrets(note) if note.position(s.start) == place]
        return digest((finding.path, finding.kind, digest(values, 2)))

    def _entries(self, finding: Finding) -> dict[str, str]:
        return dict.fromkeys([self._key(finding), _key_of_claim(finding)], digest(finding.now))

    def _is_news(self, finding: Finding, heard: dict[str, str]) -> bool:
        """Say whether the fault is new, or something else is now true in its place."""
        if (key := self._key(finding)) in heard:
            return heard[key] != digest(finding.now)
        return _is_sure(finding) or _key_of_claim(finding) not in heard

    def _audit(
        self,
        state: State,
        bases: list[State],
        only: Callable[[str], bool] | None = None,
        families: Sequence[str] = (),
    ) -> list[Finding]:
        return Audit(self._project, families, only).run(state, bases).or_raise().findings

    def _in_what_loads(self, at_the_start: bool) -> list[Finding]:
        """Find the false lines in what this agent is given at its start, or else in what it gets later."""
        from memory_hooks.agents import table
        from memory_hooks.facts.sessions import when_loaded

        facts, when = self._state.facts, table.START if at_the_start else table.ON_READ
        is_wanted = cache(lambda path: when_loaded(facts, self._event.dialect.key, path) == when)
        if not any(map(is_wanted, facts.memory.files)):
            return []
        found = self._audit(self._state, [], is_wanted, [*_OF_TRUTH, RULES[_CUT].family])
        return [f for f in found if _is_sure(f) and (RULES[f.code].family in _OF_TRUTH or f.code == _CUT)]

    def _in_personal_memory(self) -> list[Finding]:
        """Judge the notes that no commit holds, which before the first commit are all notes."""
        if not self._bases:
            return self._audit(self._state, [])
        personal = self._state.snapshot.dates
        return self._audit(self._state, [], personal.__contains__) if personal else []

    def _introduced(self, state: State) -> list[Finding]:
        has_changed = self._files.status.names or self._last != self._files.git.head
        return self._audit(state, self._bases) if self._bases and has_changed else []

    def _beyond_the_base(self) -> list[Finding]:
        """Find what a commit cannot show: changes to personal memory, and a person's changes undone."""
        gone = self._conversation.stamps.keys() - self._files.stamps.keys()
        is_undone = self._last == self._files.git.head and not gone.isdisjoint(self._conversation.inherited)
        found = self._in_what_loads(at_the_start=True) if is_undone else []
        may_differ = gone or not self._bases or not self._changed.isdisjoint(self._state.snapshot.dates)
        return found + self._in_personal_memory() if may_differ else found

    def _told_before(self, found: set[str]) -> list[Finding]:
        """Judge again each told fault whose files this step changed. A mended one is news if it returns."""
        conversation = self._conversation
        changed = {*map(digest, self._changed), *(conversation.stamps.keys() - self._files.stamps.keys())}
        notes = {
            key: note
            for key, (note, named) in conversation.watched.items()
            if key not in found and not changed.isdisjoint(named)
        }
        again = self._audit(self._state, [], lambda path: digest(path) in notes.values()) if notes else []
        for key in notes.keys() - map(self._key, again):
            del conversation.said[key], conversation.watched[key]
        return [finding for finding in again if self._key(finding) in notes]

    @cached_property
    def _changed(self) -> set[str]:
        commits = self._state.since(self._bases[0]).commits if self._bases and self._made else []
        own = (commit for commit in commits if commit.header[0] in self._made)
        committed = {path for commit in own for delta in commit.deltas for path in delta.paths}
        return self._files.changed_since(self._conversation, committed)

    @cached_property
    def _odd_names(self) -> list[str]:
        paths = (path for state in (self._state, *self._bases) for path in state.snapshot.files)
        return [name for path in paths if "`" in path for name in path.split("/") if "`" in name]

    def _is_worth_telling(self, finding: Finding) -> bool:
        if finding.code == _LOSS or (finding.is_secret and not finding.line):  # these judge a change itself
            return not self._brought
        if finding.is_secret and self._has_a_base(finding.path):  # a touched file's old secrets come up too
            return self._is_new_line(finding)
        if _is_sure(finding) or (finding.code == _CUT and finding.path in self._changed):
            return True
        return finding.severity == "low" and self._is_on_its_own_line(finding)

    def _is_on_its_own_line(self, finding: Finding) -> bool:
        """Say whether the agent wrote the line. A missing path may be an uncommitted file that it moved."""
        if not finding.line or not (finding.path in self._changed or finding.code == "MISSING-PATH"):
            return False
        return not self._has_a_base(finding.path) or self._is_new_line(finding, self._brought)

    def _has_a_base(self, path: str) -> bool:
        return bool(self._bases) and path not in self._state.snapshot.dates

    def _is_new_line(self, finding: Finding, commits: Collection[str] = ()) -> bool:
        """Say whether the finding's line is neither in the base nor in any of these commits."""
        assert finding.line
        old, new = self._state.since(self._bases[0]).versions(finding.path)
        blobs = (self._files.git.blob(f"{commit}:{finding.path}") or b"" for commit in commits)
        others = (decode_lossy(blob).splitlines() for blob in blobs)
        return bool(set(new.lines[finding.line - 1 : finding.line]).difference(old.lines, *others))

    def _rereads(self, paths: Collection[str]) -> "list[Reread]":
        if not self._bases or not any(map(is_of_the_product, paths)):
            return []
        from memory_hooks.engine.reread import worth_rereading

        return worth_rereading(self._state, self._bases[0], paths)


def _states(project: Project, commit: str | None) -> States:
    """Compare with the commit of the last step, so that a step which commits is seen too."""
    try:
        return project.states(since=commit)
    except CannotRun:  # it has been pruned, or has no history in common with this one
        return project.states(since=project.git.head if project.git else None)


def _is_sure(finding: Finding) -> bool:
    return rank(finding.severity) >= rank("medium")


def _key_of_claim(finding: Finding) -> str:
    """Identify a claim under any rule, since its fault gets a milder one when an edit moves a note's date."""
    return digest((finding.path, finding.target, finding.copy)) if finding.target else finding.fingerprint


def _key_of_reread(reread: "Reread") -> str:
    return digest((reread.path, reread.text))


def _commits_since(git: Git, last: str | None) -> tuple[set[str], set[str]]:
    """Return the commits that a step made, by the reflog, and those that it brought, as by a pull."""
    visited, made = {git.head or "", *git.merging()}, set()
    if git.head and git.head != last:
        log = git.run(*_REFLOG, accept=(0, 128))
        for commit, _, action in (line.partition(" ") for line in to_text(log).split("\n")):
            if commit == last:
                break
            visited.add(commit)
            made.update([commit] if action.startswith(_OF_ITS_OWN) else [])
    return made, visited - made - {last, ""}
