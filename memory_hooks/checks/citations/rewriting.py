"""What an unmarked path should say after a move, where that is certain."""

from memory_hooks.checks.citations.lines import tail_after_move
from memory_hooks.checks.citations.mention import Mention
from memory_hooks.claims.records import is_entry, is_in_a_known_language
from memory_hooks.claims.references import references
from memory_hooks.claims.unmarked import CODE, PROSE, TREE, starts_a_command
from memory_hooks.core.paths import composed, join, relative, under
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.facts.births import holds
from memory_hooks.facts.history import PathRemoval

_ODD = regex(r"[^\w@+./-]")  # characters that a shell or a reader of prose would take for something else
_BREAKS_MARKUP = regex(r"[`|\n]")
_BACKUPS = vocabulary(".bak .backup .old .orig .disabled ~")
_ARCHIVES = vocabulary("archive archives archived _archive done completed old legacy deprecated")


def rewritten(mention: Mention, path: str, removal: PathRemoval) -> str | None:
    claim, reference = mention.claim, mention.claim.reference
    literal = reference.text.removesuffix(reference.tail)
    if not removal.now or removal.is_split or composed(literal).replace("\\", "/") != mention.written:
        return None
    is_dissolved = under(path, removal.now)  # a folder's parent holds more than the folder did
    if is_dissolved or _was_set_aside(path, removal) or _may_mean_any(mention):
        return None
    new = _as_short_as_before(mention, path, removal.now)
    tail = tail_after_move(claim, path, removal.now, reference.tail)
    if new is None or tail is None or not _fits(mention, literal, new):
        return None
    if "/" not in new and "/" in literal and starts_a_command(claim.document, reference):
        new = "./" + new
    return (new.replace("/", "\\") if "\\" in literal else new) + tail


def _was_set_aside(path: str, removal: PathRemoval) -> bool:
    """A backup is not the file that was meant, and new work does not go into an archive."""
    now = removal.now or ""
    added = set(now.lower().split("/")) - set(path.lower().split("/"))
    return now.removeprefix(path) in _BACKUPS or bool(removal.member and added & _ARCHIVES)


def _may_mean_any(mention: Mention) -> bool:
    """A bare name that still fits several files, or what may be an example in words that we cannot read."""
    is_unread = mention.claim.is_in_a_task and not is_in_a_known_language(mention.claim.document)
    return is_unread or (mention.is_bare and len(mention.elsewhere) > 1)


def _as_short_as_before(mention: Mention, path: str, now: str) -> str | None:
    written, reference = mention.written, mention.claim.reference
    slash = "/" * written.endswith("/")
    if written.startswith("../"):
        return (
            relative(now, mention.places[path]) + slash
            if path in mention.places and not reference.parent
            else None
        )
    short = join("", written) or ""
    base = path.removesuffix(short)
    if base == path:
        return None
    if not now.startswith(base):
        # It can only be written from the root now, where no command, diagram, list or mere ending starts.
        is_listed = is_entry(mention.claim.document, reference.start)
        is_relative = is_listed or reference.parent or reference.style == TREE or written.startswith("./")
        is_whole = (path in mention.places and not is_relative) or _is_linked_on_its_line(mention, path)
        return now + slash if is_whole and _stands_alone(mention) else None
    new = now.removeprefix(base)
    if reference.style == TREE and new.count("/") != short.count("/"):
        return None  # the diagram has to be redrawn
    return "./" * written.startswith("./") + new + slash


def _is_linked_on_its_line(mention: Mention, path: str) -> bool:
    """A link beside a short path shows which file it means, and is mended with it."""
    note, line = mention.claim.document, mention.claim.document.position(mention.claim.reference.start)[0]
    links = (
        one for one in note.derive(references) if one.kind == "link" and note.position(one.start)[0] == line
    )
    return any(path in (join(note.folder, link.path), join("", link.path.lstrip("/"))) for link in links)


def _stands_alone(mention: Mention) -> bool:
    """Whether it is in prose or is a whole code span, and so is no part of a command."""
    claim = mention.claim
    text, reference = claim.document.text, claim.reference
    is_whole_span = (
        text[reference.start - 1 : reference.start] == text[reference.end : reference.end + 1] == "`"
    )
    return reference.style == PROSE or (reference.style == CODE and is_whole_span)


def _fits(mention: Mention, literal: str, new: str) -> bool:
    claim = mention.claim
    # A line that names the new place too is setting the two against each other.
    line = claim.document.line_at(claim.reference.start).replace(claim.reference.text, " ")
    spelled = new.rstrip("/") if "/" in new[:-1] else new  # without its slash, `tests/` is only a word
    if holds(line, spelled) or _BREAKS_MARKUP.search(new):
        return False
    new_signs = set(_ODD.findall(new)) - set(_ODD.findall(literal))
    return not new_signs or (
        claim.reference.style == CODE and _stands_alone(mention) and new_signs <= set("()[]")
    )
