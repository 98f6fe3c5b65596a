"""Whether a number in a note is about the same thing as a number that was replaced in the code.

The note's line must share the name, the name's words or the file with the line that changed.
"""

from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import Wording, regex, vocabulary
from memory_hooks.core.search import has_phrase
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_manual
from memory_hooks.facts.lost import LostValue
from memory_hooks.facts.replacements import words_of

_NAMES = regex(r"[A-Za-z_][\w-]*")
_NO_SUBJECT = vocabulary("""
    a an the and or of to in on at by for with is are has it its as be v version default value const let var
    val final static export public private readonly define return self this int number new env get max min
    image from name com org http channel toolchain required
""")
_A_TYPE = regex(r"(?<=\w)\??: ?[A-Za-z][\w:.<>\[\]| ]*(?= =)|\{ get;[^}]*\}")
_A_CONVERSION = regex(r"[=:] (?:new )?[\w:.]+\((?:\n|$)")  # such as `= Duration::from_secs(`
_A_PORT = Wording(
    r"(?:(?<![a-z])(?:port[ao]?|puerto)|порт[еу]?|端口|ポート|포트)\W{0,5}$|(?:localhost|[\d\]`'\" ]):$| -p $"
)
SETS_A_PORT = regex(
    r"(?i)(?<![a-z])port|(?-i:Port)|listen|expose| -p \d|(?:localhost|[\d\]\"' ]):\d{4}|\d{4}:\d\d"
)
_BEFORE_A_VERSION = Wording(r"version|\w[:@-]v?$|[\^~]$")
_A_SECTION = Wording(r"(?:§ ?|section |chapter |第 ?)$")
_OPENS_A_BLOCK = regex(r"[-*+#>|]|\d+[.)] ")
_ENDS_AN_ENTRY = regex(r"[ *+]*(?:\||$)")
_START_OF_A_LINE = 25  # characters
_SMALLEST_COUNT = 5  # anything comes in twos and threes


class Tie(IntEnum):
    NONE = 0
    LOOSE = 1  # one common word, or the file, and a small number
    LIKELY = 2
    BY_VERSION = 3  # a version of three parts is no coincidence, unless another package has it too
    SURE = 4


class Number(NamedTuple):
    """A number in a note, with the text on each side of it in lower case."""

    value: str
    before: str
    after: str

    @property
    def is_a_port(self) -> bool:
        return self.value.isdigit() and len(self.value) in (4, 5) and _A_PORT.search(self.before)

    def says(self, phrase: str) -> bool:
        return has_phrase(f"{self.before} {self.after}", phrase.lower())


def spellings(lost: LostValue) -> list[str]:
    """A note may give only the first parts of a version, if one of those has changed."""
    old, new = lost.change.old.split("."), lost.change.new.split(".")
    return [".".join(old[:size]) for size in range(1, len(old) + 1) if old[:size] != new[:size]]


@lru_cache(4096)
def name_of(lost: LostValue) -> str:
    """The nearest name before the number that says what it is for. A type or a conversion does not."""
    before = _A_CONVERSION.sub("=", _A_TYPE.sub("", lost.change.before))
    return next((name for name in reversed(_NAMES.findall(before)) if _stems(name)), "")


def is_own_version(number: Number, lost: LostValue) -> bool:
    """Whether the note calls it the version, and the changed line does too, with no other name."""
    key = lost.change.before.rpartition("\n")[2]
    near = words_of(number.after)[:4] if number.after.startswith(" is ") else words_of(number.before)[-3:]
    is_called_so = not {"version", "release"}.isdisjoint(near)
    return is_called_so and "version" in words_of(key) and not _stems(key)


def may_be_tied(value: str, lost: LostValue, line: str) -> bool:
    """A test of a line in which `¤` stands for the number. It cannot see the title of a table's column."""
    before, _, after = line.partition("¤")
    return bool(tie(Number(value, before, after), lost)) or (len(value) > 3 and "|" in line)


def may_carry_on_a_line(line: str) -> bool:
    """Whether a number, given as `¤`, stands so early in its line that its name may be on the one above."""
    before = line.partition("¤")[0].lstrip()
    return len(before) < _START_OF_A_LINE and not _OPENS_A_BLOCK.match(before)


def tie(number: Number, lost: LostValue) -> Tie:
    if is_manual(lost.old_path):
        return Tie.LIKELY if _cites_the_section(number, lost) or _copies_the_count(number, lost) else Tie.NONE
    if number.is_a_port:
        return Tie.SURE if SETS_A_PORT.search(lost.change.old_line) else Tie.NONE
    subject, words = _subject(lost), number.before + number.after
    if not any(hint in words for hint in _hints(lost)):
        return Tie.NONE
    label = "".join(_stems(number.before[-30:])[-1:])
    is_labelled = bool(subject) and len(subject[-1]) > 2 and label.startswith(subject[-1])
    is_an_argument = number.before.endswith("(") and number.before[-2:-1].isalnum()
    is_a_version = "version" in lost.change.before and "." in number.value
    is_a_setting = is_a_version or not lost.path.endswith(SOURCE_SUFFIXES)
    if is_labelled and is_a_setting and not is_an_argument:
        return _by_its_label(number, lost, subject)
    if number.value != lost.change.old:  # it gives only the first parts
        return Tie.NONE
    if _gives_the_name(number, lost):
        return Tie.SURE
    line = _stems(f"{number.before} {number.after}".replace(basename(lost.path).lower(), " "))
    shared = set(line) & {*subject, *_stems(lost.change.after)[:1]}
    return max(_by_its_place(number, lost, bool(shared)), _by_its_words(number, lost, line, shared))


def _by_its_place(number: Number, lost: LostValue, shares_a_word: bool) -> Tie:
    """The note names the file, or gives a version of three parts with any word of its name."""
    is_placed, length = number.says(basename(lost.path)), len(number.value) + shares_a_word
    if is_placed and length > 2:
        return Tie.SURE
    if number.value.count(".") > 1 and (shares_a_word or is_own_version(number, lost)):
        return Tie.BY_VERSION
    return Tie.LOOSE if is_placed and length > 1 else Tie.NONE


def _by_its_words(number: Number, lost: LostValue, line: list[str], shared: set[str]) -> Tie:
    """A word must stand beside the number, or several on its line. A short or round number needs more."""
    subject, near = _subject(lost), [*_stems(number.before[-30:])[-1:], *_stems(number.after[:25])[:2]]
    is_beside = not shared.isdisjoint(near)
    is_rare, is_a_digit = len(number.value.rstrip("0")) > 2, len(number.value) == 1
    if is_beside and (len(shared) > 1 or is_rare) and (len(shared) > 2 or not is_a_digit):
        return Tie.LIKELY
    if not _stems(name_of(lost)) or not shared.issuperset(subject):
        return Tie.NONE
    around = shared | set(line).intersection(_stems(f"{lost.change.head} {lost.change.before}"))
    if (is_beside and len(around) > 1) or (len(around) > 2 and not is_a_digit):
        return Tie.LIKELY
    is_its_default = "default" in number.before[-20:]
    return Tie.LOOSE if is_beside or is_its_default or (len(around) > 1 and not is_a_digit) else Tie.NONE


@lru_cache(4096)
def _subject(lost: LostValue) -> list[str]:
    """The words of the value's name, or else the first word of its file's."""
    return _stems(name_of(lost)) or _stems(basename(lost.path).rpartition(".")[0] or lost.path)[:1]


@lru_cache(4096)
def _hints(lost: LostValue) -> list[str]:
    """A line that holds none of these is not tied to the value, which rules most lines out quickly."""
    return [
        *_subject(lost),
        *_stems(lost.change.after)[:1],
        basename(lost.path).lower(),
        "version",
        "release",
    ]


def _by_its_label(number: Number, lost: LostValue, subject: list[str]) -> Tie:
    """One word names a product, whose version follows it. A setting such as `rate` takes more."""
    shared = set(_stems(f"{number.before} {number.after}")).intersection(subject)
    if "." in number.value or len(shared) > 1 or number.says(basename(lost.path)):
        return Tie.SURE
    if len(subject) > 1:
        return Tie.LIKELY if len(number.value) > 1 else Tie.NONE
    return Tie.SURE if "." in lost.change.old or _BEFORE_A_VERSION.search(lost.change.before) else Tie.LIKELY


@lru_cache(4096)
def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in words_of(text) if word not in _NO_SUBJECT and len(word) > 1]


def _gives_the_name(number: Number, lost: LostValue) -> bool:
    """The words may be joined in another way, and one word will do where both speak of its default.

    A single digit must be the only number on its line.
    """
    name, others = name_of(lost), map(str.isdigit, number.before + number.after)
    words = words_of(name)
    forms = [name, *(sign.join(words) for sign in ("", "_", "-"))]
    is_its_default = "default" in number.before[-20:] and "default" in lost.change.before.lower()
    line = f"{number.before} {number.after}"
    is_prefixed = len(words) > 1 and f"_{'_'.join(words)}`" in line  # as an environment variable is
    is_given = is_prefixed or ((len(words) > 1 or is_its_default) and any(map(number.says, forms)))
    return is_given and (len(number.value) > 1 or not any(others))


def _cites_the_section(number: Number, lost: LostValue) -> bool:
    is_a_heading = lost.change.old_line.startswith("#") and not words_of(lost.change.before)
    return is_a_heading and number.says(basename(lost.path)) and _A_SECTION.search(number.before)


def _copies_the_count(number: Number, lost: LostValue) -> bool:
    if not number.value.isdigit() or int(number.value) < _SMALLEST_COUNT:
        return False
    theirs = _counted(lost.change.before, lost.change.after)
    return bool(theirs) and theirs == _counted(number.before, number.after)


def _counted(before: str, after: str) -> list[str]:
    """The word that follows a count, or else its label, as in a table."""
    if _ENDS_AN_ENTRY.match(after):
        return _stems(before)[-1:] if before.rstrip(" *").endswith(("|", ":")) else []
    return _stems(after[:20])[:1] if after.startswith((" ", "+", "*")) else []
