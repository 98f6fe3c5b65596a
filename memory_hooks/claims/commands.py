"""Commands that run a script or a target defined in the repository, or that install its packages.

A reference's `type` is the runner, its `path` the script, and its `way` how the tool was asked.
"""

import re
from collections.abc import Iterator

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import covering
from memory_hooks.claims.marked import Reference
from memory_hooks.claims.unmarked import working_folder
from memory_hooks.core.patterns import Wording, lowered, places, regex, vocabulary

# How sure it is that the name is a script: the tool may also run a dependency's program by that name.
SCRIPT, SCRIPT_OR_PROGRAM, INSTALL = "script", "script or program", "install"
NAMED = "named"  # the tool is asked nothing, and is called the package manager

_RUNNERS = {
    **dict.fromkeys(("npm", "pnpm", "yarn", "bun", "node"), "package"),
    **dict.fromkeys(("uv", "poetry", "pdm", "hatch", "rye", "pipenv", "pixi", "poe"), "python"),
    **{tool: tool for tool in ("make", "just", "task", "mise", "composer", "deno")},
}
TOOLS = tuple(_RUNNERS)
AFTER_A_TOOL = Wording(rf"\b(?:{'|'.join(TOOLS)}) (?:[^\s`]+ ){{0,6}}¤").search
_ALSO_WORDS = ("make", "just", "task", "composer", "poe", "mise", "hatch", "rye", "poetry")
_TAKES_NO_VERB = ("make", "just", "task", "poe")
_WHERE = r"-C|--dir|--directory|--cwd|--prefix|--filter|-F|-w|--workspace|workspace|-f|-d"
_OPTION = (
    rf"(?:(?:{_WHERE}|--with|--extra|--group|--python|-e) +[^\s`]+ +|-[\w=@./-]+ +|\w+=[^\s`]* +){{0,4}}"
)
_COMMAND = regex(
    rf"([a-z]+) +{_OPTION}((?:r(?:un(?:-script)?)?|task) +{_OPTION})?"
    rf"([A-Za-z_](?:[\w:./-]{{0,80}}[A-Za-z0-9])?)(?![A-Za-z0-9_*<{{=]|[:-][*<{{\[])"
)
_PLACE = regex(rf" (?:{_WHERE})[ =]+['\"]?([^\s`'\"]+)")
_MANAGER = regex(
    r"(?<![\w./-])(?:npm|pnpm|yarn|bun|uv|poetry|pdm|pipenv)(?![\w/-]|\.\w| (?!as |for |is )[a-z-])"
)
_INSTALLS = vocabulary("install i ci add sync")
# What a package manager does itself, whatever the scripts are called.
_BUILT_IN = vocabulary("""
    audit create dlx exec init link outdated pack publish remove run update upgrade version why x require
    validate dump-autoload use trust tasks lock dedupe list config
""")
_ALSO_BUILT_IN = {
    "bun": vocabulary("test build patch"),
    "pnpm": vocabulary("deploy prune rebuild setup env fetch patch licenses doctor"),
    "yarn": vocabulary("check licenses info constraints"),
    "composer": vocabulary("status show licenses diagnose archive"),
    "mise": vocabulary("fmt watch generate doctor env prune"),
    "pdm": vocabulary("build export fix info"),
}


def commands(document: Document) -> Iterator[Reference]:
    yield from _run(document)
    if "ackage manager" in document.text or "ackage Manager" in document.text:
        yield from _named_managers(document)


def _named_managers(document: Document) -> Iterator[Reference]:
    markdown = document.markdown
    for match in _MANAGER.finditer(lowered(document.text), markdown.body):
        (start, end), tool = match.span(), match[0]
        if "package manager" in document.line_at(start)[:500].lower() and not covering(
            markdown.comments, start
        ):
            yield Reference(
                "command", start, end, document.text[start:end], "", type=_RUNNERS[tool], way=NAMED
            )


def _run(document: Document) -> Iterator[Reference]:
    text, markdown = document.text, document.markdown
    for start in sorted(at for tool in _RUNNERS if tool + " " in text for at in places(tool + " ", text)):
        lead = text[max(start - 60, 0) : start].rpartition("\n")[2]
        if (
            start < markdown.body
            or (lead[-1:].isascii() and lead[-1:].isalnum())
            or lead.endswith(("-", "_"))
        ):
            continue
        code = covering(markdown.code, start) or covering(markdown.blocks, start)
        # An ordinary word counts only in code, where a command can begin.
        if text.startswith(_ALSO_WORDS, start) and not (code and _can_begin_after(lead)):
            continue
        match = None if covering(markdown.comments, start) else _COMMAND.match(text, start)
        if match and (reference := _command(match)):
            yield reference._replace(parent=_place(text, match) or working_folder(text, code, start))


def _can_begin_after(lead: str) -> bool:
    last = (lead.rpartition("`")[2].split() or ["$"])[-1]
    return "#" not in lead and (last in ("$", "&&", "||", "sudo", "run") or last.endswith(";") or "=" in last)


def _command(match: re.Match[str]) -> Reference | None:
    (tool, verb, name), end, way = match.groups(), match.end(), SCRIPT
    if tool == "node":
        if not match.string.endswith("--run ", 0, match.start(3)):
            return None
    elif tool in _TAKES_NO_VERB:
        if verb:  # the target is called that
            name = verb.split()[0]
            end = match.start(2) + len(name)
    elif verb == "r " and tool != "mise":  # npm's removes a package
        return None
    elif verb:
        # `deno run` takes a file or an address, and a task only if there is no such file.
        is_a_script = tool in ("npm", "pnpm", "mise", "composer") or (tool, verb[:4]) == ("deno", "task")
        way = SCRIPT if is_a_script else SCRIPT_OR_PROGRAM
    elif name in _INSTALLS:
        way = INSTALL
    elif name in _BUILT_IN or not _runs_bare(tool, name):
        return None
    else:
        way = SCRIPT if tool == "npm" and name == "test" else SCRIPT_OR_PROGRAM
    text = match.string[match.start() : end]
    return Reference("command", match.start(), end, text, name, type=_RUNNERS[tool], way=way)


def _runs_bare(tool: str, name: str) -> bool:
    if tool == "npm":
        return name in ("test", "start")
    return tool in _ALSO_BUILT_IN and name not in _ALSO_BUILT_IN[tool]


def _place(text: str, match: re.Match[str]) -> str:
    """The folder or the package that an option names, before the script or after it."""
    rest = re.split(r"[`\n#;&|]| -- ", text[match.end() : match.end() + 100])[0]
    place = _PLACE.search(match[0]) or (_PLACE.search(rest) if match[1] in ("npm", "make") else None)
    return place[1].rstrip("/") if place else ""
