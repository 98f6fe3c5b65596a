"""Does this text say how things are, or how they were? Every rule asks here.

A record is evidence, and is never called stale. Plans and examples lie between: they are called stale
only when the thing that they name was there when they were written.
"""

from bisect import bisect_right
from collections.abc import Callable
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

from memory_hooks.claims import record_words as say
from memory_hooks.claims.dates import date_in, date_of_path
from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import Span, covering
from memory_hooks.claims.marked import Reference
from memory_hooks.core.grounds import Tense
from memory_hooks.core.memo import remembered
from memory_hooks.core.patterns import regex

_REACH = 300  # characters looked at on each side
STOP = regex(r"(?<!e\.g)(?<!i\.e)(?<!etc)(?<!vs)(?<!\bz)(?<!z\. B)[.!?][*_\"')]*\s+|[。！？；]|;\s")
_NAMED = regex(
    r"`[^`\n]*`|(?<![\w.@~/-])[A-Za-z0-9_@~-]*+(?:/|\.(?!g\.|e\.)(?=\w))(?:[A-Za-z0-9_/-]|\.(?=\w))*+(?::[\d-]+)?"
)
_A_FILE = regex(r"/|\.\w{1,5}$")
_AND = regex(r"(?i) (?:and|&) ")
_ITEM_MARK = regex(r"\A[\s>]*(?:[-*+]|\d+[.)]|#+)\s+")
_OPENING = regex(r"(?:[^\w`]*+(?:\d+[.)] )?(?:[^:：`|/]{1,40}[:：])?|\|(?:[^|/]{0,60}\|){1,2})\W*")
_NEW_BLOCK = regex(r"\n[ \t>]*(?:[-*+] |\d+[.)] |```|\n|\*\*[^*\n]+:)")


class Context(NamedTuple):
    """What stands around a place says of it: its file, its headings, and the lead of its list."""

    tense: Tense = Tense.CURRENT
    day: date | None = None  # of a dated record


class Section(NamedTuple):
    start: int
    context: Context
    titles: tuple[str, ...]  # its own heading, last, and those above it
    starts: tuple[int, ...]  # of those headings


@remembered
def of_file(document: Document) -> Context:
    """What its name says of a whole file."""
    path = document.short_path.lower()
    if day := date_of_path(path):
        return Context(Tense.PAST, day)
    if say.RECORD_FILE.search(path):
        return Context(Tense.EXAMPLE if say.INSTRUCTION_FILE.match(path) else Tense.PAST)
    return Context(Tense.EXAMPLE if say.PLAN_FILE.search(path) else Tense.CURRENT)


@cache
def _of_title(title: str) -> Context:
    if say.CURRENT.search(title):
        return Context()
    if day := date_in(title):
        return Context(Tense.PAST, day)
    title = _NAMED.sub("§", title)
    if say.RECORD_TITLE.search(title):  # "Tags and release notes" is about records, and may be none
        first_subject = _AND.split(title)[0]
        return Context(Tense.PAST if say.RECORD_TITLE.search(first_subject) else Tense.EXAMPLE)
    is_a_warning = say.WRONG_WAY.match(title + "¤") or say.FORBIDDING_LABEL.search(title)
    return Context(Tense.EXAMPLE if is_a_warning or say.EXAMPLE_TITLE.search(title) else Tense.CURRENT)


def _outline(document: Document) -> Callable[[int], Section]:
    """The section at each place, worked out when it is first asked for."""
    starts, above = [0], [tuple[Span, ...]()]
    for heading in document.markdown.headings:
        starts.append(heading.start)
        above.append((*[h for h in above[-1] if h.level < heading.level], heading))
    whole, known = of_file(document), dict[int, Section]()

    def section(at: int) -> Section:
        if (index := bisect_right(starts, at) - 1) not in known:
            titles = tuple(heading.text[:_REACH] for heading in above[index])
            contexts = [whole, *map(_of_title, titles)]
            day = next((context.day for context in reversed(contexts) if context.day), None)
            context = Context(max(one.tense for one in contexts), day)
            known[index] = Section(starts[index], context, titles, tuple(one.start for one in above[index]))
        return known[index]

    return section


def section_at(document: Document, at: int) -> Section:
    return document.derive(_outline)(at)


def is_record(document: Document) -> bool:
    """Whether the file as a whole is one, by its name or its title."""
    title = document.markdown.sole_title
    return section_at(document, title.start if title else 0).context.tense is Tense.PAST


def setting(document: Document, at: int) -> Context:
    """What the file, the headings, the list or table, and the start of the line make of a place."""
    markdown = document.markdown
    context = section_at(document, at).context
    if covering(markdown.struck, at):
        return Context(Tense.PAST)
    line, column = document.position(at)
    own = document.lines[line - 1][:_REACH]
    above = leads(document, at)
    for lead in (own[:column], *above):
        if (entry := say.DATED_ENTRY.match(lead)) and (day := date_in(entry[0])):
            return Context(Tense.PAST, day)
        if say.DONE_MARK.match(lead) or say.EARLIER_ENTRY.match(lead):
            return Context(Tense.PAST, context.day)
    tense = Tense.TO_DO if say.TO_DO.match(own) else Tense.CURRENT
    for lead in above:
        label = _NAMED.sub("§", _ITEM_MARK.sub("", lead)).strip(" *_")
        if say.RECORD_LEAD.search(label) or say.WRONG_WAY.match(label + "¤"):
            tense = Tense.PAST
        elif any(one.search(label) for one in (say.EXAMPLE_LEAD, say.FORBIDDING_LABEL, say.GONE_BEFORE)):
            tense = max(tense, Tense.EXAMPLE)
    return Context(max(tense, context.tense), context.day)


def labels(document: Document, at: int) -> list[str]:
    """What a place stands under, nearest first: the leads of its list or table, then its heading."""
    short = (_ITEM_MARK.sub("", lead) for lead in leads(document, at) if len(lead) < 80)
    return [*short, *section_at(document, at).titles[-1:]]


def leads(document: Document, at: int) -> list[str]:
    """What introduces a place: its column's title, or the items above it and the line before them."""
    markdown, lines = document.markdown, document.lines
    line, column = document.position(at)
    found = []
    outer: Span | None = covering(markdown.blocks, at) or covering(markdown.tables, at)
    if outer and (head := covering(markdown.heads, outer.start)):
        titles = document.text[head.start : min(head.end, head.start + 2000)].strip().strip("|").split("|")
        index = lines[line - 1][: min(column, 2000)].lstrip().removeprefix("|").count("|")
        found += [title.strip() + ":" for title in titles[index : index + 1]]
    elif outer and line > 1 and lines[line - 2].lstrip().startswith(("#", "//")):
        found.append(lines[line - 2][:_REACH].strip(" #/:") + ":")
    first = document.position(outer.start)[0] if outer else line
    if not outer and not covering(markdown.items, at):
        return found
    depth = _indent(lines[first - 1])
    for above in reversed(lines[max(first - 60, 0) : first - 1]):
        is_item = bool(_ITEM_MARK.match(above[:40]))
        if above.lstrip().startswith("#"):
            break
        if above.strip() and (_indent(above) < depth if is_item else not _indent(above)):
            found.append(above[:_REACH] if is_item else above[-_REACH:])
            depth = _indent(above)
            if not is_item:
                break
    return found


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


@lru_cache(16)
def sentence(document: Document, start: int, end: int) -> tuple[str, str]:
    """The words before and after a span, to the ends of its sentence, with each other name as `§`."""
    markdown, text = document.markdown, document.text
    if code := covering(markdown.code, start):
        start, end = code.start, max(code.end, end)
    low, high = max(start - _REACH, 0), end + _REACH
    block = covering(markdown.paragraphs, start) or covering(markdown.items, start)
    if block and not covering(markdown.blocks, start) and not covering(markdown.tables, start):
        before = _NEW_BLOCK.split(text[max(low, block.start) : start])[-1]
        after = _NEW_BLOCK.split(text[end : min(high, block.end)])[0]
    else:
        before, after = text[low:start].rpartition("\n")[2], text[end:high].partition("\n")[0]
    if before.count("`") % 2:
        before = before.partition("`")[2]
    before, after = (
        " ".join(_NAMED.sub("§", side + "\0").replace("*", "").split())[:-1] for side in (before, after)
    )
    return STOP.split(_ITEM_MARK.sub("", before))[-1], STOP.split(after + " ")[0].strip()


def tense(document: Document, start: int, end: int) -> Tense:
    """The tense of a name. A word such as "removed" counts only where the grammar ties it to this name."""
    around = setting(document, start).tense
    if around is Tense.PAST:
        return Tense.PAST
    before, after = sentence(document, start, end)
    is_portuguese = " no " in before[-20:] and not is_in_a_known_language(document)  # for "in the"
    if (
        (say.GONE_BEFORE.search(before[-120:]) and not is_portuguese)
        or say.GONE_AFTER.match(after)
        or say.GONE_NEXT.match(document.text[end : end + 60])
        or (_A_FILE.search(document.text[start:end]) and say.OPTIONAL.search(f"{before[-40:]}¤{after}"))
    ):
        return Tense.PAST
    if say.ARROW_AFTER.match(after):
        return _before_an_arrow(document.text[start:end], f"{before}¤{after}")
    if covering(document.markdown.tables, start) and say.GONE_CELL.search(after):
        return Tense.PAST if "§" not in before else around
    if say.WRONG_WAY.search(f"{before}¤{after}"):
        return Tense.PAST
    is_tentative = say.TENTATIVE_BEFORE.search(before[-120:]) or say.TENTATIVE_AFTER.match(after)
    is_forbidden = say.FORBIDDEN.search(before[-120:]) or say.FORBIDDEN_AFTER.match(after)
    return Tense.EXAMPLE if is_tentative or is_forbidden else around


def _before_an_arrow(name: str, words: str) -> Tense:
    """A single arrow after a file says where it went. Any other may show a rename, or a flow of calls."""
    is_a_move = _A_FILE.search(name) and not say.CHAIN_OF_ARROWS.search(words)
    return Tense.PAST if is_a_move else Tense.EXAMPLE


def is_plain_claim(document: Document, start: int, end: int) -> bool:
    """Whether the words can be read, and read as saying that a name is in use today.

    History cannot vouch for a line that was written after its subject had gone, so only this can.
    """
    before, after = sentence(document, start, end)
    if not is_in_the_present(document, start, end):
        return False
    is_in_brackets = before[-3:-2].isalnum() and before.endswith(" (") and after.startswith(")")
    is_entry = not before.strip("|│├└─§ (,") and (not after or after[0] in "|:—–-#(：←")
    is_command = bool(covering(document.markdown.blocks, start)) and "#" not in before and "//" not in before
    is_introduced = _is_spoken_of(before, after) or say.A_LABEL.search(before)
    return is_entry or is_command or is_in_brackets or is_introduced


def has_only_a_label(document: Document, start: int, end: int) -> bool:
    """Whether all that is said of a name is a label, which may be any word, such as "Sunset:"."""
    before, after = sentence(document, start, end)
    return say.A_LABEL.search(before) and not _is_spoken_of(before, after)


def _is_spoken_of(before: str, after: str) -> bool:
    """Whether the words before a name point at it, or those after it describe it."""
    return say.POINTS_AT.search(before) or say.DESCRIBES.match(after)


def is_in_the_present(document: Document, start: int, end: int) -> bool:
    """Whether its clause can be read, and has no word that may tell of the past."""
    before, after = sentence(document, start, end)
    clause = [before.rpartition(" — see")[2], after[:1] + after[1:].partition(" — ")[0]]
    around = " ".join([*clause, *labels(document, start)[:2]])
    return _can_be_read(document, " ".join(clause)) and not say.MAY_BE_PAST.search(around)


@remembered
def is_in_a_known_language(document: Document) -> bool:
    """English or Chinese: it has next to none of the commonest small words of another."""
    sample = document.text[:20_000].lower()
    return _signs_of_another_language(sample) * 500 < len(sample)


def _signs_of_another_language(text: str) -> int:
    return len(say.FOREIGN_WORD.findall(text)) + (
        0 if text.isascii() else len(say.FOREIGN_LETTERS.findall(text))
    )


def is_example(document: Document, at: int) -> bool:
    """Whether the words just before a place, or those that introduce its list, call it one."""
    before, _ = sentence(document, at, at)
    return say.FOR_EXAMPLE.search(before[-120:]) or any(map(say.EXAMPLE_LEAD.search, leads(document, at)[:1]))


def is_an_output(document: Document, start: int, end: int) -> bool:
    """Whether the words make a path the place to which something is written."""
    before, after = sentence(document, start, end)
    line, column = document.position(start)
    command = document.lines[line - 1][max(column - 120, 0) : column - 1].lstrip("> ")
    return say.AN_OUTPUT.search(f"{before[-120:]}¤{after[:60]}") or say.AN_OUTPUT.search(command + "¤")


def may_be_a_foreign_plan(document: Document, start: int, end: int, is_a_free_note: bool) -> bool:
    """Whether words that we cannot read may ask for a thing to be changed, rather than describe it.

    A step with no label may, unless it is in standing instructions, whose steps are done again and again.
    """
    before, after = sentence(document, start, end)
    clause = f"{before[-60:]}¤{after[:60]}"
    if say.REMOVAL_ABROAD.search(clause):
        return True
    line, column = document.position(start)
    is_a_step = say.STEP.match(document.lines[line - 1], 0, column) and not after.startswith(tuple(":：—–-"))
    is_under_a_plan = any(map(say.PLAN_ABROAD.search, section_at(document, start).titles))
    return bool(is_under_a_plan or (is_a_free_note and is_a_step)) and not _can_be_read(document, clause)


def _can_be_read(document: Document, clause: str) -> bool:
    return is_in_a_known_language(document) and not _signs_of_another_language(clause)


def shows_a_convention(document: Document, at: int) -> bool:
    """Whether a name is there to show how things are named."""
    line, column = document.position(at)
    near = document.lines[line - 1][max(column - 100, 0) : column + 100]
    return any(map(say.NAMING.search, (_NAMED.sub("§", near), *labels(document, at)))) or say.A_CASE.search(
        near
    )


def tells_of_a_removal(document: Document, reference: Reference) -> bool:
    """Whether its sentence says that something went, though the grammar does not tie that to this name."""
    return say.A_REMOVAL.search(" ".join(sentence(document, reference.start, reference.end)))


def is_entry(document: Document, at: int) -> bool:
    """Whether a place opens its item, cell or line, with at most a label before it."""
    line, column = document.position(at)
    return column < _REACH and bool(_OPENING.fullmatch(document.lines[line - 1], 0, column - 1))


def is_account(document: Document, start: int, end: int) -> bool:
    """Whether a claim is made in passing, in the story of something that happened."""
    titles = section_at(document, start).titles
    before, _ = sentence(document, start, end)
    opening = _ITEM_MARK.sub("", document.line_at(start)[:_REACH]).replace("*", "")
    return bool(
        any(say.ACCOUNT_TITLE.search(title) for title in titles[1:] or titles)
        or say.ACCOUNT_SENTENCE.match(before + "§ ")
        or (":" in opening[:24] and say.ACCOUNT_SENTENCE.match(opening.partition(":")[0] + ":"))
        or say.A_COMMIT.search(opening)
        or say.DATE_CELL.search(opening)
        or say.ACCOUNT_DATE.search(document.text, 0, 400)
        or _is_a_ticket(document)
    )


def _is_a_ticket(document: Document) -> bool:
    """It describes the code as it was, or was to become, at the time of one piece of work."""
    return bool(say.TICKET_FILE.search(document.short_path) and say.STATUS_LINE.search(document.text, 0, 400))


def names_a_branch(document: Document, reference: Reference) -> bool:
    before, after = sentence(document, reference.start, reference.end)
    is_listed_as_one = is_entry(document, reference.start) and any(
        map(say.OF_BRANCHES.search, labels(document, reference.start))
    )
    return is_listed_as_one or say.A_BRANCH.search(f"{before[-40:]}¤{after[:12]}")


def is_generic(document: Document, reference: Reference) -> bool:
    """Whether it speaks of no one file, as in "each package has an `index.ts`"."""
    before, after = sentence(document, reference.start, reference.end)
    is_plural = (
        after.startswith("files") and not reference.path.endswith("/") and not before.endswith(("and ", ", "))
    )
    return is_plural or say.ANY_OF_THAT_NAME.search(before)
