"""Dates as memory writes them, in text, file names and front matter."""

import re
from datetime import date

from memory_hooks.claims.document import Document
from memory_hooks.claims.markdown import front_matter_end
from memory_hooks.core.patterns import regex

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = rf"(?<![a-z])({'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
_NUMERIC = regex(r"(?<![\d.])(20\d\d)(?:[-_./年](\d\d?)(?:[-_./月](\d\d?))?|(\d\d)(\d\d))(?!\d)")
_SPELLED = regex(
    rf"(?:(?<!\d)(\d\d?) )?{_MONTH}(?: (\d\d?)(?:st|nd|rd|th)?(?:-\d\d?)?)?,? (20\d\d)", re.IGNORECASE
)
_YEAR = regex(r"20\d\d")
_FIELD = regex(r"^[ \t]*([\w-]{1,40}):[ \t]+(\S[^\n]*)", re.MULTILINE)


def date_in(text: str) -> date | None:
    """The first real date. A month alone counts as its first day."""
    if not _YEAR.search(text):
        return None
    found = [
        (m[1], m[2] or m[4], m[3] or m[5])
        for m in _NUMERIC.finditer(text)
        if m[3] or m[5] or len(m[2]) == 2 or "年" in m[0]
    ]
    if not found:
        found = [(m[4], str(_MONTHS.index(m[2].lower()) + 1), m[1] or m[3]) for m in _SPELLED.finditer(text)]
    for year, month, day in found:
        try:
            return date(int(year), int(month), int(day or 1))
        except ValueError:
            continue
    return None


def date_of_path(path: str) -> date | None:
    """The date in a file's name, else in its folders."""
    return date_in(path.rpartition("/")[2]) or date_in(path)


def front_matter(document: Document) -> dict[str, str]:
    """Returns its one-line fields at any depth, read loosely, since agents often write invalid YAML."""
    block = document.text[: front_matter_end(document.text)]
    return {key: value.strip().strip("\"'") for key, value in reversed(_FIELD.findall(block))}
