"""Requests to GitHub's API. Redirects are not followed, so the token reaches one host only."""

import http.client
import json
import time
import urllib.error
import urllib.request
from email.message import Message
from typing import Any

from memory_hooks import __version__

_TIMEOUT_S = 15
_UNSTATED_WAIT_S = 60  # GitHub's advice for a rate limit that names no time


class Refused(Exception):
    """Asking again would not help."""

    def __init__(self, status: int) -> None:
        super().__init__(f"HTTP {status}")
        self.status = status


class TryAgain(Exception):
    """A rate limit, a server error or a lost connection. The request may have taken effect."""

    def __init__(self, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.wait = wait


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **named: Any) -> None:
        return None


class Api:
    def __init__(self, url: str, token: str) -> None:
        self.url, self._token = url.rstrip("/"), token
        self._opener = urllib.request.build_opener(_NoRedirect)

    def call(self, method: str, path: str, body: dict[str, str] | None = None) -> tuple[Any, bool]:
        """The answer, and whether it has a next page."""
        # On Enterprise Server, REST is under /api/v3 and GraphQL beside it.
        base = self.url.removesuffix("/v3") if path == "/graphql" else self.url
        headers = {
            "Authorization": f"Bearer {self._token}",
            "Accept": "application/vnd.github+json",
            "Content-Type": "application/json",
            "User-Agent": f"memory-hooks/{__version__}",
        }
        data = None if body is None else json.dumps(body).encode()
        try:
            request = urllib.request.Request(base + path, data, headers, method=method)
            with self._opener.open(request, timeout=_TIMEOUT_S) as answer:
                return json.load(answer), 'rel="next"' in answer.headers.get("Link", "")
        except urllib.error.HTTPError as error:
            with error:
                raise _failure(error.code, error.headers, _body(error)) from None
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise TryAgain(f"no usable answer ({type(error).__name__})") from None


def _body(error: urllib.error.HTTPError) -> bytes:
    try:
        return error.read(4000)
    except (OSError, http.client.HTTPException):
        return b""


def _failure(status: int, headers: Message, body: bytes) -> Exception:
    after, reset = headers.get("Retry-After", ""), headers.get("X-RateLimit-Reset", "")
    spent = headers.get("X-RateLimit-Remaining") == "0"
    if status >= 500:
        return TryAgain(f"HTTP {status}", int(after) if after.isdigit() else 0)
    if status == 429 or (status == 403 and (after or spent or b"rate limit" in body.lower())):
        until_reset = int(reset) - time.time() if spent and reset.isdigit() else _UNSTATED_WAIT_S
        return TryAgain("a rate limit", int(after) if after.isdigit() else until_reset)
    return Refused(status)
