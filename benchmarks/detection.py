"""How many made-up secrets each scanner flags: `python -m benchmarks.detection [--seed N] [--misses]`.

Peers are scored when they are installed (`pip install ".[bench]"`). None of them contacts a provider.
"""

import argparse
import contextlib
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.made_up import samples
from memory_hooks.secrets.scan import find_secrets


def scanners(stack: contextlib.ExitStack) -> Iterator[tuple[str, Callable[[str], bool]]]:
    yield "memory-hooks", lambda text: bool(find_secrets(text))
    with contextlib.suppress(ImportError):
        from kingfisher_sdk import Scanner

        scanner = Scanner()
        yield "kingfisher", lambda text: any(finding.visible for finding in scanner.scan(text))
    with contextlib.suppress(ImportError):
        from detect_secrets.core.scan import scan_file
        from detect_secrets.settings import default_settings

        settings = stack.enter_context(default_settings())
        settings.disable_filters("detect_secrets.filters.common.is_ignored_due_to_verification_policies")
        note = Path(stack.enter_context(tempfile.TemporaryDirectory()), "MEMORY.md")

        def flags(text: str) -> bool:
            note.write_text(text, encoding="utf-8")
            return any(True for _ in scan_file(str(note)))

        yield "detect-secrets", flags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--misses", action="store_true", help="print what memory-hooks gets wrong")
    options = parser.parse_args()
    cases = list(samples(options.seed, options.rounds))
    totals = Counter(case.group for case in cases)
    print("| Flagged |", *(f"{count:,} {group} |" for group, count in totals.items()))
    print("|---|" + "--:|" * len(totals))
    with contextlib.ExitStack() as stack:
        for name, flags in scanners(stack):
            flagged = Counter(case.group for case in cases if flags(case.text + "\n"))
            print(f"| {name} |", *(f"{flagged[group] / count:.1%} |" for group, count in totals.items()))
    for case in cases if options.misses else ():
        if bool(find_secrets(case.text + "\n")) != bool(case.secret):
            print(case.group, repr(case.text))


if __name__ == "__main__":
    main()
