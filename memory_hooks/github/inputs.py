"""Reads the inputs that `action.yml` puts in the environment."""

import argparse
import os
import shlex

from memory_hooks.cli.options import parse
from memory_hooks.core.errors import CannotRun
from memory_hooks.core.rules import FAMILIES


def text(name: str) -> str:
    return os.environ.get("MEMORY_HOOKS_" + name.upper().replace("-", "_"), "").strip()


def switch(name: str) -> bool:
    value = text(name).lower() or "true"
    if value not in ("true", "false"):
        raise CannotRun(f"the input `{name}` must be true or false")
    return value == "true"


def workspace() -> str:
    """Return the way from the job's folder to the root of the memory, which may be empty."""
    top = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or os.curdir)
    path = os.path.relpath(os.path.realpath(text("workspace") or os.curdir), top).replace(os.sep, "/")
    return "" if path == "." else path


def options() -> argparse.Namespace:
    """Return the inputs as the options that the command line would give."""
    arguments = [f"--workspace={text('workspace') or '.'}"]
    arguments += [f"--fail-on={text('fail-on')}"] * bool(text("fail-on"))
    patterns = map(str.strip, text("exclude").replace(",", "\n").split("\n"))
    arguments += [f"--exclude={pattern}" for pattern in patterns if pattern]
    try:
        parsed = parse([*arguments, *shlex.split(text("args"))])
    except ValueError as error:
        raise CannotRun(f"the input `args` cannot be read: {error}") from None
    except SystemExit:
        raise CannotRun("the input `args` asks for help or the version, so nothing was checked") from None
    if parsed.command not in ("check", *FAMILIES) or parsed.action != "scan" or parsed.staged:
        raise CannotRun(
            "the Action only checks: `args` may not hold another command, --fix, --diff or --staged"
        )
    parsed.redact = switch("redact")
    return parsed
