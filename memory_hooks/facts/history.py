"""What became of a path, and what the files were in an earlier commit."""

import contextlib
import re
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import islice, takewhile
from typing import NamedTuple

from memory_hooks.core.encoding import decode_lossy
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import NOTES, ancestors, basename, composed, dirname, has_tail, join, under
from memory_hooks.facts.files import Files
from memory_hooks.facts.languages import SOURCE_SUFFIXES
from memory_hooks.repo.diff import Delta, commit_changes, copies, moves, torn
from memory_hooks.repo.git import GitError, to_text
from memory_hooks.repo.log import Event, LogByPath, Past, Revision
from memory_hooks.repo.snapshot import Snapshot

Test = Callable[[str, str, str], object]  # of a file's path, its text and a name.

_MOST_COUNTED = 3000
_MOST_DRAINS = 3  # commits
_MOST_RENAMES = 100  # of one file


class PathRemoval(NamedTuple):
    """The commit in which a path went, and where it is now, if git can follow it there."""

    revision: Revision
    now: str | None
    member: str = ""  # for a folder, one of its last files
    is_split: bool = False  # some of it went to another place than `now`
    last: str = ""  # if it was moved before it was deleted, the last path that it had
    successor: str = ""  # a new file where its folder moved to, or a new folder of its own name, with a slash


class History:
    """The past of one state. Changes that are not committed count as its newest commit."""

    def __init__(self, snapshot: Snapshot, past: Past, files: Files) -> None:
        self._snapshot, self._past, self._log = snapshot, past, past.log
        self._files = files
        now = int(time.time())
        self.pending = Revision("", 2**62, now, now, past.tips)
        self._text = lru_cache(256)(self._read_text)
        self._tree = lru_cache(2048)(self._read_tree)
        self._shared_tree = lru_cache(2048)(self._read_object)

    @property
    def is_cut_short(self) -> bool:
        return bool(self._log and self._log.git.shallow)

    @property
    def base(self) -> Revision | None:
        """The commit that stands for all before it, where only the history of a change is looked at."""
        return self._log.revision(self._log.base) if self._log and self._log.base else None

    @property
    def knows_every_name(self) -> bool:
        """Whether `once_ending_in` searches all of history, and not only what a change removed."""
        return not isinstance(self._log, LogByPath)

    def has_gaps(self, path: str) -> bool:
        """Whether something may have been in a file without our seeing it."""
        older = (event.delta.old_blob for event in islice(self.versions(path), 2))
        return self.is_cut_short or any(self.blob_text(blob) is None for blob in older)

    def is_oldest_at_hand(self, revision: Revision) -> bool:
        return bool(self._log and revision.id in self._log.git.boundary)

    @cached_property
    def _pending(self) -> dict[str, list[Event]]:
        """The uncommitted changes by path. In a merge, they are only what differs from every parent."""
        sides = [
            {half.paths[0]: half for delta in self._snapshot.since(tip) for half in delta.halves()}
            for tip in (self._past.tips or [None] if self._snapshot.git else ())
        ]
        index: dict[str, list[Event]] = {}
        for path in set(sides[0]).intersection(*sides) if sides else ():
            first, *others = sorted((side[path] for side in sides), key=lambda half: half.old is None)
            index[path] = [
                Event(self.pending, first._replace(merged=tuple(o.old_blob for o in others if o.old)))
            ]
            for folder in () if first.new else ancestors(path):
                index.setdefault(folder, [Event(self.pending, Delta(folder + "/", None))])
        return index

    @cached_property
    def _pending_by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for path in sorted(self._pending):
            index.setdefault(basename(path), []).append(path)
        return index

    @remembered
    def events(self, path: str) -> list[Event]:
        """Returns a path's changes, newest first. A folder has one for each commit that took a file out."""
        logged = self._log.events(path) if self._log else []
        return self._pending.get(path, []) + [e for e in logged if e.revision.id not in self._past.later]

    @remembered
    def changes(self, commit: str) -> list[Delta]:
        """Returns a commit's moves, their copies, its deletions and its edits of notes, from any parent."""
        if commit and self._log:
            sides = [commit_changes(self._log.git, commit, p) for p in self._log.revision(commit).parents]
        else:
            sides = [self._snapshot.since(tip) for tip in self._past.tips]
        return [delta for deltas in sides for delta in _of_interest(deltas)]

    @remembered
    def moves(self, commit: str) -> dict[str, str]:
        """Maps the old path of each file that a commit moved to its new one."""
        return moves(self.changes(commit))

    @remembered
    def _torn(self, commit: str) -> set[str]:
        return torn(self.changes(commit))

    @remembered
    def removal(self, path: str) -> PathRemoval | None:
        """Returns what became of a path that is not there, or None if git never saw it go."""
        first = step = self._departure(path, None)
        way = [path]
        while step and step.now and self._files.find(step.now) is None and step.now not in way:
            way.append(step.now)
            following = self._departure(step.now, step.revision)
            step = following and following._replace(is_split=step.is_split or following.is_split)
        if first is None or step is None:
            return first and PathRemoval(first.revision, None, last=path)
        if step.now is None:
            return step._replace(last=way[-1], successor=self._successor(way[-1], step.revision))
        return first._replace(now=self._files.find(step.now), is_split=step.is_split, last=path)

    def _successor(self, path: str, revision: Revision) -> str:
        """git takes a file for deleted if it was split up, or rewritten as its folder moved."""
        folder, _, name = path.rpartition("/")
        if self._became_a_folder(path, revision):
            return path.rpartition(".")[0] + "/"
        if folder and self._files.find(folder) is not None:
            return self._added_beside_neighbours(path, revision)
        removal = self.removal(folder) if folder else None
        is_with_folder = removal and removal.now and removal.revision == revision
        return (self._files.find(f"{removal.now}/{name}") or "") if removal and is_with_folder else ""

    def _became_a_folder(self, path: str, revision: Revision) -> bool:
        """Whether the commit that deleted a module, such as `cart.py`, made the package `cart/`."""
        package = path.rpartition(".")[0]
        if not (path.endswith(SOURCE_SUFFIXES) and self._files.is_folder(package)):
            return False
        was_there = any(self.existed(parent, package) for parent in self.parents(revision))
        return self.existed(revision, package) and not was_there

    def _added_beside_neighbours(self, path: str, revision: Revision) -> str:
        """Its folder is still there, but the commit moved files out, and wrote a namesake among them."""
        folder, _, name = path.rpartition("/")
        home = self._folder_departure(folder, revision).now
        namesake = f"{home}/{name}"
        if not home or namesake in self.moves(revision.id).values() or not self._files.is_file(namesake):
            return ""
        return namesake if self._came_in(revision, namesake) else ""

    def is_remade(self, path: str, namesake: str) -> bool:
        """Whether a file that is there carries on a deleted one: it is much alike, or came as that went."""
        deletion = self.last_deletion(path)
        if (
            deletion is None
            or not self._files.is_file(namesake)
            or self._came_in(deletion.revision, namesake)
        ):
            return True
        texts = self.before(deletion), self._files.text(namesake)
        old, new = ({*map(str.strip, text.split("\n"))} - {""} for text in texts)
        return 3 * len(old & new) > len(old)

    def _departure(self, path: str, after: Revision | None) -> PathRemoval | None:
        """The last time that the path was removed, and where that commit took it."""
        last = self.last_deletion(path)
        if last is None or (after and last.revision.order < after.order):
            return None
        if last.delta.old == path:
            now = self.moves(last.revision.id).get(path)
            is_torn = path in self._torn(last.revision.id)
            is_split = is_torn or self._left_a_part(path, now or path, last.revision)
            return PathRemoval(last.revision, now, is_split=is_split)
        removal = self._folder_departure(path, last.revision)
        return (
            removal._replace(is_split=True)
            if removal.now and self._was_drained_before(path, removal)
            else removal
        )

    def _was_drained_before(self, folder: str, removal: PathRemoval) -> bool:
        """Whether the commits before a folder's last took as many of its files to other places."""

        def places(revision: Revision) -> list[str]:
            return [new for old, new in self.moves(revision.id).items() if under(old, folder)]

        last = len(places(removal.revision))
        earlier = [
            event.revision for event in self.events(folder) if event.revision.order < removal.revision.order
        ]
        moved = (new for revision in earlier[:_MOST_DRAINS] for new in places(revision))
        return sum(not under(new, removal.now or "") and not under(new, folder) for new in moved) >= last

    def _left_a_part(self, old: str, new: str, revision: Revision) -> bool:
        """Whether a file became a folder of several, or was renamed as another took its name beside it."""
        if basename(dirname(new)) == basename(old).rpartition(".")[0] and basename(new) != basename(old):
            return len(self._files.children(dirname(new))) > 1
        part = join(dirname(new), basename(old)) or old
        return part not in (old, new) and self._came_in(revision, part)

    def _came_in(self, revision: Revision, path: str) -> bool:
        return any(when == revision and not delta.old for when, delta in self.events(path))

    @remembered
    def _folder_departure(self, path: str, revision: Revision) -> PathRemoval:
        """A folder has moved if most of the files that left it kept their place under one new folder."""
        moved = self.moves(revision.id)
        gone = (delta.old or "" for delta in self.changes(revision.id) if delta.old != delta.new)
        left = sorted({old for old in gone if under(old, path)})
        places = [(moved[old], old[len(path) :]) for old in left if old in moved]
        homes = Counter(new.removesuffix(rest) for new, rest in places if new.endswith(rest))
        home = next((home for home, count in homes.most_common(1) if count * 2 > len(left)), None)
        is_doubled = 2 * len(self._torn(revision.id).intersection(left)) > len(left)
        is_split = is_doubled or any(not under(new, home or "") for new, _ in places)
        return PathRemoval(revision, home, left[0] if left else "", is_split)

    def last_deletion(self, path: str) -> Event | None:
        """The last deletion of a file that is not there, or of a file in such a folder."""
        pending = self._pending.get(path, [])
        events = pending if pending and pending[0].delta.new is None else self.events(path)
        if events and events[0].delta.new and (dropped := self._dropped_in_a_merge(path)):
            return dropped
        return next((event for event in events if event.delta.new is None), None)

    def expect(self, paths: Iterable[str]) -> None:
        """Says that these paths may be asked about, so that git is asked about them all at once."""
        if self._log:
            self._log.expect(paths)

    def _dropped_in_a_merge(self, path: str) -> Event | None:
        """Finds the merge that moved or left out a file that one of its sides had added."""
        if self._log is None or self._files.is_file(path):
            return None
        if any(delta.old == path for delta in self.changes("")):
            return Event(self.pending, Delta(path, None, self.events(path)[0].delta.new_blob))
        with contextlib.suppress(GitError):
            for revision, parent in self._log.merges_that_drop(path):
                if revision.id not in self._past.later:
                    return Event(revision, Delta(path, None, self._name(parent, path)))
        return None

    @remembered
    def once_ending_in(self, tail: str) -> list[str]:
        """The paths, gone now, whose last parts were `tail`."""
        name = basename(tail)
        logged = self._log.named(name, self._past.later) if self._log else []
        paths = dict.fromkeys((*self._pending_by_name.get(name, ()), *logged))
        return sorted(path for path in paths if has_tail(path, tail) and self._snapshot.find(path) is None)

    def versions(self, path: str, before: float = float("inf")) -> Iterator[Event]:
        """Each change to a file, newest first, back through its renames. `before` is a commit's order."""
        for _ in range(_MOST_RENAMES):
            events = [
                event for event in self.events(path) if event.delta.new and event.revision.order < before
            ]
            yield from takewhile(lambda event: event.delta.old, events)
            added = next((event for event in events if not event.delta.old), None)
            if added is None:
                return
            former = self._arrivals(added.revision.id).get(path) if added.revision.deletes else None
            if former is None:
                yield added
                return
            yield Event(added.revision, added.delta._replace(old=former.old, old_blob=former.old_blob))
            path, before = former.old or "", added.revision.order  # the name may have been used again since

    @remembered
    def _arrivals(self, commit: str) -> dict[str, Delta | None]:
        """Maps the new path of each moved file to the change that took it from its old one."""
        leaving = {delta.old: delta for delta in reversed(self.changes(commit))}
        return {new: leaving.get(old) for old, new in reversed(self.moves(commit).items())}

    def before(self, event: Event) -> str:
        """The file's text before an event."""
        return self.blob_text(event.delta.old_blob) or ""

    def blob_text(self, name: str) -> str | None:
        """Returns the text of a blob, or None if the clone lacks it."""
        return self._text(name) if name else ""

    def _read_text(self, name: str) -> str | None:
        data = self._read_object(name)
        return None if data is None else decode_lossy(data)

    def text_at(self, revision: Revision, path: str) -> str:
        if not revision.id:
            return self._files.text(path)
        return self.blob_text(self._name(revision.id, path)) or "" if self.existed(revision, path) else ""

    def path_at(self, revision: Revision, path: str) -> str:
        """The path that today's file had in an earlier commit."""
        if self.existed(revision, path):
            return path
        moves = (delta for _, delta in self.versions(path) if delta.old and delta.old != delta.new)
        return next((move.old for move in moves if self.existed(revision, move.old or "")), None) or path

    def text_of(self, path: str, revision: Revision) -> str:
        """The text of today's file in an earlier commit, whatever its name was then."""
        return self.text_at(revision, self.path_at(revision, path))

    @remembered
    def holds(self, revision: Revision, path: str, test: Test, name: str) -> bool:
        """Whether a file, as a commit has it, passes a test for a name."""
        return bool(test(path, self.text_at(revision, path), name))

    def held_before(self, event: Event, path: str, test: Test, name: str) -> bool:
        """Whether a file, as it was before an event, passes a test for a name."""
        text = self.before(event)
        return bool(text and test(path, text, name))

    def note_text(self, path: str, blob: str) -> str | None:
        """Returns a version of a note as a checkout would write it, or None if that cannot be had."""
        if not blob or not self._snapshot.blobs.filters_a_note:
            return self.blob_text(blob)
        version = self._files.version(path, blob)
        return None if version.problem else version.text

    def replaced_since(self, moments: list[int], wanted: Callable[[str], bool]) -> list[tuple[str, str]]:
        """The paths and blobs of the files that stood at one of these orders, and have changed since.

        Those of one path are together, the newest first.
        """
        pending = self._snapshot.since(self._past.tips[0]) if self._past.tips else []
        found = [(delta.old, delta.old_blob) for delta in pending if delta.old and wanted(delta.old)]
        found += self._log.replaced_since(moments, wanted) if self._log else []
        return sorted(dict.fromkeys(found), key=lambda file: file[0])

    def blobs(self, names: list[str]) -> Iterator[bytes]:
        """Reads many blobs at once. One that the clone lacks is empty."""
        found = self._snapshot.git.objects(names) if self._snapshot.git else ()
        return (data if isinstance(data, bytes) else b"" for data in found)

    @remembered
    def at(self, seconds: int) -> Revision | None:
        """The commit that was the newest then, bearing that time. The first, if all are later."""
        revision = next(iter(self.parents(self.pending)), None)
        while revision and revision.committed > seconds and revision.parents:
            revision = self.parents(revision)[0]
        return revision and revision._replace(authored=seconds)

    def parents(self, revision: Revision) -> list[Revision]:
        return [self._log.revision(parent) for parent in revision.parents] if self._log else []

    def existed(self, revision: Revision, path: str) -> bool:
        """Whether a commit had the path. Its folder's listing tells, which even a partial clone has."""
        if not revision.id:
            return self._files.find(path) is not None
        folder, _, name = path.rpartition("/")
        tree = self._tree(revision.id, folder)
        forms = {unicodedata.normalize(form, name) for form in ("NFC", "NFD")}
        return any(f" {form}\0".encode("utf-8", "surrogateescape") in tree for form in forms)

    def _read_tree(self, commit: str, folder: str) -> bytes:
        """Finds a tree through its parent, since most commits share most trees."""
        if not folder:
            return self._read_object(self._name(commit, "")) or b""
        parent, _, name = folder.rpartition("/")
        _, found, rest = self._tree(commit, parent).partition(
            f"40000 {name}\0".encode("utf-8", "surrogateescape")
        )
        return self._shared_tree(rest[: len(commit) // 2].hex()) or b"" if found else b""

    def listing(self, revision: Revision, folder: str) -> list[str]:
        """The names in a folder. Those of folders end with a slash."""
        if not revision.id:
            inside = self._files.children(folder)
            return [name + "/" * self._files.is_folder(f"{folder}/{name}".lstrip("/")) for name in inside]
        entry = rb"(?s)(\d+) ([^\0]+)\0.{%d}" % (len(revision.id) // 2)
        entries = re.findall(entry, self._tree(revision.id, folder))
        return [composed(to_text(name)) + "/" * (mode == b"40000") for mode, name in entries]

    @remembered
    def files_under(self, revision: Revision, folder: str) -> list[str]:
        """Returns the paths from that folder, or none if there are too many for anyone to have counted."""
        found, waiting = list[str](), [""]
        while waiting and len(found) + len(waiting) <= _MOST_COUNTED:
            inner = waiting.pop()
            for name in self.listing(revision, f"{folder}/{inner}".strip("/")):
                (waiting if name.endswith("/") else found).append(inner + name)
        return [] if waiting else sorted(found)

    @remembered
    def describe(self, revision: Revision) -> str:
        if not revision.id:
            return "in this change"
        if revision == self.base:
            return "before this change"
        message = decode_lossy(self._read_object(revision.id)).partition("\n\n")[2]
        subject = " ".join(line.strip() for line in message.strip().partition("\n\n")[0].split("\n"))
        day = time.strftime("%Y-%m-%d", time.gmtime(min(revision.committed, 2**34)))
        return f'in {revision.id[:7]} "{subject}", {day}'

    def proof(self, removal: PathRemoval) -> str:
        return f"{'moved' if removal.now else 'deleted'} {self.describe(removal.revision)}"

    def _name(self, commit: str, path: str) -> str:
        return f"{commit}:{self._log.git.prefix if self._log else ''}{path}"

    def _read_object(self, name: str) -> bytes | None:
        return self._snapshot.git.blob(name) if self._snapshot.git else None


def _of_interest(deltas: list[Delta]) -> list[Delta]:
    return [d for d in deltas if d.old and (d.old != d.new or d.old.endswith(NOTES))] + copies(deltas)
