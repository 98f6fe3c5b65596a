"""DEAD-PATH and MISSING-PATH for a path whose starting folder is certain, as after `${CLAUDE_SKILL_DIR}`."""

from memory_hooks.checks.claim import Claim
from memory_hooks.claims.anchored import PLUGIN, SKILL
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Grounds, Timing
from memory_hooks.core.paths import ancestors, join, relative, under
from memory_hooks.core.patterns import regex

SCRIPTS = (".sh", ".bash", ".zsh", ".ps1", ".cmd", ".bat", ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".rb")
_NEEDS_NO_QUOTES = regex(r"[\w./@+-]+")


def judge(claim: Claim) -> Verdict | None:
    """Judge such a path in a note. A plugin's project is someone else's."""
    task = claim.notes.task_of(claim.document.path)
    plugin = next(
        (up for up in ancestors(task) if claim.files.is_folder(join(up, ".claude-plugin") or "")), None
    )
    if claim.reference.type == SKILL:
        base = task if claim.files.is_file(f"{task}/SKILL.md") else None
    elif claim.reference.type == PLUGIN:
        base = plugin if task else None
    else:
        base = "" if not task or task.startswith(".") else None
    return None if base is None else judge_from(claim, base)


def judge_from(claim: Claim, base: str, grounds: Grounds | None = None) -> Verdict | None:
    """Without `grounds`, they are worked out from the note's words and its history."""
    written = claim.reference.path
    path = join(base, written)
    if not path or (found := claim.files.find(path)) is not None:
        return claim.valid(found) if path else None
    if why := claim.files.unverifiable_reason(path):
        return claim.unverified(why, path)
    if removal := claim.history.removal(path):
        edit = None
        # A plugin is installed without what lies outside its folder.
        if (
            removal.now
            and not removal.is_split
            and (claim.reference.type != PLUGIN or under(removal.now, base))
        ):
            new = relative(removal.now, base) + "/" * written.endswith("/")
            new = "./" + new if written.startswith("./") or ("/" in written and "/" not in new) else new
            edit = claim.edit(new) if _NEEDS_NO_QUOTES.fullmatch(new) else None
        grounds = grounds or claim.grounds(lambda revision: claim.history.existed(revision, path))
        return claim.gone("DEAD-PATH", path, removal, edit, grounds=grounds)
    # Any other file may be written later, by a build or by the agent.
    if path.endswith(SCRIPTS) and claim.files.is_folder(path.rpartition("/")[0]):
        grounds = grounds._replace(timing=Timing.NEVER_TRUE) if grounds else claim.never_true()
        return claim.missing("MISSING-PATH", path, grounds=grounds)
    return None
