"""DEAD-COMMAND: a script that is gone, or a package manager that was replaced. MISSING-NAME: one made up.

A command blocks only if no runner could still find it. Whatever a runner might fall back on is a doubt.
"""

import re
from collections.abc import Iterator
from functools import partial

from memory_hooks.agents.table import SKILL_FILE
from memory_hooks.checks.claim import Claim
from memory_hooks.checks.removal import Removal, removal_from
from memory_hooks.claims.commands import AFTER_A_TOOL, INSTALL, NAMED, SCRIPT, TOOLS
from memory_hooks.core.errors import nearest
from memory_hooks.core.finding import BROKEN, Related, Verdict
from memory_hooks.core.grounds import Tense, Timing, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import ancestors, basename, dirname, join, nearest_to
from memory_hooks.core.search import Phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.change import Change
from memory_hooks.facts.languages import is_test_or_sample
from memory_hooks.facts.manifests import FORMATS, format_of, manifest, manifest_paths, package_manifests, read
from memory_hooks.facts.manifests.model import ANY, Manifest
from memory_hooks.repo.diff import Delta
from memory_hooks.repo.log import Revision

_MAIN_FILES = {row.runner: row.names.split() for row in FORMATS if row.runner}
# The files of another family that a tool reads too, and a word that such a file must have.
_ALSO_READS = {"task": ("python", "taskipy"), "deno": ("package", "scripts")}
# The files that a tool runs, or builds from, when no script has the name.
_FALLS_BACK_ON = {"make": "¤.c ¤.cc ¤.cpp ¤.sh", "bun": "¤.ts ¤.tsx ¤.js ¤.mjs"}
_WRITE_A_MAKEFILE = ("CMakeLists.txt", "configure", "configure.ac", "Makefile.PL")
_LOCKS = {
    "package": {
        "package-lock.json": "npm", "pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun",
        "bun.lockb": "bun",
    },
    "python": {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile.lock": "pipenv"},
}  # fmt: skip
_MOST_FILES = 30  # whose history is searched


def judge(claim: Claim) -> Verdict | None:
    script = None if claim.reference.way in (INSTALL, NAMED) else _judge_script(claim)
    return script if script and script.finding else _judge_manager(claim) or script


def sought(change: Change, deltas: list[Delta]) -> Iterator[Phrase]:
    """Yield what a line says if a change to these files may have broken its command."""
    for delta in deltas:
        if delta.old and (row := format_of(delta.old)) and row.runner:
            old, new = manifest(change.old, delta.old), manifest(change.new, delta.old) or Manifest()
            lost = old.scripts.keys() - new.scripts.keys() if old else {ANY}
            yield from (Phrase(name, AFTER_A_TOOL) for name in lost)
            if any(ANY in name for name in lost) or (old and set(old.includes) - set(new.includes)):
                yield from map(Phrase, TOOLS)
        for locks in _LOCKS.values():
            if delta.old != delta.new and any(basename(path) in locks for path in delta.paths):
                yield from map(Phrase, locks.values())


def _tool(claim: Claim) -> str:
    return claim.reference.text.split()[0].lower()


def _whole_command(claim: Claim) -> str:
    reference = claim.reference
    return re.split(r"[`\n]| -- ", claim.document.text[reference.start : reference.end + 40])[0]


def _folders(claim: Claim) -> list[str]:
    """Return where the command is run, and the folders above: by its `cd` or option, else by its note."""
    note, written = claim.document, claim.reference.parent
    around = [""] if claim.notes.folder_of(note.path) or claim.is_in_a_task else list(ancestors(note.path))
    if not written:
        return around
    named = (join(base, written) for base in around)
    found = [path for path in named if path is not None and claim.files.is_folder(path)]
    found = found or list(filter(claim.files.is_folder, claim.files.ending_in(basename(written))))
    return [found[0], *ancestors(found[0])] if len(found) == 1 or found[:1] == [written] else []


def _nearest_file(claim: Claim, names: list[str]) -> str | None:
    paths = (join(folder, name) for folder in _folders(claim) for name in names)
    return next((path for path in paths if path and claim.files.find(path)), None)


@remembered
def _files_of(facts: Facts, runner: str) -> dict[str, Manifest | None]:
    """Read every file in which a runner may look for a script."""
    other, word = _ALSO_READS.get(runner, (runner, ""))
    rows = {path: row for path, row in manifest_paths(facts).items() if row.runner in (runner, other)}
    facts.files.load(list(rows))
    paths = (path for path, row in rows.items() if row.runner == runner or word in facts.files.text(path))
    return {path: manifest(facts, path) for path in paths}


def _accepts(found: Manifest | None, name: str) -> bool:
    """Tell whether one of a file's scripts has the name, or is a pattern that fits it."""
    scripts = found.scripts if found else {}
    patterns = (script.split(ANY) for script in scripts if ANY in script)
    fits = (name.startswith(head) and name.endswith(tail) for head, *_, tail in patterns)
    return name in scripts or any(fits)


def _defines(path: str, text: str, name: str) -> bool:
    may_have_it = name.rpartition(":")[2] in text or "tasks/" in path  # most texts need not be parsed
    return may_have_it and name in (read(path, text) or Manifest()).scripts


def _had(claim: Claim, path: str, revision: Revision) -> bool:
    history = claim.history
    return history.holds(revision, history.path_at(revision, path), _defines, claim.reference.path)


@remembered
def _removal(facts: Facts, path: str, name: str) -> Removal | None:
    return removal_from(facts, path, name, _defines)


def _judge_script(claim: Claim) -> Verdict | None:
    runner, name = claim.reference.type, claim.reference.path
    own = _nearest_file(claim, _MAIN_FILES[runner])
    if own and _accepts(manifest(claim.facts, own), name):
        return claim.valid(own, "Command exists")
    files = _files_of(claim.facts, runner)
    others = [path for path, found in files.items() if _accepts(found, name)]
    reached, unseen = _included(claim, own)
    if others and (not own or set(others) & set(reached) or _may_be_meant(claim, own, others)):
        return claim.valid(nearest_to(claim.document.path, others)[0], "Command exists")
    if claim.tense is Tense.PAST or _runs_without_a_script(claim, own):
        return None
    for path in [own] if others and own else _files_that_may_have_had_it(claim, own):
        # A name that may be anyone's program is looked for only where it was written.
        is_likely = claim.reference.way == SCRIPT or any(map(partial(_had, claim, path), claim.moments))
        if is_likely and (removal := _removal(claim.facts, path, name)):
            return _dead(claim, path, removal, others)
    if unseen:
        return claim.unverified("It may be computed, or in an included file")
    return _never_there(claim, own) if own else None


def _may_be_meant(claim: Claim, own: str, others: list[str]) -> bool:
    """Tell whether another file's script counts. Memory seldom says where to run one."""
    reference = claim.reference
    is_a_part = any(basename(path) not in _MAIN_FILES[reference.type] for path in others)
    may_span_packages = reference.type == "python" or (" -" in _whole_command(claim) and not reference.parent)
    return is_a_part or may_span_packages or not any(map(partial(_had, claim, own), claim.moments))


def _included(claim: Claim, path: str | None) -> tuple[list[str], set[str]]:
    """Return a file with all that it includes, and the sources of scripts there that cannot be read."""
    files, reached, unseen = _files_of(claim.facts, claim.reference.type), [path] if path else [], set()
    for one in reached:
        found = manifest(claim.facts, one)
        for source in found.includes if found else [one]:
            target = join(dirname(one), source) or ""
            if not found or target not in files:
                unseen.add(source)
            elif target not in reached:
                reached.append(target)
    return reached, unseen


def _runs_without_a_script(claim: Claim, own: str | None) -> bool:
    """Tell whether the name is a file or a dependency's program, or the tool needs no script for it."""
    name, tool = claim.reference.path, _tool(claim)
    stand_ins = _FALLS_BACK_ON.get(tool, "").replace("¤", name).split()
    stand_ins += ["server.js"] if (claim.reference.type, name) == ("package", "start") else []
    stand_ins += _WRITE_A_MAKEFILE if tool == "make" and not own else []
    if _nearest_file(claim, stand_ins) or " --if-present" in _whole_command(claim):
        return True
    if claim.reference.way == SCRIPT:
        return False
    manifests = filter(None, package_manifests(claim.facts).values())
    return "." in name or "/" in name or any(name in found.dependencies for found in manifests)


def _files_that_may_have_had_it(claim: Claim, own: str | None) -> Iterator[str]:
    runner, name = claim.reference.type, claim.reference.path
    yield from dict.fromkeys(filter(None, [own, *list(_files_of(claim.facts, runner))[:_MOST_FILES]]))
    tails = [*_MAIN_FILES[runner], *([f"tasks/{name.replace(':', '/')}"] if runner == "mise" else [])]
    gone = [path for tail in tails for path in claim.history.once_ending_in(tail)]
    yield from (path for path in gone[:_MOST_FILES] if not claim.files.unverifiable_reason(path))


def _only_wrapped(claim: Claim, body: str) -> bool:
    """Tell whether a script ran the program or the built-in of its own name, as the tool now does itself."""
    launcher = rf"(?:\w+=\S* |npx |cross-env |python3? -m |{_tool(claim)} (?:exec )?)*"
    wraps = re.search(rf"(?m)(?:^|[;&|] ?){launcher}{re.escape(claim.reference.path)}(?!\S)", body)
    return claim.reference.way != SCRIPT and bool(wraps)


def _is_still_named(claim: Claim, paths: list[str]) -> bool:
    """Tell whether the name stands where it may define a script in a way that we do not know."""
    name = re.escape(claim.reference.path)
    if claim.reference.type in ("make", "just"):  # on any line but a recipe's, a comment or a mere list
        place = rf"^(?![\t ]|\.PHONY)[^#\n]*?(?<![\w./-]){name}(?![\w./-])"
    else:  # as a key. What a JSON file defines is never in doubt
        place = rf"""^[\s-]*["']?{name}["']? *[:=]"""
    texts = (claim.files.text(path).replace("\\\n", " ") for path in paths if ".json" not in path)
    return any(re.search(place, text, re.MULTILINE) for text in texts)


def _dead(claim: Claim, path: str, removal: Removal, others: list[str]) -> Verdict | None:
    runner, name, text = claim.reference.type, claim.reference.path, claim.reference.text
    before, now = read(path, removal.before) or Manifest(), manifest(claim.facts, path) or Manifest()
    reached, unseen = _included(claim, path)
    if unseen - set(before.includes):
        return claim.unverified("It may now be computed, or in a file that cannot be read")
    if _only_wrapped(claim, before.scripts.get(name, "")):
        return None
    is_near = any(dirname(path) in ancestors(one) or dirname(one) in ancestors(path) for one in others)
    may_be_short = runner == "composer" and claim.reference.way != SCRIPT
    is_short_for = may_be_short and any(script.startswith(name) for script in now.scripts)
    doubts = (
        doubt_if(unseen, "some scripts are computed, or come from a file that cannot be read")
        + doubt_if(is_near or (others and _tool(claim) == "yarn"), "another package of the workspace has it")
        + doubt_if(is_short_for or _is_still_named(claim, reached), "the runner's files still have the name")
    )
    grounds = claim.grounds(partial(_had, claim, path), doubts)
    if grounds.timing is Timing.AFTERWARDS and claim.is_in_a_task:
        return None
    added = now.scripts.keys() - before.scripts.keys()
    renamed = removal.new_name if removal.new_name in added else None
    close = renamed or nearest(name, added, 0.3)
    return claim.fails(
        BROKEN,
        "DEAD-COMMAND",
        f"`{name}` is no longer in `{path}`",
        path,
        proof=removal.proof,
        suggestion=f"did you mean `{close}`?" if close else "write the present command",
        related=(Related(path, None, f"the {basename(path)} that had it"),),
        edit=claim.edit(renamed and text.removesuffix(name) + renamed, is_certain=False),
        grounds=grounds,
        now=f"`{close}`?" if close else "removed",
    )


def _never_there(claim: Claim, own: str) -> Verdict | None:
    runner, name = claim.reference.type, claim.reference.path
    is_a_script = claim.reference.way == SCRIPT or (runner == "package" and ":" in name)
    is_a_file = runner == "make" and (claim.files.find(name) or "." in name)  # make has rules of its own
    if not is_a_script or is_a_file or name.isupper():
        return None
    if not claim.is_about_this_code:
        return claim.not_found("Command not found", own)
    close = nearest(name, (manifest(claim.facts, own) or Manifest()).scripts.keys())
    return claim.fails(
        BROKEN,
        "MISSING-NAME",
        f"`{own}` has no `{name}`",
        own,
        suggestion=f"did you mean `{close}`?" if close else "write a command that exists",
        grounds=claim.never_true(doubt_if(_is_still_named(claim, [own]), "the runner's file has the name")),
        now="never there",
    )


def _judge_manager(claim: Claim) -> Verdict | None:
    """Compare the tool with the lock file, which says what package manager a project uses."""
    reference, tool, locks = claim.reference, _tool(claim), _LOCKS.get(claim.reference.type, {})
    its_locks = [name for name, user in locks.items() if user == tool]
    lock = _nearest_file(claim, list(locks)) if its_locks and not _nearest_file(claim, its_locks) else None
    if not lock or _is_for_elsewhere(claim, its_locks):
        return None
    ours = [join(folder, name) or "" for folder in _folders(claim) for name in its_locks]
    successor, line = locks[basename(lock)], claim.document.line_at(reference.start).lower()
    if any(map(claim.files.unverifiable_reason, ours)) or successor in re.findall(r"\w+", line):
        return None
    grounds = claim.grounds(
        lambda revision: any(claim.history.existed(revision, path) for path in ours),
        doubt_if(claim.is_in_a_task, "a skill may quote a library's manual"),
    )
    if grounds.timing is Timing.AFTERWARDS:
        has_arguments = _whole_command(claim)[len(reference.text) :].strip()[:1].isalpha()
        if reference.way != INSTALL or (has_arguments and not reference.parent):
            return None  # only setting the project up with the wrong tool does harm
        grounds = claim.never_true()
    removal = next(filter(None, map(claim.history.removal, ours)), None)
    return claim.fails(
        BROKEN,
        "DEAD-COMMAND",
        f"the packages are managed by {successor}, not {tool}",
        lock,
        proof=f"its lock file was {claim.history.proof(removal)}" if removal else f"see {lock}",
        suggestion=f"write the {successor} command",
        related=(Related(lock, None, "the lock file"),),
        grounds=grounds,
        key=f"{tool} {reference.path}",
        cause=f"{tool} was replaced by {successor}",
        now=successor,
    )


def _is_for_elsewhere(claim: Claim, its_locks: list[str]) -> bool:
    """Tell whether the command is for the whole machine, for the project's users, or for another package."""
    command, note = _whole_command(claim), claim.document
    is_in_a_manual = claim.is_in_a_task and note.name != SKILL_FILE and "/skills/" in note.path
    if " -g" in command or "global" in command or is_in_a_manual:
        return True
    installed = command.split()[2:] if claim.reference.way == INSTALL else []
    if installed and any(one and one.name in installed for one in package_manifests(claim.facts).values()):
        return True
    elsewhere = (path for name in its_locks for path in claim.files.ending_in(name))
    return not claim.reference.parent and not all(map(is_test_or_sample, elsewhere))
