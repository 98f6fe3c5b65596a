"""Keeping exactly one comment on a pull request."""

import contextlib
import time
from collections.abc import Callable
from typing import Any

from memory_hooks.github.api import Api, Refused, TryAgain
from memory_hooks.report.markdown import COMMENT_BYTES, MARKER, heading

_ATTEMPTS, _MOST_WAIT_S, _MOST_PAGES, _PAGE = 5, 90, 100, 100
_DEFAULT_AUTHOR = "github-actions[bot]"


class Comment:
    def __init__(self, api: Api, repository: str, number: int, workspace: str) -> None:
        self._api, self._issues, self._number = api, f"/repos/{repository}/issues", number
        self._workspace = workspace
        self._author = ""

    def keep(self, body: Callable[[int], str], create: bool) -> str:
        """Updates the comment, or creates it if `create`. `body` is given a size in bytes.

        Returns why that could not be done, or nothing. Every attempt looks for the comment afresh,
        because a request that seemed to fail may have created it.
        """
        size, waited, cause = COMMENT_BYTES, 0.0, ""
        for attempt in range(_ATTEMPTS):
            known = None
            try:
                known = self._find()
                self._write(known, body(size), create)
                return ""
            except TryAgain as error:
                cause, wait = str(error), max(error.wait, 0.5 * 2**attempt)
                if waited + wait > _MOST_WAIT_S or attempt == _ATTEMPTS - 1:
                    break
                time.sleep(wait)
                waited += wait
            except Refused as error:
                cause = str(error)
                if error.status == 422 and size == COMMENT_BYTES:
                    size //= 8
                elif error.status == 403:
                    return (
                        "the token may not write to it (HTTP 403), "
                        "as on a fork; else grant `pull-requests: write`"
                    )
                elif not (known and error.status in (404, 410)):  # those two: it was deleted meanwhile
                    break
        return f"GitHub answered with {cause}"

    def _write(self, known: dict[str, Any] | None, body: str, create: bool) -> None:
        if known and known["body"] != body:
            self._api.call("PATCH", f"{self._issues}/comments/{int(known['id'])}", {"body": body})
        elif create and not known:
            self._api.call("POST", f"{self._issues}/{self._number}/comments", {"body": body})

    def _find(self) -> dict[str, Any] | None:
        for page in range(1, _MOST_PAGES + 1):
            comments, more = self._api.call(
                "GET", f"{self._issues}/{self._number}/comments?per_page={_PAGE}&page={page}"
            )
            if not isinstance(comments, list):
                raise TryAgain("something other than a list of comments")
            for comment in comments:
                if (
                    self._is_for_us(comment.get("body") or "")
                    and (comment.get("user") or {}).get("login") == self._login()
                ):
                    return dict(comment)
            if not more and len(comments) < _PAGE:
                break
        return None

    def _is_for_us(self, body: str) -> bool:
        first, second = [*body.splitlines()[:2], "", ""][:2]
        if second.startswith("<!-- workspace:"):
            return f"{first}\n{second}" == heading(self._workspace)
        return first == MARKER and not self._workspace

    def _login(self) -> str:
        """A personal token can ask REST who it is. An App's, like the default one, must ask GraphQL."""
        if not self._author:
            with contextlib.suppress(Refused, KeyError, TypeError):
                self._author = self._api.call("GET", "/user")[0]["login"]
        if not self._author:
            with contextlib.suppress(Refused, KeyError, TypeError):
                viewer = self._api.call("POST", "/graphql", {"query": "{ viewer { login } }"})[0]["data"][
                    "viewer"
                ]
                self._author = viewer["login"].removesuffix("[bot]") + "[bot]"
        self._author = self._author or _DEFAULT_AUTHOR
        return self._author
