"""The command line's entry point, which takes the arguments and returns the exit code."""

import atexit
import contextlib
import gc
import os
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memory_hooks.repo.git import Git


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    if argv is None:  # the process is ours: a run makes many objects, and next to no garbage
        gc.disable()
        atexit.register(gc.freeze)
    # An agent's hook runs at every step, mostly has nothing to do, and may never fail.
    if arguments[:1] == ["agent-hook"] and {"-h", "--help"}.isdisjoint(arguments):
        from memory_hooks.agent_hook import answer

        answer(arguments[1:])
        if argv is None:  # a check that was given up may still be running, and would crash an orderly exit
            os._exit(0)
        return 0
    is_a_commit = argv is None and {"--staged", "--pre-commit"} & set(arguments)
    started = _head_start() if is_a_commit else lambda: None
    from memory_hooks.cli.commands import run

    return run(arguments, started())


def _head_start() -> Callable[[], "Git | None"]:
    """Has git list and compare the index of the current folder, while the rest of the program loads."""
    import threading

    from memory_hooks.repo.git import Git
    from memory_hooks.repo.stored import Index

    found: list[Git] = []

    def start() -> None:
        with contextlib.suppress(Exception):  # the run itself will meet it again, and explain it
            found.append(Index(Git(os.path.realpath(os.curdir))).git)

    def result() -> Git | None:
        thread.join()
        return next(iter(found), None)

    thread = threading.Thread(target=start)
    thread.start()
    return result
