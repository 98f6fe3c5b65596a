"""Has git trust the job's own checkout, which in a container belongs to another user."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from memory_hooks.repo.git import Git, GitError, is_inside, repository_above

_SETTINGS = "GIT_CONFIG_GLOBAL"


def is_distrust(complaint: str) -> bool:
    """Whether git's complaint, in a newer or an older wording, is about the owner."""
    return "dubious ownership" in complaint or "unsafe repository" in complaint


@contextlib.contextmanager
def trusting_checkout(root: str) -> Iterator[None]:
    """Within this, git trusts the job's own checkout around the root. No lasting setting is changed.

    In a container job the checkout belongs to another user. Trust takes a file, since many versions of
    git ignore `safe.directory` in an option or a variable.
    """
    checkout = _distrusted_checkout(root)
    if checkout is None:
        yield
        return
    own = os.environ.get(_SETTINGS)
    usual = [f"{os.environ.get('XDG_CONFIG_HOME') or '~/.config'}/git/config", "~/.gitconfig"]
    included = map(os.path.expanduser, usual if own is None else [own])
    lines = ["[include]", *(f"path = {_quoted(os.path.abspath(p))}" for p in included if os.path.isfile(p))]
    lines += ["[safe]", f"directory = {_quoted(Path(checkout).as_posix())}", ""]
    with tempfile.TemporaryDirectory(dir=os.environ.get("RUNNER_TEMP")) as folder:
        settings = Path(folder, "gitconfig")
        settings.write_bytes(os.fsencode("\n".join(lines)))
        os.environ[_SETTINGS] = str(settings)
        try:
            yield
        finally:
            del os.environ[_SETTINGS]
            os.environ.update({} if own is None else {_SETTINGS: own})


def _distrusted_checkout(root: str) -> str | None:
    """Return the checkout that git distrusts, but none outside the job's folder, which could be anyone's."""
    job = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.curdir)
    top = repository_above(root)
    if top is None or not is_inside(top, job):
        return None
    try:
        Git(top).close()
    except GitError as error:
        return top if is_distrust(str(error)) else None
    return None


def _quoted(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
