"""Writes the report for a person at a terminal."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator

from memory_hooks.core.finding import Finding
from memory_hooks.core.terminal import printable
from memory_hooks.engine.outcome import Outcome
from memory_hooks.report.grouping import Group, by_cause, counted
from memory_hooks.report.invocation import Invocation

_COLOURS = {"critical": "1;31", "high": "1;31", "medium": "1;33", "low": "36", "info": "2"}
_BOLD, _DIM = "1", "2"
_IN_FULL = 20  # groups; the rest get no excerpt
_WIDTH = 100
_MOST_HELP = 3  # for one group

Paint = Callable[[str, str], str]


def render(outcome: Outcome, run: Invocation, colour: bool = False) -> str:
    def paint(text: str, style: str) -> str:
        return f"\x1b[{style}m{printable(text)}\x1b[0m" if colour and style else printable(text)

    findings = [finding for finding in outcome.revealed or outcome.findings if not finding.suppressed]
    groups, lines = by_cause(findings), list[str]()
    run_fix = f"run `{run.fix}`" + ", then `git add` the repair" * run.is_staged if groups else ""
    for number, group in enumerate(groups):
        lines += _group_lines(group, paint, run_fix, in_full=number < _IN_FULL)
    if len(groups) > _IN_FULL:
        lines += ["", *_tally(groups, paint), ""]
        if not outcome.is_change and len(outcome.blocking) > _IN_FULL and not run.project.personal:
            baseline = printable(run.command("baseline"))
            lines.append(f"To accept these and fail only on new ones, run `{baseline}`.")
    return "\n".join([*lines, *(paint(note, _DIM) for note in outcome.notes), paint(summary(outcome), _BOLD)])


def _tally(groups: list[Group], paint: Paint) -> Iterator[str]:
    counts = Counter(_label(finding, paint) for group in groups for finding in group.findings)
    return (f"{count:>7,}  {label}" for label, count in counts.items())


def _group_lines(group: Group, paint: Paint, run_fix: str, in_full: bool) -> Iterator[str]:
    """Findings that all say the same are shown by the first. Others are listed under their cause."""
    first = group.findings[0]
    if len({(finding.code, finding.severity, finding.message) for finding in group.findings}) == 1:
        message = first.message if in_full else first.full_message
        yield f"{paint(_place(first), _BOLD)} {_label(first, paint)} {printable(message)}"
        yield from _evidence(first, paint) if in_full else ()
        yield from _other_places(group)
    else:
        yield paint(f"{group.title}: {group.extent}", _BOLD)
        yield from [paint(f"   {group.proof}", _DIM)] * bool(group.proof)
        yield from (_short_line(finding, paint) for finding in group.findings)
    if in_full:
        advice = Counter(filter(None, (finding.remedy(run_fix) for finding in group.findings)))
        for text, _ in advice.most_common(_MOST_HELP):
            yield f"   {paint('help:', _BOLD)} {printable(text)}"
        yield ""


def _place(finding: Finding) -> str:
    return finding.place + (f":{finding.column}:" if finding.line and finding.column else ":")


def _label(finding: Finding, paint: Paint) -> str:
    return paint(f"{finding.severity} {finding.code}", _COLOURS[finding.severity])


def _short_line(finding: Finding, paint: Paint) -> str:
    told = f"`{finding.target}` -> {finding.now}" if finding.target and finding.now else finding.message
    mark = paint(" (fixable)", _DIM) * finding.fixable
    return f"   {printable(_place(finding))} {_label(finding, paint)} {printable(told)}{mark}"


def _evidence(finding: Finding, paint: Paint) -> Iterator[str]:
    start, end = finding.marked
    gutter = f"   {finding.line}"
    if finding.excerpt.strip():
        yield f"{paint(gutter + ' |', _DIM)} {printable(finding.excerpt)}"
    if end > start:
        carets = " " * _width(finding.excerpt[:start]) + "^" * _width(finding.excerpt[start:end])
        pointer = paint(f"{carets} {finding.proof}".rstrip(), _COLOURS[finding.severity])
        yield f"{paint(' ' * len(gutter) + ' |', _DIM)} {pointer}"
    elif finding.proof:
        yield printable(f"   {finding.proof}")
    for related in finding.related:
        if related.line and related.message != "where it is now":
            yield printable(f"   {related.path}:{related.line}: {related.message[:_WIDTH]}")


def _other_places(group: Group) -> Iterator[str]:
    _, *places = dict.fromkeys(finding.place for finding in group.findings)
    line = "   also at"
    for number, place in enumerate(places):
        if number and len(line) + len(place) > _WIDTH:
            yield line
            line = " " * len("   also at")
        line += f" {printable(place)}{',' * (number < len(places) - 1)}"
    if places:
        yield line


def _width(text: str) -> int:
    spacing = (char for char in text if not unicodedata.combining(char))
    return sum(2 if unicodedata.east_asian_width(char) in "WF" else 1 for char in spacing)


def checked(outcome: Outcome) -> str:
    """Says how much of the memory was looked at."""
    stats = outcome.stats
    memory, judged = outcome.state.facts.memory.files, len(outcome.judged)
    share = f"{judged:,} of " if judged < len(memory) else ""
    files = counted(max(judged, len(memory)), "file")
    said = (
        f"Checked the change against {files}"
        if outcome.is_change and not judged
        else f"Checked {share}{files}"
    )
    if data := sum(memory[path].secrets_only for path in outcome.judged if path in memory):
        said += f" ({data:,} for secrets only)"
    if stats["references"]:
        said += f", {counted(int(stats['references']), 'reference')}"
    if stats["unverified"]:
        said += f" ({stats['unverified']:,} unverified)"
    return said


def _share(part: int, whole: int) -> str:
    return f"{part:,} " if part < whole else "all " if part > 1 else ""


def summary(outcome: Outcome) -> str:
    if not outcome.has_memory and not outcome.errors:
        return "No memory files found, so nothing was checked."
    active, new = outcome.active, "new " * outcome.is_change
    parts = [counted(len(active), f"{new}finding") if active else f"no {new}findings"]
    if mild := len(active) - len(outcome.blocking):
        parts[0] += f" ({_share(mild, len(active))}below {outcome.state.config.fail_on})"
    if fixable := sum(finding.fixable for finding in active):
        parts.append(f"{_share(fixable, len(active))}fixable")
    if outcome.fixed:
        parts.append(f"{outcome.fixed:,} fixed")
    if hidden := len(outcome.findings) - len(active):
        parts.append(f"{hidden:,} suppressed")
    unfinished = " The run did not finish." * bool(outcome.errors)
    if not outcome.is_change and outcome.state.depth == "shallow":
        parts.append("in a shallow or partial clone")
    return f"{checked(outcome)}: {', '.join(parts)}.{unfinished}"
