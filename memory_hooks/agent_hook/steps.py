"""At the start and after each step, memory is checked if anything has changed."""

import contextlib
import mmap
import os
import time
from collections.abc import Iterator
from importlib import import_module

from memory_hooks.agent_hook import deadline
from memory_hooks.agent_hook.conversation import Conversation, digest, opened
from memory_hooks.agent_hook.event import Event
from memory_hooks.agent_hook.stamps import FileStamps
from memory_hooks.agents.dialects import AFTER, FORGETTING, START
from memory_hooks.core.errors import CannotRun
from memory_hooks.repo.git import Git, GitError

_ENOUGH_OF_A_SUMMARY = 400  # bytes, to tell it from the one before
_ECHO_S = 10  # a hook that is set up twice brings the same event again within this time


def news(event: Event) -> str:
    """Return what the agent is to be told, which is mostly nothing."""
    with _opened(event, deadline.LONGEST_S + 1) as (git, conversation):
        _note_what_is_forgotten(conversation, event)
        if event.moment == FORGETTING:
            return ""
        # While git looks, there is time to load what a start or an edit is sure to need.
        is_sure = event.moment == START or (event.tool_input and "command" not in event.tool_input)
        files = FileStamps(git, lambda: is_sure and import_module("memory_hooks.agent_hook.messages"))
        if event.moment != START and not conversation.has_forgotten and files.is_as_before(conversation):
            return ""
        return _check(event, files, conversation, deadline.LONGEST_S)


def begin(event: Event) -> None:
    """Before a first step with no start, as a subagent's is, learn which faults are not the agent's doing."""
    with _opened(event, deadline.USUAL_S) as (git, conversation):
        if not conversation.has_begun:
            _check(event, FileStamps(git), conversation, deadline.USUAL_S)


@contextlib.contextmanager
def _opened(event: Event, patience: float) -> Iterator[tuple[Git, Conversation]]:
    try:
        git = Git(event.folder)
    except (GitError, OSError, ValueError) as error:
        cause = error if os.path.isdir(event.folder) else "it is not a folder"
        raise CannotRun(f"{event.folder} is in no repository that git can read ({cause})") from None
    name = event.conversation, event.subagent  # a subagent hears for itself, and not in its parent's place
    with contextlib.closing(git), opened(git.folder, name, patience) as conversation:
        yield git, conversation


def _note_what_is_forgotten(conversation: Conversation, event: Event) -> None:
    summary = _last_summary(event)
    starts_afresh = event.moment == START and event.source in ("compact", "clear")
    is_compacted = event.moment == FORGETTING or starts_afresh
    if event.moment == START and not event.conversation and event.source not in ("resume", "compact"):
        vars(conversation).update(vars(Conversation()))  # those with no name share a record
    if event.moment == AFTER:
        is_compacted, conversation.forgot_at = summary not in ("", conversation.summary), 0.0
    if is_compacted and not 0 <= time.time() - conversation.forgot_at < _ECHO_S:
        conversation.said, conversation.watched = {}, {}
        conversation.has_forgotten, conversation.forgot_at = True, time.time()
    conversation.summary = summary or conversation.summary


def _last_summary(event: Event) -> str:
    """Return a hash of the last summary, for an agent whose compactions show only in its transcript."""
    mark = event.dialect.end_of_a_summary
    if mark and os.path.isfile(event.transcript):
        with (
            contextlib.suppress(OSError, ValueError),
            open(event.transcript, "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            if (end := text.rfind(mark)) >= 0:
                return digest(text[max(end - _ENOUGH_OF_A_SUMMARY, 0) : end].rpartition(b'"text":')[2])
    return ""


def _check(event: Event, files: FileStamps, conversation: Conversation, seconds: float) -> str:
    """Return the message. A check that fails counts nothing as said, and the next step tries it again."""
    from memory_hooks.agent_hook.messages import messages_for

    try:
        text, afterwards = deadline.best_in_time(messages_for(event, files, conversation), seconds)
    except deadline.TooLate:  # it would be as late again, so the next check waits for the next change
        _move_on(conversation, files)
        raise
    vars(conversation).update(vars(afterwards), has_forgotten=False)
    is_midway = event.source == "compact" and conversation.has_begun
    if not is_midway:  # there, a change is left to the step that made it
        _move_on(conversation, files)
    return text


def _move_on(conversation: Conversation, files: FileStamps) -> None:
    conversation.head, conversation.stamps = files.git.head, files.stamps
    conversation.has_begun, conversation.has_forgotten = True, False
