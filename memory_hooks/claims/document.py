"""One memory file, decoded. Everything derived from it is worked out on first use."""

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeVar, cast

from memory_hooks.core.encoding import LFS_POINTER, Text, decode, salvage
from memory_hooks.core.errors import Unreadable
from memory_hooks.core.finding import Finding

if TYPE_CHECKING:
    from memory_hooks.claims.markdown import Markdown

T = TypeVar("T")
_POINTER = "it is a Git LFS pointer, whose content this clone has not fetched"


class Document:
    def __init__(self, path: str, data: bytes | Unreadable) -> None:
        self.path = path
        self.short_path = path  # the part that says what kind of note it is
        self.roots: tuple[str, ...] = ()  # how it may start a path that is absolute, and into the root
        self.folder, _, self.name = path.rpartition("/")
        self.size = len(data) if isinstance(data, bytes) else 0
        self.problem = ""  # why it cannot be read
        self.salvage = ""  # a second reading of a file that is not plain UTF-8, to search for secrets
        self.stored = Text("")
        self._derived: dict[Callable[..., Any], Any] = {}
        try:
            if isinstance(data, Unreadable):
                raise data
            if data.startswith(LFS_POINTER.encode()):
                raise Unreadable(_POINTER)
            self.stored = decode(data)
        except Unreadable as error:
            self.problem = str(error)
        if isinstance(data, bytes) and (self.problem or self.stored.codec != "utf-8" or b"\0" in data):
            self.salvage = salvage(data)
        self.text = self.stored.plain

    @property
    def is_searchable(self) -> bool:
        """Whether its bytes are at hand. A binary file can be searched for secrets, though not read."""
        return not self.problem or (self.size > 0 and self.problem != _POINTER)

    @property
    def is_markdown(self) -> bool:
        return not self.name.endswith((".jsonl", ".json", ".yaml", ".yml", ".toml"))

    @cached_property
    def markdown(self) -> "Markdown":
        from memory_hooks.claims.markdown import Markdown

        return Markdown(self.text if self.is_markdown else "")

    def derive(self, work: Callable[["Document"], T]) -> T:
        """Returns `work(self)`, which is worked out only once."""
        if work not in self._derived:
            self._derived[work] = work(self)
        return cast("T", self._derived[work])

    @cached_property
    def lines(self) -> list[str]:
        return self.text.removesuffix("\n").split("\n") if self.text else []

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each line."""
        return [0, *accumulate(len(line) + 1 for line in self.lines)]

    def position(self, offset: int) -> tuple[int, int]:
        """Returns the line and the column of an offset, both counted from 1."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

    def line_at(self, offset: int) -> str:
        return self.lines[self.position(offset)[0] - 1]

    def finding(self, code: str, start: int, end: int, message: str, **more: Any) -> Finding:
        """A finding about the text from `start` to `end`."""
        line, column = self.position(start)
        more.setdefault("target", self.text[start:end])
        return Finding(
            code, self.path, message, line, column, marked=(column - 1, column - 1 + end - start), **more
        )

    def finding_on(self, code: str, line: int, message: str, **more: Any) -> Finding:
        """A finding about a whole line."""
        return Finding(code, self.path, message, line, 1, **more)
