"""CITATION-BROKEN and CITATION-STALE: `[cite:TYPE](TARGET)`."""

from collections.abc import Callable

from memory_hooks.checks.citations import memories
from memory_hooks.checks.citations.lines import cited_lines, judge_lines, line_count, tail_after_move
from memory_hooks.checks.claim import Claim
from memory_hooks.core.errors import nearest
from memory_hooks.core.finding import BROKEN, Verdict
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import basename, composed, join
from memory_hooks.core.patterns import regex
from memory_hooks.facts import Facts
from memory_hooks.facts.definitions import defines

_BROKEN = "CITATION-BROKEN"
_FILE = regex(r"(.+?)((?::L?|#L)\d{1,9}(?:-L?\d{1,9})?|#[\w-]+)?")
_TICKET = (
    regex(r"(?:(?:[\w.-]+/[\w.-]+)?#)?[1-9]\d*|https?://[^\s/]+/\S+/\d+\S*"),
    "`12`, `#12` or `owner/repo#12`",
)
_URL = regex(r"https?://[^\s/?#]+\S*"), "an http or https URL"
_DECISION_FOLDER = regex(
    r"(?i)(?:^|/)(?:adrs?|decisions?|decision[-_]records|architecture(?:[-_]decisions?(?:[-_]records)?)?)/"
)
_DECISION_NUMBER = regex(r"(?i)(?:adr[-_ ]?)?0*(\d{1,6})(?!\d)")


def judge(claim: Claim) -> Verdict:
    kind = claim.reference.type
    if kind not in _TYPES:
        close = nearest(kind, _TYPES)
        advice = f"did you mean `{close}`?" if close else "use one of " + ", ".join(_TYPES)
        return _broken(claim, f"unknown citation type `{kind}`", advice)
    if not claim.reference.text:
        return _broken(claim, "the citation has no target", "write a target")
    return _TYPES[kind](claim)


def _broken(claim: Claim, message: str, suggestion: str) -> Verdict:
    return claim.fails(BROKEN, _BROKEN, message, None, suggestion=suggestion)


def _malformed(claim: Claim, form: str) -> Verdict:
    return _broken(claim, f"`{claim.reference.text}` is no `{claim.reference.type}` target", f"write {form}")


def _locate(claim: Claim, written: str, tail: str) -> str | Verdict:
    """The file that a citation names, or the verdict if there is none to read."""
    path = join("", composed(written.replace("\\", "/")))
    if path is None or written.startswith("~") or written[1:2] == ":" or claim.files.follow(path) is None:
        return _broken(claim, f"`{written}` is outside the root", "cite a path from the root")
    if (found := claim.files.find(path)) is not None:
        return found
    if why := claim.files.unverifiable_reason(path):
        return claim.unverified(why, path)
    if removal := claim.history.removal(path):
        rest = tail_after_move(claim, path, removal.now, tail) if removal.now else None
        slash = "/" if written.endswith("/") else ""
        moved = None if rest is None or removal.is_split else f"{removal.now}{slash}{rest}"
        return claim.gone(_BROKEN, path, removal, claim.edit(moved))
    return claim.missing(_BROKEN, path, f"`{written}` does not exist")


def _file(claim: Claim) -> Verdict:
    text = claim.reference.text
    match = _FILE.fullmatch(text)
    written, tail = (match[1], match[2] or "") if match and claim.files.find(text) is None else (text, "")
    lines = cited_lines(tail)
    if lines and not 0 < lines[0] <= lines[1]:
        return _malformed(claim, "`path:N` or `path:N-M`, counting from 1")
    path = _locate(claim, written, tail)
    if isinstance(path, Verdict) or not lines:
        return path if isinstance(path, Verdict) else claim.valid(path)
    if not claim.files.is_file(path):
        return _malformed(claim, "a file before the line number, not a folder")
    if not claim.files.text(path) and claim.files.document(path).problem:
        return claim.unverified("File cannot be read", path)
    drifted = judge_lines(claim, path, written, tail)
    count = line_count(claim.files.text(path))
    if lines[1] <= count:
        return drifted or claim.valid(path)
    edit = drifted.finding.edit if drifted and drifted.finding else None
    message = f"line {lines[1]} is past the end of `{written}`, which has {count}"
    return claim.stale("CITATION-STALE", message, path, suggestion="cite the present line", edit=edit)


def _function(claim: Claim) -> Verdict:
    written, separator, name = claim.reference.text.partition("::")
    if not written or not name.strip():
        return _malformed(claim, "`path::name`")
    path = _locate(claim, written, separator + name)
    if isinstance(path, Verdict):
        return path
    if not claim.files.is_file(path):
        return _malformed(claim, "a file before `::`, not a folder")
    text = claim.files.text(path)
    defined = defines(path, text, name) if text or not claim.files.document(path).problem else None
    if defined is None:
        return claim.unverified("Definitions are not read in this file", path)
    if defined:
        return claim.valid(path, "Definition exists")
    message = f"`{written}` does not define `{name}`"
    return claim.stale("CITATION-STALE", message, path, suggestion="cite the present definition")


@remembered
def _decisions(facts: Facts) -> list[str]:
    notes = sorted(p for p in facts.files.all() if p.endswith((".md", ".mdx", ".rst", ".adoc", ".txt")))
    return [p for p in notes if _DECISION_FOLDER.search(p) or basename(p).lower().startswith("adr-")]


def _adr(claim: Claim) -> Verdict:
    wanted = claim.reference.text.lower().removesuffix(".md")
    number = _DECISION_NUMBER.fullmatch(wanted)
    for path in _decisions(claim.facts):
        stem = basename(path).rpartition(".")[0].lower()
        own = _DECISION_NUMBER.match(stem)
        if wanted in (stem, path.rpartition(".")[0].lower()) or (number and own and own[1] == number[1]):
            return claim.valid(path)
    advice = "cite a file stem or a number from an `adr` or `decisions` folder"
    return _broken(claim, f"no decision record is named `{claim.reference.text}`", advice)


def _remote(claim: Claim) -> Verdict:
    """Checks only the shape of a URL, an issue or a pull request, since nothing is fetched."""
    shape, form = _URL if claim.reference.type == "url" else _TICKET
    return claim.unverified("Remote") if shape.fullmatch(claim.reference.text) else _malformed(claim, form)


_TYPES: dict[str, Callable[[Claim], Verdict]] = {
    "file": _file,
    "function": _function,
    "memory": lambda claim: memories.judge_link(claim, _BROKEN),
    "adr": _adr,
    "issue": _remote,
    "pr": _remote,
    "url": _remote,
}
