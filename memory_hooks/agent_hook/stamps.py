"""Tells which uncommitted files an agent's step has written, by their times and sizes."""

import os
from collections.abc import Callable

from memory_hooks.agent_hook.conversation import Conversation, digest
from memory_hooks.core.paths import composed
from memory_hooks.repo.git import Git, to_system
from memory_hooks.repo.status import GitStatus
from memory_hooks.settings.personal import LIST_IGNORED, find_personal


class FileStamps:
    """A stamp for each uncommitted or personal file. Its key is a hash, since a name may hold a secret."""

    def __init__(self, git: Git, meanwhile: Callable[[], object] = lambda: None) -> None:
        git.prefix = ""
        git.run_ahead(*LIST_IGNORED, "--")
        self.git, self.status = git, GitStatus(git, meanwhile)
        self.personal = find_personal(git.top, git, True, ())
        places = {composed(name): self.location(name) for name in self.status.names} | self.personal.files
        self._paths = {digest(path): path for path in places}
        self.stamps = {digest(path): _stamp(place) for path, place in places.items()}

    def location(self, path: str) -> str:
        return self.personal.files.get(path) or os.path.join(self.git.top, to_system(path))

    def is_as_before(self, conversation: Conversation) -> bool:
        return (self.git.head, self.stamps) == (conversation.head, conversation.stamps)

    def changed_since(self, conversation: Conversation, committed: set[str]) -> set[str]:
        """Return the files that were written, of those that are uncommitted or have just been committed."""
        stamps = {path: self.stamps[key] for key, path in self._paths.items()}
        stamps |= {path: _stamp(self.location(path)) for path in committed}
        return {path for path, stamp in stamps.items() if conversation.stamps.get(digest(path)) != stamp}


def _stamp(location: str) -> str:
    try:
        facts = os.stat(location)
    except OSError:
        return ""
    return digest((facts.st_mtime_ns, facts.st_ctime_ns, facts.st_size))
