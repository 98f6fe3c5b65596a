"""DEAD-NAME for what has a file or a folder to its name.

That is a package, a module such as `api.main`, a skill, a `/command`, or the route of a page.
"""

from collections.abc import Callable, Iterator

from memory_hooks.agents.layouts import task_name
from memory_hooks.checks.claim import Claim
from memory_hooks.claims.names import DOTTED, ROUTE, SKILL, WORD
from memory_hooks.claims.unmarked import CODE, PROSE
from memory_hooks.core.finding import Verdict
from memory_hooks.core.grounds import Tense, Timing, doubt_if
from memory_hooks.core.paths import ancestors, basename, dirname, under
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.facts.history import PathRemoval
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample
from memory_hooks.facts.manifests import package_manifests
from memory_hooks.facts.presence import Presence, presence

_BUILT_INS = vocabulary(
    "review init help clear compact plan memory status config model doctor security-review"
)
_OF_PAGES = regex(r"(?:^|/)(?:app|pages|routes|server)(?:/\([\w-]+\))*$")
_PAGE_SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".vue", ".astro", ".get.ts", ".post.ts")
_PACKAGE_FILES = ("package.json", "composer.json", "pyproject.toml", "Cargo.toml")
_CALLS_IT_A_TASK = regex(r"\** (?:skill|(?:sub)?agent)\b")
_OF_TASKS = regex(r"(?i)skill|command|agent")


def judge(claim: Claim) -> Verdict | None:
    readings = _READINGS.get(claim.reference.type, ())
    return next(filter(None, (reading(claim) for reading in readings)), None)


def _by_its_path(
    claim: Claim,
    gone: list[str],
    noun: str,
    rename: Callable[[str, str], str | None],
    doubts: tuple[str, ...] = (),
) -> Verdict | None:
    """Judges a name that stood for one of some paths, all gone. `rename` takes the old path and the new."""
    history = claim.history
    if not gone or claim.tense is Tense.PAST:
        return None
    path = next(
        (path for moment in claim.moments for path in gone[:20] if history.existed(moment, path)), None
    )
    if path is None and claim.reference.text.count(".") > 1 and claim.is_asserted and claim.is_plain:
        path = gone[0]  # so long a name is no coincidence
    removal = path and not claim.files.unverifiable_reason(path) and history.removal(path)
    if not (path and removal):
        return None
    grounds = claim.grounds(lambda revision: history.existed(revision, path), doubts)
    if grounds.timing is not Timing.WHILE_TRUE:
        grounds = grounds._replace(doubts=(*grounds.doubts, "a name can be meant in another way"))
    became = f"moved to `{removal.now}`" if removal.now else "deleted"
    new_name = rename(path, removal.now) if removal.now and not removal.is_split else None
    message = f"the {noun} `{claim.reference.text}` is gone: `{path}` was {became}"
    return claim.lost("DEAD-NAME", message, path, new_name, proof=history.proof(removal), grounds=grounds)


def _page(claim: Claim) -> Verdict | None:
    """A route that a framework makes of the path of a folder or a file."""
    route = claim.reference.path
    tails = [route[1:] + suffix for suffix in ("", *_PAGE_SUFFIXES)]
    former = (path for tail in tails for path in claim.history.once_ending_in(tail))
    gone = [path for path in former if _OF_PAGES.search(path.rpartition(route)[0])]
    if not gone or any(map(claim.files.ending_in, tails)) or presence(claim.facts, route) >= Presence.LITERAL:
        return None
    folders = (folder for folder in ancestors(gone[0]) if under(folder, gone[0].rpartition(route)[0]))
    has_a_wildcard = any(name.startswith("[") for folder in folders for name in claim.files.children(folder))
    may_be_served = has_a_wildcard or presence(claim.facts, "/" + basename(route)) >= Presence.LITERAL

    def rename(old: str, new: str) -> str | None:
        top, _, suffix = old.rpartition(route)
        return (
            new.removeprefix(top).removesuffix(suffix) if under(new, top) and new.endswith(suffix) else None
        )

    return _by_its_path(claim, gone, "route", rename, doubt_if(may_be_served, "other code may serve it now"))


def _task(claim: Claim) -> Verdict | None:
    reference = claim.reference
    name = reference.path.removeprefix("/")
    if (
        "/" in name
        or name in _BUILT_INS
        or reference.style not in ((CODE, PROSE) if "-" in name else (CODE,))
    ):
        return None
    is_set_apart = reference.type == ROUTE or ("-" in name and reference.style == CODE)
    if (
        not is_set_apart
        and not _CALLS_IT_A_TASK.match(claim.document.text, reference.end)
        and not (reference.style == CODE and _OF_TASKS.search(claim.document.line_at(reference.start)[:2000]))
    ):
        return None
    stem = name.rpartition(":")[2]
    tails = (f"{stem}/SKILL.md", f"{stem}.md", f"{stem}.toml", f"{stem}.prompt.md", f"{stem}.agent.md")
    gone = [
        path
        for tail in tails
        for path in claim.history.once_ending_in(tail)
        if task_name(path) in (name, stem)
    ]
    # Wherever it is kept now, a plugin or a link may bring it in.
    present = [path for tail in (*tails, f"skills/{stem}") for path in claim.files.ending_in(tail)]
    present += filter(task_name, claim.notes.by_title.get(name, ()) if gone else ())  # by its front matter
    if any(task_name(path) for path in present) or (present and gone):
        return claim.valid(present[0], "Skill or command exists")

    def rename(old: str, new: str) -> str | None:
        return (new_name := task_name(new)) and reference.text.removesuffix(name) + new_name

    if reference.type == WORD and gone and presence(claim.facts, name) >= Presence.LITERAL:
        return None
    return _by_its_path(claim, gone, "skill or command", rename)


def _listed_skill(claim: Claim) -> Verdict | None:
    """The agent looks this name up itself, so a copy of the skill where it does not look is of no use."""
    name = claim.reference.path.rpartition(":")[2]
    gone = claim.history.once_ending_in(f"skills/{name}/SKILL.md")
    titled = claim.notes.by_title.get(name, ()) if gone else ()
    places = [*claim.files.ending_in(f"{name}/SKILL.md"), *titled]
    links = (path for path in claim.files.ending_in(f"skills/{name}") if path in claim.files.links)
    if present := next(filter(claim.notes.task_of, places), None) or next(links, None):
        return claim.valid(present, "Skill exists")

    def rename(old: str, new: str) -> str | None:
        is_a_skill = new.endswith("/SKILL.md") and claim.notes.task_of(new)
        return claim.reference.text.removesuffix(name) + basename(dirname(new)) if is_a_skill else None

    return _by_its_path(claim, gone, "skill", rename)


def _package(claim: Claim) -> Verdict | None:
    """A folder of source files, named without a slash."""
    name = claim.reference.path
    if claim.reference.style != CODE or len(name) < 6 or claim.files.ending_in(name):
        return None
    removals = ((path, claim.history.removal(path)) for path in claim.history.once_ending_in(name)[:20])
    gone = [
        path
        for path, removal in removals
        if removal and _held_code(claim, removal, path) and not is_test_or_sample(path + "/")
    ]
    # A package that had a manifest may be gone with it, whatever is left of its name in scripts.
    had_a_manifest = "-" in name and any(
        claim.history.last_deletion(f"{p}/{file}") for p in gone for file in _PACKAGE_FILES
    )
    doubts = doubt_if(gone and presence(claim.facts, name) > Presence.IN_TEXT, "the code still has the name")
    if doubts and (not had_a_manifest or _is_a_dependency(claim, name)):
        return None
    return _by_its_path(claim, gone, "package", lambda old, new: basename(new), doubts)


def _is_a_dependency(claim: Claim, name: str) -> bool:
    """A package that has left the repository may now be installed from elsewhere."""
    return any(name in found.dependencies for found in filter(None, package_manifests(claim.facts).values()))


def _held_code(claim: Claim, removal: PathRemoval, folder: str) -> bool:
    left = (delta.old or "" for delta in claim.history.changes(removal.revision.id)) if removal.member else ()
    return any(under(path, folder) and path.endswith(SOURCE_SUFFIXES) for path in left)


def _module(claim: Claim) -> Verdict | None:
    name = claim.reference.path
    tails = list(_module_tails(name))
    if found := next((path for tail in tails for path in claim.files.ending_in(tail)), None):
        return claim.valid(found, "Module exists")
    gone = [path for tail in tails for path in claim.history.once_ending_in(tail)]
    if not gone or presence(claim.facts, name, Presence.IN_USE) is Presence.IN_USE:
        return None
    if _is_a_dependency(claim, name.partition(".")[0]):
        return None

    def rename(old: str, new: str) -> str | None:
        base = old.removesuffix(".py").removesuffix(name.replace(".", "/"))
        return new.removeprefix(base).removesuffix(".py").replace("/", ".") if new.startswith(base) else None

    return _by_its_path(claim, gone, "module", rename)


def _module_tails(name: str) -> Iterator[str]:
    yield name.replace(".", "/") + ".py"
    yield name.replace(".", "/")


_READINGS: dict[str, tuple[Callable[[Claim], Verdict | None], ...]] = {
    WORD: (_task, _package),
    DOTTED: (_module,),
    ROUTE: (_task, _page),
    SKILL: (_listed_skill,),
}
