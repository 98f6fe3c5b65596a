"""The other spellings under which the code may have a name that a note gives."""

from collections.abc import Iterator

from memory_hooks.claims.marked import Reference
from memory_hooks.claims.names import ADDRESS, DOTTED, FLAG, LITERAL, ROUTE, SYMBOL, WORD
from memory_hooks.claims.unmarked import CODE, COMMAND
from memory_hooks.facts import Facts
from memory_hooks.facts.presence import Presence, presence
from memory_hooks.facts.replacements import words_of

_HOLES = ("${", "{", "%s")  # in a string that is filled in


def other_forms(reference: Reference) -> list[str]:
    """What a library may make the name out of."""
    name = reference.path
    if reference.type == ROUTE:
        *above, last = name.split("/")
        return [f"/{last}", *([f"/{above[-1]}/{last}"] if len(above) > 2 else [f'"{last}"', f"'{last}'"])]
    if reference.type == DOTTED:
        return [name.rpartition(".")[2]]
    if reference.type in (ADDRESS, LITERAL) or len(words_of(name)) < 2:
        return []
    pascal, snake = _as_identifiers(name)
    forms = {snake, pascal, pascal[0].lower() + pascal[1:]}
    if name.startswith("--no-"):  # parsers make the negation of an option
        forms |= {name.removeprefix("--no-"), name.replace("--no-", "--")}
    first, _, rest = name.partition("_")
    if rest:  # the code may put the name together from a prefix and the rest
        forms |= {f"{name.rpartition('_')[0]}_{hole}" for hole in _HOLES}
    if name.isupper():
        parts = (f"{first}_", rest) if "_" in rest else (f"{first}_",)
        forms |= {quote + part + quote for part in parts for quote in "\"'"}
    return sorted(forms - {name})


def derived_from(reference: Reference) -> list[Reference]:
    """The definitions that a library may have named an option or a subcommand after."""
    is_in_a_command = reference.style == COMMAND or (reference.style == CODE and reference.whole == (0, 0))
    is_a_command = reference.type == WORD and is_in_a_command and "-" in reference.path
    forms = _as_identifiers(reference.path) if is_a_command or reference.type == FLAG else ()
    return [reference._replace(path=form, type=SYMBOL, style=CODE) for form in forms if form]


def _as_identifiers(name: str) -> tuple[str, str]:
    """`DryRun` and `dry_run`, for `--dry-run`."""
    words = words_of(name)
    return "".join(map(str.capitalize, words)), "_".join(words)


def forms_in_use(facts: Facts, reference: Reference) -> Iterator[str]:
    for form in other_forms(reference):
        enough = Presence.IN_TEXT if form.endswith(_HOLES) else Presence.LITERAL
        if presence(facts, form) >= enough:
            yield form
