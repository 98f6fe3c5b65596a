"""Finds where code has moved on without memory: notes whose code changed, and busy folders with no note."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from memory_hooks.core.paths import ancestors, basename, under
from memory_hooks.core.search import has_phrase
from memory_hooks.facts import Facts
from memory_hooks.facts.languages import is_a_comment, is_product_source
from memory_hooks.repo.log import Event
from memory_hooks.views.library import Entry, Row

RECENT_DAYS = 90
_LARGE, _BUSY = 10, 10  # source files in a folder, and recent commits to them


def changed_code(entry: Entry, facts: Facts) -> Counter[str]:
    """Counts, for each source file that a note cites, the lines that differ since the note's last edit."""
    cited = sorted({verdict.resolved for verdict in entry.citations if verdict.resolved})
    sources = [path for path in cited if is_product_source(path) and facts.files.is_file(path)]
    last_edit = next(entry.edits(), None) if sources else None
    return +Counter({path: _lines_changed(path, last_edit, facts) for path in sources if last_edit})


def _lines_changed(path: str, since: Event, facts: Facts) -> int:
    """Comments, indentation and the order of lines do not count, and a rewritten line counts once."""
    history = facts.history
    later = list(takewhile(lambda event: event.revision.order > since.revision.order, history.versions(path)))
    if not later:
        return 0
    texts = history.before(later[-1]), facts.files.text(path)
    lines = ([line.strip() for line in text.split("\n") if not is_a_comment(line)] for text in texts)
    old, new = (Counter(filter(None, side)) for side in lines)
    return max((old - new).total(), (new - old).total())


def unmentioned_folders(entries: Iterable[Entry], facts: Facts) -> list[Row]:
    """Lists the large, busy folders that no note names, lies in or cites a file of, the busiest first."""
    known, text = set[str](), []
    for entry in entries:
        text.append(entry.document.text)
        paths = (entry.path, *(verdict.resolved for verdict in entry.citations if verdict.resolved))
        known.update(folder for path in paths for folder in (path, *ancestors(path)))
    memory, found = "\n".join(text), list[Row]()
    for folder, files in sorted(_sources_by_folder(facts).items()):
        is_told = folder in known or any(under(folder, outer["path"]) for outer in found)
        if len(files) >= _LARGE and not is_told and not has_phrase(memory, basename(folder)):
            found.append({"path": folder, "files": len(files), "commits": _recent_commits(files, facts)})
    return sorted((row for row in found if row["commits"] >= _BUSY), key=lambda row: -row["commits"])


def _sources_by_folder(facts: Facts) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in filter(is_product_source, facts.files.all()):
        if not facts.files.is_foreign(path):
            for folder in filter(None, ancestors(path)):
                folders.setdefault(folder, []).append(path)
    return folders


def _recent_commits(files: list[str], facts: Facts) -> int:
    """Recent is counted back from the newest commit, so a project that has rested gives the same list."""
    history = facts.history
    newest = max((tip.committed for tip in history.parents(history.pending)), default=0)
    revisions = (event.revision for path in files for event in history.events(path))
    return len({one.id for one in revisions if one.id and newest - one.committed <= RECENT_DAYS * 86_400})
