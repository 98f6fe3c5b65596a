"""DEAD-LINK for Markdown links, their anchors, and `@imports`."""

from collections.abc import Collection, Sequence
from itertools import islice

from memory_hooks.agents.layouts import holds_samples
from memory_hooks.checks.citations import paths
from memory_hooks.checks.citations.lines import cited_lines, judge_lines, tail_after_move
from memory_hooks.checks.claim import Claim
from memory_hooks.claims import records
from memory_hooks.claims.anchors import anchors, fold, folded_anchors
from memory_hooks.claims.document import Document
from memory_hooks.core.errors import nearest
from memory_hooks.core.finding import BROKEN, Edit, Related, Verdict
from memory_hooks.core.grounds import Grounds, Tense, doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import NOTES, basename, composed, dirname, has_tail, join, relative, unquoted
from memory_hooks.core.patterns import regex
from memory_hooks.facts import Facts
from memory_hooks.facts.history import PathRemoval
from memory_hooks.repo.log import Revision

_DEAD = "DEAD-LINK"
_REMOTE = regex(r"[A-Za-z][A-Za-z0-9+-]*:(?!\d+$)|//|www\.|[\w.-]+\.(?:com|org|net|io|dev|ai|cn)(?:/|$)")
_STAND_IN = regex(
    r"(?i)[{}<>$*|\\]|\.\.\.|…|path/to|YYYY|NNN|XXX|^(?:url|uri|link|path|href|target|file|todo|tbd|链接|地址)$|[-_](?:url|link)$"
)
_NUMBER = regex(r"(?<![\dA-KM-Za-z_])\d+\b")  # of a line, and not in a file's name
_LINE_SUFFIX = regex(r":\d+(?:-\d+)?$")
_LABEL = regex(r"!?\[[`*]*([^\[\]`*\n]+?)(?::\d[\d-]*)?[`*]*\]\(<?")
_NO_HEADING = regex(
    r"|top|readme|:~:.*|\^.*|L\d+(?:C\d+)?(?:-L\d+(?:C\d+)?)?|(?:user-content-)?fn(?:ref)?-.*"
)
_PAGE = regex(r"(?:^|/)[^/.]*(?:\.html?)?$")  # as a web site names one
_LONGEST_PATH = 4096
_LOADED = (*NOTES, ".txt", ".json", ".yaml", ".yml", ".toml")


def judge(claim: Claim) -> Verdict | None:
    written, tail, folder = claim.reference.path, claim.reference.tail, claim.document.folder
    if written.startswith("mdc:") and not written.startswith("mdc:http"):  # Cursor's links start at the root
        written, folder = written[4:], ""
    elif written.startswith("mem:"):
        return None
    elif _REMOTE.match(written) and not claim.files.is_file(join(folder, written) or ""):
        return claim.unverified("Remote")
    if suffix := _LINE_SUFFIX.search(written):
        written, tail = written[: suffix.start()], suffix[0] + tail
    if not written:
        return _inside(claim, claim.document.path, "", tail) if tail.startswith("#") else None
    target = unquoted(written).replace("\\", "/")
    if len(target) > _LONGEST_PATH:
        return claim.unverified("Too long for a path")
    if _is_outside(claim, target):
        return paths.judge_local(claim, target) or claim.unverified("Outside the root")
    if target.startswith("/"):
        target, folder = target.lstrip("/"), ""
    if (found := _find(claim, folder, (target, composed(written), target + ".md"))) is not None:
        return _inside(claim, found, claim.reference.text.removesuffix(tail), tail)
    return None if _STAND_IN.search(target) else _absent(claim, folder, target, tail)


def _is_outside(claim: Claim, target: str) -> bool:
    """A link that starts with a slash starts at the root, if it looks as if it might."""
    if not target.startswith("/") or claim.files.find(target.split("/")[1]):
        return target.startswith("~")
    path = target.strip("/")
    if paths.is_local(target) or not claim.history.removal(path):
        return True
    # A web site's route may have been a folder's path long before the link was written.
    return bool(_PAGE.search(path)) and not any(claim.history.existed(at, path) for at in claim.moments)


def _find(claim: Claim, folder: str, spellings: Sequence[str]) -> str | None:
    """Looks from the note's folder, and from that of each symbolic link to the note."""
    folders = [folder, *map(dirname, claim.notes.aliases(claim.document.path))]
    folders += [""] * bool(claim.files.own_folder_of(claim.document.path))  # the agent works in the root
    places = (join(base, name) for base in folders for name in spellings)
    found = (claim.files.find(place) for place in places if place is not None)
    return next((path for path in found if path is not None), None)


def _absent(claim: Claim, folder: str, target: str, tail: str) -> Verdict:
    path = join(folder, target)
    if path is None:  # a file that moved up may now reach out of the root with a link that used to work
        return _after_own_move(claim, target, tail) or claim.unverified("Outside the root")
    if why := claim.files.unverifiable_reason(path):
        return claim.unverified(why, path)
    removal = claim.history.removal(path)
    if moved := None if removal and removal.now else _after_own_move(claim, target, tail):
        return moved
    if removal:
        return _gone(claim, path, removal, folder, tail)
    from_root = join("", target) or ""
    if from_root and claim.files.find(from_root) is not None:
        message = f"`{claim.reference.text}` works from the root, but not from this file"
        return _misspelled(claim, path, from_root, message, ("an agent may read it from the root",), folder)
    if from_root and (removal := claim.history.removal(from_root)):
        if claim.files.own_folder_of(claim.document.path):
            return _gone(claim, from_root, removal, "", tail)
        doubts = doubt_if(_is_a_sample(claim, target), "it may only show how to write a link")
        return claim.gone(_DEAD, from_root, removal, None, grounds=Grounds(doubts=doubts))
    if _is_a_sample(claim, target):
        return claim.unverified("An example", path)
    return _never_worked(claim, path, target, folder, f"`{claim.reference.text}` leads nowhere")


def _never_worked(claim: Claim, path: str, target: str, folder: str, message: str) -> Verdict:
    """It may have been written for another place: a workspace that holds this repository, or a web site."""
    top, _, rest = (join("", target) or "").partition("/")
    if rest and claim.files.find(top) is None and claim.files.find(rest) is not None:
        doubt = "it may start with the name of the workspace's folder"
        return _misspelled(claim, path, rest, message, (doubt,), folder, is_certain="/" in rest)
    is_a_page = claim.reference.kind == "link" and "/" in claim.reference.path and _PAGE.search(target)
    is_astray = claim.reference.text.startswith("/") and claim.files.find(dirname(path)) is None
    if is_a_page and is_astray:
        return claim.unverified("A web site's route", path)
    doubts = doubt_if(is_a_page or is_astray, "it may be a web site's route") + doubt_if(
        claim.is_in_a_task and claim.reference.kind == "link", "a skill may describe no repository"
    )
    return claim.missing(_DEAD, path, message, grounds=Grounds(doubts=doubts))


def _misspelled(
    claim: Claim,
    path: str,
    meant: str,
    message: str,
    doubts: tuple[str, ...],
    folder: str,
    is_certain: bool = True,
) -> Verdict:
    """A link or an import whose target is there, though not where it leads."""
    if "/" not in meant and claim.is_in_a_task and claim.context_tense is Tense.EXAMPLE:
        return claim.unverified("An example", path)
    if holds_samples(claim.document.folder):
        return claim.unverified("It may be right once the note is copied to another folder", path)
    new, sign = (
        _spelled(claim, meant, folder) + claim.reference.tail,
        "@" * (claim.reference.kind == "import"),
    )
    edit = claim.edit(new, is_certain)
    return claim.missing(
        _DEAD, path, message, suggestion=f"write `{sign}{new}`", edit=edit, grounds=Grounds(doubts=doubts)
    )


def _is_a_sample(claim: Claim, target: str) -> bool:
    """A link that never worked may only show how to write one, or be meant for another repository."""
    if records.is_example(claim.document, claim.reference.whole[0]):
        return True
    start = claim.reference.whole[0]
    is_a_call = claim.document.text[start - 1 : start].isalnum()  # as in `table[name](value)`
    if (is_a_call or claim.reference.text.startswith("mdc:")) and not set(target) & set("./"):
        return True
    is_its_own = claim.files.find(
        join(claim.document.folder, dirname(target)) or ""
    ) and "/" in target.lstrip("./")
    return claim.is_in_a_task and not is_its_own


def _gone(claim: Claim, path: str, removal: PathRemoval, folder: str, tail: str) -> Verdict:
    now = None if removal.is_split else removal.now
    return claim.gone(_DEAD, path, removal, _repair(claim, path, now, folder, tail) if now else None)


def _repair(claim: Claim, old: str, new: str, folder: str, tail: str) -> Edit | None:
    """Mends the link's label too, where that spells the old path or its end."""
    rest = None if claim.has_a_nearer_copy(old, new) else tail_after_move(claim, old, new, tail)
    lead, spelled = _lead(claim), _spelled(claim, new, folder)
    if rest is None or (rest != tail and _NUMBER.search(lead)):  # its label may give the old lines
        return None
    if label := _LABEL.fullmatch(lead):
        said, bare = label[1], label[1].rstrip("/")
        if said == unquoted(claim.reference.text.removesuffix(claim.reference.tail)):
            said = unquoted(spelled)
        elif has_tail(old, bare) and ("." in bare or "/" in said):
            said = (new if "/" in bare else basename(new)) + said[len(bare) :]
        lead = lead[: label.start(1)] + said + lead[label.end(1) :]
    return _with_lead(claim, claim.edit(spelled + rest), lead)


def _lead(claim: Claim) -> str:
    """What a link has before its target: its label, in brackets."""
    return claim.document.text[claim.reference.whole[0] : claim.reference.start]


def _with_lead(claim: Claim, edit: Edit | None, lead: str) -> Edit | None:
    """Widens an edit of a link's target to write this lead too, unless the lead starts on an earlier line."""
    old = _lead(claim)
    if edit is None or lead == old or edit.start < len(old):
        return edit
    return edit._replace(start=edit.start - len(old), text=lead + (edit.text or ""))


def _spelled(claim: Claim, path: str, folder: str) -> str:
    """A path in the style of the reference: relative or rooted, escaped, with its prefix and final slash."""
    reference = claim.reference
    old = reference.text.removesuffix(reference.tail)
    lead = next((lead for lead in ("mdc:", "/", "./") if old.startswith(lead)), "")
    new = relative(path, folder) + "/" * old.endswith("/")
    new = new if new.startswith("../") and lead == "./" else lead + new
    if reference.kind == "import":
        return new.replace(" ", "\\ ")
    if " " not in old and claim.document.text[reference.start - 1] != "<":
        new = "".join(f"%{ord(char):02X}" if char in " ()#?%\"'" else char for char in new)
    return new


def _after_own_move(claim: Claim, target: str, tail: str) -> Verdict | None:
    """A link that worked from the folder which its file has left."""
    history, files = claim.history, claim.files
    if claim.reference.text.startswith(("/", "mdc:")):
        return None
    for event in history.versions(claim.document.path):
        former = event.delta.old
        if not former or dirname(former) == dirname(event.delta.new or ""):
            continue
        meant, told = join(dirname(former), target), "leads nowhere since this file moved"
        now = meant and files.find(meant)
        if claim.reference.text not in history.before(event):
            # Written since. Only a whole path that works from the old folder is beyond coincidence.
            if not (now and "/" in former and "/" in target.lstrip("./")):
                return None
            told = "works only from the folder that this file has left"
        removal = history.removal(meant) if meant and not now else None
        if meant and removal and (removal.now is None or removal.is_split):
            return claim.gone(_DEAD, meant, removal, None)
        if meant and (now := removal.now if removal else now):
            return claim.fails(
                BROKEN,
                _DEAD,
                f"`{claim.reference.text}` {told}; its target is at `{now}`",
                now,
                f"File not found: {join(claim.document.folder, target) or target}",
                proof=f"this file moved {history.describe(event.revision)}",
                related=(Related(now, None, "where it is now"),),
                suggestion="update the link",
                edit=_repair(claim, meant, now, claim.document.folder, tail),
                cause=f"notes were moved away from what they link to {history.describe(event.revision)}",
                now=f"`{now}`",
            )
    return None


def _inside(claim: Claim, path: str, written: str, tail: str) -> Verdict:
    """Judges the line or heading of a link whose file is there."""
    anchor = unquoted(tail.partition("#")[2])
    if not tail or not claim.files.is_file(path):
        return claim.valid(path)
    if cited_lines(tail):
        verdict = judge_lines(claim, path, written, tail) or claim.valid(path)
        if (finding := verdict.finding) and finding.edit:
            return verdict._replace(finding=finding._replace(edit=_renumbered(claim, finding.edit)))
        return verdict
    if not path.endswith(NOTES) or _NO_HEADING.fullmatch(anchor) or _STAND_IN.search(anchor):
        return claim.valid(path)
    target = claim.files.document(path)
    known = target.derive(anchors)
    if target.problem or anchor.lower().removeprefix("user-content-") in known:
        return claim.valid(path)
    # Other renderers treat punctuation in other ways, and a reader is not misled by it.
    alike = target.derive(folded_anchors).get(fold(anchor))
    starts = (name for name in islice(known, 300) if name.startswith(anchor + "-"))
    if path == claim.document.path and not alike and not _once_worked(claim, path, anchor):
        alike = next(starts, None)
    may_be_a_sample = claim.is_in_a_task and not _once_worked(claim, path, anchor)
    close = alike or (None if may_be_a_sample else nearest(anchor, islice(known, 300)))
    doubts = doubt_if(may_be_a_sample, "it never worked, and a skill may only show how to write a link")
    return claim.stale(
        _DEAD,
        f"`{path}` has no heading `#{anchor}`",
        path,
        suggestion=f"did you mean `#{close}`?" if close else "link to a heading that it has",
        related=(Related(path, None, "the file linked to"),),
        grounds=Grounds(doubts=doubts, is_advice=bool(alike)),
        now="no such heading",
    )


def _renumbered(claim: Claim, edit: Edit) -> Edit | None:
    """Where a link's label gives the lines too, it is renumbered with the link."""
    old = _NUMBER.findall(claim.reference.tail)
    new = dict(zip(old, _NUMBER.findall(edit.text or "")[-len(old) :], strict=False))
    return _with_lead(claim, edit, _NUMBER.sub(lambda number: new.get(number[0], number[0]), _lead(claim)))


def _once_worked(claim: Claim, path: str, anchor: str) -> bool:
    return any(anchor.lower() in _anchors_then(claim.facts, path, b.revision) for b in claim.births[:1])


@remembered
def _anchors_then(facts: Facts, path: str, revision: Revision) -> Collection[str]:
    return anchors(Document(path, facts.history.text_of(path, revision).encode(errors="replace")))


def judge_import(claim: Claim) -> Verdict | None:
    """`@name` is also how people and packages are written, so it has to look like a file."""
    document, written = claim.document, composed(claim.reference.path)
    if written.startswith(("~/", "/")):
        return paths.judge_local(claim, written)
    if not claim.notes.imports_in(document.path):
        return paths.judge(claim) if "." in basename(written) else None
    if found := _find(claim, document.folder, [written]):
        return claim.valid(found)
    if _STAND_IN.search(written) or not (written.startswith(".") or "." in basename(written)):
        return None
    path = join(document.folder, written)
    if path is None or claim.files.unverifiable_reason(path):
        return claim.unverified(claim.files.unverifiable_reason(path) if path else "Outside the root", path)
    if removal := claim.history.removal(path):
        return _gone(claim, path, removal, document.folder, claim.reference.tail)
    if moved := _after_own_move(claim, written, claim.reference.tail):
        return moved
    if (from_root := join("", written)) and claim.files.is_file(from_root):
        message = (
            f"the import `@{written}` loads nothing: it is read from this file's folder, not from the root"
        )
        words_before, _ = records.sentence(document, claim.reference.start - 1, claim.reference.end)
        doubts = doubt_if(words_before.strip(" -"), "it may only point at the file, for the agent to open")
        return _misspelled(claim, path, from_root, message, doubts, document.folder)
    beside = "/" in written and claim.files.find(dirname(path)) is not None
    if written.endswith(_LOADED) or written.startswith(("./", "../")) or beside:
        return _never_worked(claim, path, written, document.folder, f"the import `@{written}` leads nowhere")
    return None
