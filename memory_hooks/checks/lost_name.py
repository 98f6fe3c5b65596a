"""A name that the code has lost: what replaced it, whether a note means it, and the doubts."""

from functools import partial
from typing import NamedTuple

from memory_hooks.checks.claim import Claim
from memory_hooks.checks.other_forms import forms_in_use
from memory_hooks.checks.removal import Removal, removal_from
from memory_hooks.claims import records
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.names import ADDRESS, FLAG, LITERAL, SYMBOL, WORD
from memory_hooks.claims.unmarked import CODE, COMMAND, PROSE, SAMPLE
from memory_hooks.core.grounds import doubt_if
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import Wording, regex, vocabulary
from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import is_test_or_sample
from memory_hooks.facts.manifests import format_of
from memory_hooks.facts.presence import Presence
from memory_hooks.facts.replacements import kebab, words_of
from memory_hooks.facts.roles import Role, role_in

OWN_BY_ITSELF = (Role.DEFINITION, Role.VARIABLE, Role.OPTION, Role.ROUTE)
COMMON_PROGRAMS = vocabulary("""
    git gh docker kubectl helm curl wget npm pnpm yarn pip pip3 pytest ruff mypy eslint prettier tsc jest
    vitest gcloud aws az terraform rsync grep rg brew apt apt-get claude codex gemini flutter xcodebuild
    psql ffmpeg cargo go mvn mvnw gradle gradlew dotnet make cmake uv poetry composer bundle rspec
    playwright pre-commit black podman
""")
_ALSO_WORDS = vocabulary("go make black bundle")
_OF_A_TOOL = regex(
    r"(?:GITHUB|GH|GIT|RUNNER|CI|NODE|NPM|PYTHON|PIP|UV|CARGO|RUST|GO|CGO|JAVA|GRADLE|DOCKER|XDG|LD|DYLD|LC"
    r"|CMAKE|CLAUDE|CODEX|TF|DOTNET|ASPNETCORE|PLAYWRIGHT|PYTEST|HTTPS?|NO|FORCE|SSH|SSL|ANDROID|CUDA|HF|OTEL)_"
)
_OF_A_LIBRARY = regex(r"(?:AWS|AZURE|GOOGLE|OPENAI|ANTHROPIC|GEMINI|SENTRY|RAILS|DJANGO|FLASK)_|[A-Z]+$")
_CALLS_IT_OURS = Wording(
    r"config|setting|option|env\b|variable|flag|\bkeys?\b|\btools?\b|event|command|\.(?:ya?ml|toml)"
    r"|propert|field|column|table|配置"
)
_AFTER_OVERRIDE = regex(r"override\s(.*)")
_IS_A_NAME = regex(r"[A-Za-z]++(?:[:.-][A-Za-z]++)++")  # as against a version, a colour or a key to press
_DIGITS = regex(r"\d+")
_DECLARING = regex(r"`(?:class|interface|def|fun|func|fn|function) $|\(")


def is_a_plain_word(reference: Reference) -> bool:
    return reference.type == WORD and reference.path.isalpha()


@remembered
def _removal(facts: Facts, path: str, name: str, role: Role) -> Removal | None:
    return removal_from(facts, path, name.removeprefix("--"), lambda *file: role_in(*file) is role, name)


class LostName(NamedTuple):
    claim: Claim
    role: Role  # what the name was
    path: str  # the file that shows that best
    left: Presence  # how much of it today's code has

    @property
    def removal(self) -> Removal | None:
        return _removal(self.claim.facts, self.path, self.claim.reference.path, self.role)

    @property
    def new_name(self) -> str | None:
        new = self.removal and self.removal.new_name
        new = kebab(new) if new and self.is_derived else new
        return "--" * self.claim.reference.text.startswith("--") + new if new else None

    @property
    def is_derived(self) -> bool:
        """Whether the note has the name that a library makes of the code's, as `--dry-run` of `dry_run`."""
        return self.claim.reference.path != self.claim.reference.text

    @property
    def _is_one_word(self) -> bool:
        reference = self.claim.reference
        return (
            reference.type in (WORD, SYMBOL, FLAG)
            and reference.path.lstrip("-").isalpha()
            and len(words_of(reference.path)) == 1
        )

    def is_meant(self) -> bool:
        """The less a name stands out in the note, the more it takes to tie it to the code."""
        reference, role = self.claim.reference, self.role
        is_in_a_change = bool(self.claim.history.base)
        if reference.path.startswith("__"):
            return False
        if role is Role.MENTION and reference.type in (WORD, SYMBOL) and reference.style != CODE:
            return is_in_a_change and not is_a_plain_word(reference) and bool(self.new_name)
        if is_a_plain_word(reference) and role in (Role.SETTING, Role.MENTION):
            is_a_package = format_of(self.path)  # which has a check of its own
            return is_in_a_change and not (is_a_package or self.claim.is_in_a_task) and bool(self.new_name)
        if self.claim.document.text.startswith(basename(self.path), reference.start):
            return False  # the note names the file, and the check of paths speaks of that
        if self.claim.is_in_a_task and self._is_one_word and role is not Role.DEFINITION:
            return False  # a skill teaches other programs too
        if self.new_name:
            return role is not Role.USE or reference.style != PROSE
        return self._is_meant_without_a_successor()

    def _is_meant_without_a_successor(self) -> bool:
        claim, reference, role = self.claim, self.claim.reference, self.role
        is_anyones = reference.type in (ADDRESS, LITERAL) or _OF_A_TOOL.match(reference.path)
        if is_anyones or role is Role.MENTION or (reference.path.isdigit() and role is Role.SETTING):
            return False
        # Only a change shows that a sample or a library's name was in step with the code until now.
        is_weak = reference.style == SAMPLE or (role is Role.USE and not self._names_its_file())
        if is_weak and (claim.is_in_a_task or not claim.history.base):
            return False
        if claim.may_fit_by_chance and role is not Role.DEFINITION:
            return False
        if (role in OWN_BY_ITSELF or self._names_its_file()) and reference.type != WORD:
            return True
        is_any_word = role is Role.SETTING and reference.type != WORD and not reference.path.isupper()
        if is_any_word and not (self._is_called_ours() or claim.history.base):
            return False  # such files hold all sorts of words
        is_an_argument = reference.style == COMMAND and (reference.path.isupper() or role is Role.STRING)
        is_set_apart = reference.style == CODE or is_an_argument
        return is_set_apart and not self._is_one_word

    def _is_called_ours(self) -> bool:
        note, start = self.claim.document, self.claim.reference.start
        return _CALLS_IT_OURS.search(" ".join([note.line_at(start)[:1000], *records.labels(note, start)]))

    def _names_its_file(self) -> bool:
        return basename(self.path) in self.claim.document.line_at(self.claim.reference.start)

    def is_loose(self) -> bool:
        """Whether nothing ties the note's word to the code's but their spelling."""
        reference, role = self.claim.reference, self.role
        is_swapped = self.new_name and (role not in (Role.USE, Role.MENTION) or reference.type == LITERAL)
        is_told_of = role is Role.DEFINITION and reference.style == PROSE  # only a name of several words is
        return not (is_swapped or is_told_of or self._names_its_file())

    def doubts(self) -> tuple[str, ...]:
        note, reference, role = self.claim.document, self.claim.reference, self.role
        span = covering(note.markdown.code, reference.start)
        is_shown = (
            role is Role.DEFINITION and span and _DECLARING.search(note.text, span.start, reference.start)
        )
        before = self.removal.before.lower() if self.removal and role is Role.DEFINITION else ""
        is_borrowed = role in (Role.USE, Role.MENTION) or any(
            has_phrase(rest, reference.path.lower()) for rest in _AFTER_OVERRIDE.findall(before)
        )
        return (
            doubt_if(reference.style == SAMPLE or is_shown, "it stands in a sample")
            + doubt_if(records.shows_a_convention(note, reference.start), "it shows how things are named")
            + doubt_if(records.tells_of_a_removal(note, reference), "its sentence tells of a removal")
            + doubt_if(is_test_or_sample(self.path), "only the tests had it")
            + doubt_if(is_borrowed, "it may be a library's, which still has it")
            + doubt_if(self.is_derived, "the program may give that command or option another name")
            + doubt_if(self._may_be_another_programs_flag(), "its sentence is about another program")
            + doubt_if(self._is_a_value(), "it may be one of several values")
            + doubt_if(self._may_be_an_ordinary_word(), "it may be an ordinary word")
            + (() if self.new_name else self._doubts_of_a_removal())
        )

    def _may_be_another_programs_flag(self) -> bool:
        """Whether a flag stands by itself, after words such as "Preview an rsync with"."""
        note, reference = self.claim.document, self.claim.reference
        if (
            reference.type != FLAG
            or not note.text.endswith("`", 0, reference.start)
            or self._names_its_file()
        ):
            return False
        before, _ = records.sentence(note, reference.start, reference.end)
        return not (COMMON_PROGRAMS - _ALSO_WORDS).isdisjoint(before.split())

    def _is_a_value(self) -> bool:
        """Such as a colour, or an address in which only a version has changed."""
        reference, without_digits = self.claim.reference, partial(_DIGITS.sub, "")
        is_renumbered = without_digits(reference.path) == without_digits(self.new_name or "")
        return is_renumbered or (reference.type == LITERAL and not _IS_A_NAME.fullmatch(reference.path))

    def _may_be_an_ordinary_word(self) -> bool:
        reference = self.claim.reference
        may_be_a_concept = self.role is Role.FIELD or reference.path in (self.new_name or "")
        if reference.type == WORD or (may_be_a_concept and reference.style == PROSE):
            return self._is_one_word or reference.style == PROSE
        is_a_keyword = reference.path.isupper() and self.role is Role.DEFINITION  # such as `DELETE`
        return self._is_one_word and (self.claim.is_in_a_task or is_a_keyword)

    def _doubts_of_a_removal(self) -> tuple[str, ...]:
        """A rename shows that the name was ours to change. A removal does not."""
        claim, name, role = self.claim, self.claim.reference.path, self.role
        if claim.is_in_a_task and covering(claim.document.markdown.blocks, claim.reference.start):
            return ("a skill's code has names of its own",)
        if role is Role.DEFINITION:
            is_proper = self.claim.reference.style == PROSE and name[0].isupper() and name.isalnum()
            return doubt_if(is_proper, "the note may mean a product of that name")
        is_ours = (
            role in OWN_BY_ITSELF
            or self._names_its_file()
            or (role is Role.STRING and claim.reference.style == CODE and self._is_called_ours())
        )
        is_foreign = not is_ours or _OF_A_LIBRARY.match(name)
        has_a_trace = self.left or (role is Role.VARIABLE and any(forms_in_use(claim.facts, claim.reference)))
        doubts = doubt_if(is_foreign, "another program may still know it")
        return doubts + doubt_if(has_a_trace, "some trace of it is left")
