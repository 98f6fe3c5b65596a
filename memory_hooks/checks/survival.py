"""Whether a name that left a file lives on: in a string, as a file, or in another spelling."""

from memory_hooks.checks.lost_name import LostName, is_a_plain_word
from memory_hooks.checks.other_forms import forms_in_use
from memory_hooks.claims.names import ROUTE, SYMBOL
from memory_hooks.claims.unmarked import CODE
from memory_hooks.core.paths import basename
from memory_hooks.core.search import has_phrase
from memory_hooks.facts.languages import is_trace
from memory_hooks.facts.presence import Presence
from memory_hooks.facts.roles import Role, role_in

_MOST_FILES = 20  # that hold a word which is no keyword
_NAMED_AFTER_WHAT_THEY_DEFINE = (".vue", ".svelte", ".tsx", ".astro", ".py")


def lives_on(lost: LostName) -> bool:
    claim, reference = lost.claim, lost.claim.reference
    if _is_unverifiable(lost) or _is_a_keyword(lost) or _is_still_defined(lost):
        return True
    if lost.role in (Role.DEFINITION, Role.FIELD) and reference.type == SYMBOL:
        return _has_a_file_of_its_own(lost)
    commands = claim.files.ending_in(f"{basename(reference.path)}.md") if reference.type == ROUTE else ()
    is_in_a_string = lost.left > Presence.LEFTOVER or (lost.left and lost.role is Role.USE)
    if is_in_a_string or any(map(claim.notes.task_of, commands)):
        return True
    is_renamed = lost.new_name and not reference.path.endswith(lost.new_name.lstrip("-"))
    return not is_renamed and _is_spelled_otherwise(lost)


def _is_unverifiable(lost: LostName) -> bool:
    """The file that had it cannot be read now, or is build output that git ignores."""
    files = lost.claim.files
    is_unreadable = files.is_file(lost.path) and files.document(lost.path).problem
    return bool(is_unreadable or files.unverifiable_reason(lost.path))


def _is_a_keyword(lost: LostName) -> bool:
    """A word such as `static` is all over the code, whether or not a string spells it."""
    reference, words = lost.claim.reference, lost.claim.facts.words
    is_a_word = is_a_plain_word(reference) and reference.style == CODE
    return is_a_word and len(words.files_containing(reference.path)) > _MOST_FILES


def _is_still_defined(lost: LostName) -> bool:
    """A file that has moved into a folder such as `spec/` or `examples/` defines what it did."""
    claim, name = lost.claim, lost.claim.reference.path
    having = claim.facts.words.files_containing(name) if lost.role is Role.DEFINITION and lost.left else ()
    paths = (path for path in having if basename(path) == basename(lost.path) and not is_trace(path))
    return any(role_in(path, claim.files.text(path), name) is Role.DEFINITION for path in paths)


def _has_a_file_of_its_own(lost: LostName) -> bool:
    """A component is defined by its file's name, and a name that is not called may mean a module."""
    claim, reference = lost.claim, lost.claim.reference
    is_called = claim.document.text.startswith("(", reference.end)
    its_own = "" if is_called else "." + lost.path.rpartition(".")[2]
    endings = ("", its_own, *_NAMED_AFTER_WHAT_THEY_DEFINE)
    return any(claim.files.ending_in(reference.path + ending) for ending in endings)


def _is_spelled_otherwise(lost: LostName) -> bool:
    """A variable that was filled from the name, and stood beside it, has not taken its place."""
    claim, name = lost.claim, basename(lost.claim.reference.path.lstrip("-"))
    file_names = (name, f".{name}", f"{name}.{lost.path.rpartition('.')[2]}")
    if any(map(claim.files.ending_in, file_names)):
        return True
    before = lost.removal.before if lost.removal and lost.role is Role.VARIABLE else ""
    return any(not has_phrase(before, form) for form in forms_in_use(claim.facts, claim.reference))
