"""Fetches what the job's checkout lacks: its history, and the base of the change."""

from memory_hooks.core.errors import CannotRun
from memory_hooks.engine.project import Project
from memory_hooks.github.event import Event
from memory_hooks.github.trust import is_distrust
from memory_hooks.repo.git import Git, GitError, to_text

_FETCH_S = 600
_FETCH = ("fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head", "--no-auto-gc")


def fetch_history(git: Git | None) -> None:
    """Complete a shallow clone, since every event reports on all memory and history is the proof."""
    if git and git.head and git.shallow:
        # The origin has the oldest commits of the clone, even if an earlier step has committed on top.
        oldest = to_text(git.run("rev-list", "--max-parents=0", git.head, "--")).split()
        _fetch(git, "--unshallow", "origin", *oldest)


def find_base(event: Event, git: Git | None) -> str | None:
    """Return the base of the event's change, or None if new findings cannot be told from old ones."""
    parents = _parents(git, git.head) if git and git.head else []
    is_merge = len(parents) == 2 and parents[1] == event.head
    if event.name == "pull_request_target" and not (git and (is_merge or git.head == event.head)):
        raise CannotRun(
            "on pull_request_target the checkout is the default branch, and not the pull request; "
            "use the pull_request event, or check out the pull request's head"
        )
    base = parents[0] if is_merge else event.base
    if git is None or not git.head or not base:
        return None
    if not git.commit(base):
        _fetch(git, "origin", base)
    # Without a common commit, what the base branch did since would be blamed on the change.
    is_comparable = base in parents or event.name == "merge_group"
    return base if git.commit(base) and (is_comparable or git.merge_base(base, git.head)) else None


def advice(event: Event, project: Project) -> str:
    """Say what would help a run that has no base."""
    if is_distrust(project.no_git):
        return (
            "git distrusts the owner of the checkout: run "
            '`git config --global --add safe.directory "$GITHUB_WORKSPACE"` in a step before this one.'
        )
    if project.no_git:
        return f"git cannot read the checkout ({project.no_git})."
    if project.git is None or not project.git.head:
        return (
            "The workspace has no git history. In a container job, install git before the checkout step, "
            "which otherwise downloads the files alone."
        )
    if not event.base:
        return "The event names no base commit."
    if project.git.shallow:
        return "Check out with `fetch-depth: 0`."
    return f"Check out a commit that builds on {event.base[:7]}, or fetch that one in a step before this one."


def _parents(git: Git, commit: str) -> list[str]:
    """Read the parents from the commit itself, since a shallow clone hides them."""
    header = to_text(git.run("cat-file", "commit", commit)).partition("\n\n")[0]
    return [line.split()[1] for line in header.split("\n") if line.startswith("parent ")]


def _fetch(git: Git, *arguments: str) -> None:
    """Fetch with whatever credentials the checkout left. The Action's token is never given to git.

    A failure is not raised here: the check goes on, and reports the history that it lacks.
    """
    process = git.start(*_FETCH, *arguments, online=True)
    try:
        git.finish(process, timeout=_FETCH_S)
    except GitError:
        process.terminate()  # which, unlike a kill, lets git remove its locks
        process.wait()
