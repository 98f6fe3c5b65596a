"""Paths as agents write them: in prose, code spans, tables, commands and tree diagrams."""

import re
from collections.abc import Iterator
from itertools import islice

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import Span, covering
from memory_hooks.claims.marked import Reference, written_at
from memory_hooks.claims.trees import diagrams, tree_entries
from memory_hooks.core.patterns import regex, vocabulary

# How a path is written. The last three are less sure to mean a file of this repository.
PROSE, CODE, COMMAND, TREE, SAMPLE, PATTERN = "prose", "code", "command", "tree", "sample", "pattern"
SHELLS = vocabulary("sh bash zsh shell console fish powershell pwsh ps1 bat cmd text txt") | {""}

PACKAGE_MEMBER = regex(r"(.*/[\w-]+)\.([A-Z]\w*[a-z]\w*)(?:\.\w+)*")  # Go's `dir/package.Symbol`
_DATA = tuple(vocabulary(".json .jsonl .yaml .yml .toml .ini .conf .cfg .xml .csv .txt .db .log .env"))
_LETTER = "A-Za-z0-9_\u00c0-\u024f\u0370-\u052f"
# Chinese has no spaces, so it is part of a path only between a separator and a slash or an extension.
_WIDE = r"(?<=[/_-])[^\x00-\x7f\W]\w{0,60}+(?=/|[-\w]{0,60}+\.[A-Za-z])"
_SEGMENT = r"(?<=/)(?:\([\w.-]{1,60}+\)|\[{1,2}[\w.-]{1,60}+\]{1,2})(?=[/.])"
_STAR = r"(?<=[/_.-])\*\*?+(?=[/._`\w-])|(?<=/)\*(?!\*)|\*(?=\.[a-z])"
_HOLE = r"\{[^\s{}`]{1,200}+\}|(?<=[/_.-])<[\w -]{1,60}+>|" + _STAR
_TOKEN = regex(
    rf"(?<![{_LETTER}@~.+-])(?:[a-z]{{2,12}}+://[^\s`)>]*+"
    rf"|(?P<path>[{_LETTER}@~+-]*+(?=[/\\]|\.[\w./\\])(?:[{_LETTER}@~+./-]++|\\(?=[\w.])|{_WIDE}|{_SEGMENT}|{_HOLE})++)"
    r"(?P<tail>:L?\d{1,7}+(?:[-–]L?\d{1,7}+)?+(?:[,/:]\d{1,7}+(?:-\d{1,7}+)?+)*+|#L\d{1,7}+(?:-L?\d{1,7}+)?+"
    r"|::?[A-Za-z_$][\w$]*+(?:(?:\.|::|-)[A-Za-z_]\w*+)*+)?)"
)
_SIGN = regex(r"[/\\.](?:(?<!\.)|[\w./\\])")
_WHOLE_SPAN = regex(r"[\w.][\w./ -]{0,200}(?:\.[A-Za-z]\w{0,7}|/)|[A-Z][a-z]+file")
_NAME = regex(r"[\w@+.-]*\.[A-Za-z]\w{0,11}")
_BLANK = regex(
    r"[<*{]|\.\.\.|path/to|YYYY|NNN|XXX|X\.Y|(?<=/)[XN]\.|(?<![a-z])(?:foo|bar|xxx|(?:your|my)[-_])"
)
_BRACES = regex(r"([^{}]*)\{([^{}]*,[^{}]*)\}([^{}]*)")
_CD = regex(r"(?:^|[\s`(])cd +([\w./-]+)")
_NAMES = r"`[A-Za-z_$][\w$.:-]{0,80}(?:\([^`\n]{0,80}\))?`"
_SORT = r"(?: (?:function|method|class|type|struct|interface|helper|constant|hook|component)s?)?"
_NAMES_BEFORE = regex(
    rf"{_NAMES}(?:(?:,? and |, | ?/ ?){_NAMES}){{0,5}}\**{_SORT}"
    r"(?:(?: is| are)?(?: defined| declared| implemented| lives?)? in| from"
    r"| ?\((?:in )?| ?(?:定义)?(?:在|位于|于)) ?`?$"
)
_NAMES_AFTER = regex(rf"`?(?: ?(?:中|里)?的 ?|'s | (?:defines|exports) ){_NAMES}")
_SHARES_A_BRACKET = regex(
    r"`(?: ?[/+&] ?`|,? (?:and )?`| [a-z])"
)  # with other files, or as a sentence's subject
_SYMBOL = regex(r"`([\w$.:-]+)")


def is_data_file(name: str) -> bool:
    return "/" not in name and name.endswith(_DATA)


def starts_a_command(document: Document, reference: Reference) -> bool:
    before = document.text[max(reference.start - 80, 0) : reference.start].rpartition("\n")[2]
    is_first = before.rpartition("`")[2].strip() in ("", "$", "sudo") or before.rstrip().endswith(
        ("&&", ";", "|")
    )
    has_arguments = document.text[reference.end : reference.end + 1] == " "
    return is_first and (reference.style == COMMAND or (reference.style == CODE and has_arguments))


def unmarked(document: Document, explicit: list[Reference]) -> Iterator[Reference]:
    text, markdown = document.text, document.markdown
    entries = [entry for block in diagrams(document) for entry in tree_entries(text, block)]
    taken = [reference.whole for reference in explicit] + [
        (start, start + len(name)) for start, name, _ in entries
    ]
    for start, name, parent in entries:
        if not _BLANK.search(f"{parent}/{name}"):
            yield written_at("path", start, name, style=TREE, parent=parent)
    for span in markdown.code:
        # A name with spaces, in another script, or with no extension counts only as a whole code span.
        inner = text[span.start + 1 : span.end - 1]
        spaced = (
            " " in inner
            and "/" in inner.partition(" ")[0]
            and "/" not in inner.partition(" ")[2].partition(" ")[0][:2]
        )
        if (spaced or not inner.isascii() or inner.endswith("file")) and _WHOLE_SPAN.fullmatch(inner):
            if " " in inner and (
                "." in inner.rpartition(" ")[0].rpartition("/")[2] or " -" in inner or inner.startswith("./")
            ):
                continue
            taken.append((span.start, span.end))
            yield written_at("path", span.start + 1, inner, style=CODE)
    skipped = _merged([*taken, *((span.start, span.end) for span in markdown.comments)])
    for match in _tokens(text, markdown.body):
        path = match["path"]
        if path and len(path) < 400 and covering(skipped, match.start()) is None:
            yield from _paths(document, match)


def _tokens(text: str, at: int) -> Iterator[re.Match[str]]:
    """Yields the possible paths. Skipping to each word with a slash or an inner dot halves the time."""
    while (sign := _SIGN.search(text, at)) and (
        match := _TOKEN.search(text, max(text.rfind(" ", at, sign.start()), at))
    ):
        yield match
        at = match.end()


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            start, end = merged[-1][0], max(merged.pop()[1], end)
        merged.append((start, end))
    return merged


def _paths(document: Document, match: re.Match[str]) -> Iterator[Reference]:
    text, markdown = document.text, document.markdown
    start, written, tail = match.start(), match["path"], match["tail"] or ""
    before = text[start - 1] if start else ""
    if before and before in "$%}>\\*" and not (before in "*>" and written[0] not in "/."):
        return  # the rest of a variable, a glob or a placeholder
    if not tail:
        written = written.removesuffix("/...") if written.endswith("/...") else written.rstrip(".-+~")
    if written.startswith("_") and written.endswith("_"):  # emphasis
        start, written = start + len(written) - len(written.lstrip("_")), written.strip("_").rstrip(".")
    if written.startswith(("@", "~~")) and not written.startswith("@/"):
        start, written = start + len(written) - len(written.lstrip("@~")), written.strip("@~")
    path = written.replace("\\_", "_").replace("\\", "/")
    if not path.strip("./") or (
        "/" not in path and (text.startswith("(", match.end()) or not _NAME.fullmatch(path))
    ):
        return
    if "\\" in written and "/" in path and not _NAME.fullmatch(path.rpartition("/")[2]):
        return
    block, span = covering(markdown.blocks, start), covering(markdown.code, start)
    style = (COMMAND if block.text in SHELLS else SAMPLE) if block else CODE if span else PROSE
    if before == ":" and text[max(start - 2, 0)].isalnum():
        style = SAMPLE  # on another host, branch or repository
    end = start + len(written) + len(tail)
    if braces := "{" in path and _BRACES.fullmatch(path):
        for choice in islice(braces[2].split(","), 20):
            if not _BLANK.search(one := braces[1] + choice + braces[3]):
                yield Reference("path", start, end, written + tail, one, style=PATTERN)
    elif blank := _BLANK.search(path):
        if path[blank.start()] in "<*{" and (folder := path[: path.rfind("/", 0, blank.start()) + 1]).strip(
            "./"
        ):
            yield written_at("path", start, folder, style=PATTERN)
        elif path[blank.start()].islower() and blank[0] != "path/to":
            yield Reference("path", start, end, written + tail, path, tail, style=SAMPLE)
    else:
        parent = working_folder(text, block or span, start)
        yield Reference("path", start, end, written + tail, path, tail, style=style, parent=parent)
        if span and not tail and "." in path:
            yield from _symbols(text, start, end, path)


def working_folder(text: str, code: Span | None, at: int) -> str:
    if code and text.find("cd ", low := max(code.start, at - 1000), at - 1) >= 0:
        folders = [match[1] for match in _CD.finditer(text, low, at)]
        return folders[-1].rstrip("/") if folders else ""
    return ""


def _symbols(text: str, start: int, end: int, path: str) -> Iterator[Reference]:
    """The names that are tied to a path, as in "`name()` in `path`"."""
    names = (
        _NAMES_AFTER.match(text, end) if not text.startswith(("` —", "`,", "`.", "`\n", "` |"), end) else None
    )
    if not names and text[max(start - 5, 0) : start].rstrip("` ").endswith(("in", "rom", "(", "在", "于")):
        names = _NAMES_BEFORE.search(text, max(start - 200, 0), start)
    is_loose = text.endswith(("(`", "(in `"), 0, start) and _SHARES_A_BRACKET.match(text, end)
    if names and not is_loose:
        for name in _SYMBOL.finditer(text, names.start() + (names.start() == end), names.end()):
            if text.count("`", names.start(), name.start()) % 2 == (names.start() == end):
                yield Reference(
                    "symbol", name.start(1), name.end(1), name[1], path, "::" + name[1], style=CODE
                )
