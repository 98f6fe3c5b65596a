"""Names that may be the repository's own, written without their file.

A reference's `path` is the name to look for, its `type` the name's shape, and its `style` where it stands.
"""

from collections.abc import Iterable, Iterator

from memory_hooks.claims.document import Document
from memory_hooks.claims.front_matter import FrontMatter
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference, written_at
from memory_hooks.claims.references import references
from memory_hooks.claims.unmarked import CODE, COMMAND, PACKAGE_MEMBER, PROSE, SAMPLE, SHELLS, TREE
from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import regex, vocabulary

# A word is in lower case, and may have hyphens. An address is a host, or a path that leads to no file here.
SYMBOL, FLAG, WORD, DOTTED, ROUTE, ADDRESS = "symbol", "flag", "word", "dotted", "route", "address"
LITERAL = "literal"  # of any other shape, such as a header, a model or a URL. Only a swap shows it to be ours
SKILL = "skill"  # one that front matter lists
_ID = r"[A-Za-z_]\w*+"
_METHOD = r"(?:GET|POST|PUT|PATCH|DELETE)"
# What a whole code span may be. The first that fits counts, and the name is in group 1.
_SPANS = (
    (WORD, regex(r"[$!]?((?:@[a-z][\w.-]*/)?[a-z][a-z\d]++(?:-[a-z\d]++)*+|\d{6,20})")),
    (DOTTED, regex(r"([a-z][a-z\d_]*+(?:\.[a-z][a-z\d_]*+)++)(?:[:=] ?\S+)?")),
    (LITERAL, regex(r"([a-z][\w-]*+(?::[a-z][\w-]*+)++)")),  # an event, a scope or a script
    (
        SYMBOL,
        regex(rf"(?:@|new |await |\$)?(?:{_ID}(?:\(\))?(?:\.|::?|#|->))*+({_ID})(?:<.*>)?!?(?:\(.*\))?;?"),
    ),
    (SYMBOL, regex(r"<([A-Z][a-z]\w*+)(?: [^<>]*)?/?>")),  # a component
    (SYMBOL, regex(r"(?:[A-Z]\w*+\.)*+([a-z]\w*+)[?!]?/\d")),  # with the number of its arguments
    (SYMBOL, regex(r"([A-Z][a-z]++-[A-Z][A-Za-z]++)")),  # PowerShell's
    (ROUTE, regex(rf"(?:{_METHOD} +)?(/[a-z][\w:-]*+(?:/[a-z][\w-]*+)*+)(?:[/? ][^.]*)?")),
    (LITERAL, regex(r"(?!v?[\d.]+`)([\w#@][\w#@+.:-]*\w)")),
)
# What is a name wherever it stands. The name is in group 1.
_ANYWHERE = (
    (FLAG, regex(r"(--(?<![\w-]--)[a-z][a-z\d]++(?:-[a-z\d]++)*+)(?![\w*<{-])")),
    (
        DOTTED,
        regex(r"(?:-m|-A|corn(?: [^\s`:]+){0,6}) ([a-z]\w*+(?:\.\w++)++|[a-z]\w*+(?=:[a-z]))"),
    ),  # a module
    (ROUTE, regex(r"(?:[ *(]|:\d{4}\d?)((?:/[a-z][\w-]*+)++)(?!\.\w)")),
    (ADDRESS, regex(r"://([a-z][\w-]*+(?:\.[\w-]++)++)")),
    (
        LITERAL,
        regex(r" ((?=[\w.-]*\d)(?=[\w.-]*[a-z])[a-z\d][a-z\d.]*+(?:-[a-z\d]++(?:\.\d++)*+)++)(?![\w/])"),
    ),
)
# A URL with its path, a topic, and an import with its package. Each may hold a shorter name too.
_WHOLE = (
    regex(r"://([a-z][\w.-]++(?:/[\w.-]*[\w-])++)"),
    regex(r"(?a)[^\0-\x1f!-\x7f]([a-z]++(?:\.[a-z]++)++(?:[_-][a-z]++)++)(?![\w/]|\.\w)"),
    regex(r"(?:import|from) ([A-Za-z]\w*+(?:\.\w++)+\.[A-Z]\w*+)[; \n]"),
)
# A name of several words. The pattern starts at the first join, which the matcher can skip ahead to.
_JOINED = regex(
    r"(?a)[A-Z_-](?:(?<=[A-Za-z\d][_-])(?=_?[A-Za-z])|(?<=[a-zA-Z][A-Z])(?=[a-z]{2}))\w*+(?:-\w++)*+"
)
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_COMMAND = regex(r"(?m)(?:`|^(?:\$ )?)([\w./-]++)((?: [\w-]++(?::[a-z][\w-]*+)*+(?![./=:(])){1,5}+)")
_SUBCOMMAND = regex(r" ([a-z]{3,}+(?::[\w-]++)*+)(?![\w-])")
_FILES = tuple(
    "." + suffix
    for suffix in vocabulary("""
        md mdc txt json jsonl yaml yml toml xml ini cfg conf lock env csv log db sql html css scss svg png
        jpg py js jsx mjs cjs ts tsx vue go rs rb php java kt kts cs c h cpp hpp swift dart ex exs lua sh
        ps1 mod sum nix tf
    """)
)
_OF_A_KIND = regex(r"[a-z]++/([a-z\d]++(?:-[a-z\d]++)++)")  # such as `deploy/thumb-worker`
_SHORTEST, _LONGEST = 3, 120


def names(document: Document) -> list[Reference]:
    if not document.is_markdown:
        return []
    markdown, others = document.markdown, document.derive(references)
    taken = [_judged_elsewhere(reference) for reference in others if not _may_be_a_name(reference)]
    found: dict[int, Reference] = {}
    reached = 0
    candidates = (*_in_spans(document), *_anywhere(document), *_joined(document), *_subcommands(document))
    for reference in sorted(candidates, key=lambda reference: reference.start):
        at = reference.start
        is_hidden = at < markdown.body or covering(markdown.comments, at) or covering(taken, at)
        if _SHORTEST <= len(reference.text) <= _LONGEST and at >= reached and not is_hidden:
            found[at], reached = reference, reference.end
    for path in others:
        if path.kind == "path" and path.style in (CODE, COMMAND, SAMPLE) and path.text == path.path:
            # Of a file in the home folder, the code spells out only the name.
            text = basename(path.text) if path.text.startswith("~/") else path.text
            start = path.end - len(text)
            found.setdefault(start, _name(document, start, text, ADDRESS))
            if kind := path.style == COMMAND and _OF_A_KIND.fullmatch(text):
                found[start + kind.start(1)] = _name(document, start + kind.start(1), kind[1], WORD)
    return [
        *_listed_skills(document),
        *(found[at] for at in sorted(found)),
        *_whole_names(document),
        *_members(found.values()),
    ]


def _listed_skills(document: Document) -> Iterator[Reference]:
    has_field = "\nskills:" in document.text[: document.markdown.body]
    field = document.derive(FrontMatter).fields.get("skills") if has_field else None
    for text, start, end in field.values if field else ():
        yield Reference("name", start, end, text, text, type=SKILL, style=CODE)


def _whole_names(document: Document) -> Iterator[Reference]:
    markdown = document.markdown
    for match in (match for pattern in _WHOLE for match in pattern.finditer(document.text, markdown.body)):
        if not covering(markdown.comments, match.start()):
            yield _name(document, match.start(1), match[1], LITERAL)


def _members(found: Iterable[Reference]) -> Iterator[Reference]:
    """The code may never spell `posts.tenant_id` in one piece, so its last part counts too."""
    for whole in found:
        last = whole.path.rpartition(".")[2]
        if whole.type == DOTTED and last != whole.path and "_" in last.strip("_"):
            yield whole._replace(start=whole.end - len(last), text=last, path=last, type=SYMBOL, whole=(0, 0))


def _judged_elsewhere(reference: Reference) -> tuple[int, int]:
    """Returns the span that another check judges. Of a command, that is its script's name."""
    start = reference.end - len(reference.path) if reference.kind == "command" else reference.start
    return start, reference.end


def _may_be_a_name(path: Reference) -> bool:
    """`Card.charge`, `api.main` and `/api/users` are read as paths too, and turn out to be none."""
    if path.kind != "path" or path.style == TREE:
        return path.kind == "symbol" or "://" in path.path  # a symbol may be gone from more than its file
    return (
        path.path.startswith(("/", "@"))
        or path.text.startswith("@")
        or "\\." in path.text  # a pattern
        or bool(PACKAGE_MEMBER.fullmatch(path.path))
        or any(part.isdigit() for part in path.path.split("/")[:2])  # a port, or a number of arguments
        or ("/" not in path.path and not path.path.endswith(_FILES))
    )


def _name(document: Document, start: int, text: str, shape: str) -> Reference:
    if block := covering(document.markdown.blocks, start):
        where = COMMAND if block.text in SHELLS else SAMPLE
    else:
        where = CODE if covering(document.markdown.code, start) else PROSE
    return Reference("name", start, start + len(text), text, text, type=shape, style=where)


def _in_spans(document: Document) -> Iterator[Reference]:
    for start, end, *_ in document.markdown.code:
        for shape, pattern in _SPANS if end - start < 200 else ():
            if match := pattern.fullmatch(document.text, start + 1, end - 1):
                if not match[0].endswith(_FILES):
                    yield written_at(
                        "name", match.start(1), match[1], type=shape, style=CODE, whole=(start, end)
                    )
                break


def _anywhere(document: Document) -> Iterator[Reference]:
    for shape, pattern in _ANYWHERE:
        yield from (
            _name(document, match.start(1), match[1], shape) for match in pattern.finditer(document.text)
        )


def _joined(document: Document) -> Iterator[Reference]:
    text = document.text
    for match in _JOINED.finditer(text):
        lead = text[max(match.start() - _LONGEST, 0) : match.start()]
        start, end = match.start() - len(lead) + len(lead.rstrip(_NAME_CHARACTERS)), match.end()
        name = text[start:end]
        shape = WORD if "-" in name else SYMBOL
        is_a_name = not name[0].isdigit() and (shape == SYMBOL or name.islower())
        if is_a_name and _stands_alone(text[max(start - 2, 0) : start], text[end : end + 2]):
            yield _name(document, start, name, shape)


def _stands_alone(before: str, after: str) -> bool:
    """Whether a name is no part of a path, a glob or a blank. Bold and `${NAME}` are none of those."""
    if after == "**" or (before == "${" and after[:1] in ("}", ":")):
        return True
    return not before.endswith(("/", "-", "<", "{", "#")) and not after.startswith(("/", "-", "*", "<", "{"))


def _subcommands(document: Document) -> Iterator[Reference]:
    """The words, such as `serve` or `db:seed`, that follow a program. A capital starts a sentence."""
    text, markdown = document.text, document.markdown
    spans = (_COMMAND.match(text, span.start, span.end) for span in markdown.code)
    blocks = (block for block in markdown.blocks if block.text in SHELLS)
    lines = (match for block in blocks for match in _COMMAND.finditer(text, block.start, block.end))
    for command in filter(None, (*spans, *lines)):
        for word in () if command[1].istitle() else _SUBCOMMAND.finditer(text, *command.span(2)):
            yield written_at(
                "name", word.start(1), word[1], type=LITERAL if ":" in word[1] else WORD, style=COMMAND
            )
