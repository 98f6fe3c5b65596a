"""Handles paths as text: relative to the root, with `/`, in composed Unicode. The root itself is "".

Personal memory outside the root has a path that starts with `~` or `/`.
"""

import posixpath
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator

NOTES = (".md", ".mdc", ".markdown", ".mdx")
NO_MANIFEST = (".md", ".py", ".ts", ".tsx", ".js", ".go", ".rs", ".java", ".cs", ".kt", ".png", ".svg")


def composed(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def unquoted(text: str) -> str:
    """Decode a path that was written as a URL."""
    if "%" not in text:
        return composed(text)
    from urllib.parse import unquote

    return composed(unquote(text))


def basename(path: str) -> str:
    return path.rpartition("/")[2]


def dirname(path: str) -> str:
    return path.rpartition("/")[0]


def ancestors(path: str) -> Iterator[str]:
    """Yield the folders above a path, nearest first, ending with the root."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def tails(path: str) -> Iterator[str]:
    """Yield each ending of a path: `a/b/c`, `b/c` and `c`."""
    while path:
        yield path
        path = path.partition("/")[2]


def has_tail(path: str, tail: str) -> bool:
    return path == tail or path.endswith("/" + tail)


def under(path: str, folder: str) -> bool:
    return not folder or path == folder or path.startswith(folder + "/")


def files_under(ordered: list[str], top: str) -> list[str]:
    """Returns those of the sorted paths that are `under` a folder or file. In ASCII, `0` follows `/`."""
    if not top:
        return ordered
    itself = ordered[bisect_left(ordered, top) : bisect_right(ordered, top)]
    return itself + ordered[bisect_left(ordered, top + "/") : bisect_left(ordered, top + "0")]


def in_subfolders(name: str, paths: Collection[str]) -> list[str]:
    """Returns the paths with this name below the root. One search shows that there mostly are none."""
    return [path for path in paths if path.endswith("/" + name)] if "/" + name in "".join(paths) else []


def join(folder: str, path: str) -> str | None:
    """Return the normal form of a relative path, or None if it leaves the root."""
    joined = f"{folder}/{path}" if folder else path or "."
    if "./" not in joined and "//" not in joined and joined[0] != "/" and joined[-1] not in "./":
        return joined
    joined = posixpath.normpath(joined)
    if joined == ".." or joined.startswith("../") or (joined[0] == "/" and folder[:1] != "/"):
        return None
    return "" if joined == "." else joined


def relative(path: str, folder: str) -> str:
    """Return the way from a folder to a path."""
    return posixpath.relpath("/" + path, "/" + folder)


def nearest_to(place: str, paths: list[str]) -> list[str]:
    """Return those of the paths that share the most folders with a place."""
    groups = ([path for path in paths if under(path, folder)] for folder in ancestors(place))
    return next(filter(None, groups), paths)
