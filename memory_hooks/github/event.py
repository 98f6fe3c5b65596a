"""Reads the event that started the job."""

import os
import re
from typing import NamedTuple

from memory_hooks.agents.settings import value_at
from memory_hooks.core.patterns import regex
from memory_hooks.settings.files import parse_json, read_text

_COMMIT = regex(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
_NUMBER = regex(r"[0-9]{1,12}")


class Event(NamedTuple):
    name: str = ""
    number: int = 0  # of the pull request
    base: str = ""
    head: str = ""

    @property
    def is_change(self) -> bool:
        return bool(self.number) or self.name == "merge_group"


def read_event() -> Event:
    name, path = os.environ.get("GITHUB_EVENT_NAME", ""), os.environ.get("GITHUB_EVENT_PATH")
    payload = parse_json(read_text(path, "the event file", 50 * 2**20), "the event file") if path else {}

    def field(key: str, shape: re.Pattern[str] = _COMMIT) -> str:
        return value if shape.fullmatch(value := str(value_at(payload, key))) else ""

    if name == "merge_group":
        return Event(name, 0, field("merge_group.base_sha"), field("merge_group.head_sha"))
    if not name.startswith("pull_request"):
        return Event(name)
    number = int(field("pull_request.number", _NUMBER) or field("number", _NUMBER) or 0)
    return Event(name, number, field("pull_request.base.sha"), field("pull_request.head.sha"))
