"""The verify-citations family: a verdict on every reference."""

from collections.abc import Callable, Iterator, Sequence

from memory_hooks.checks import Check
from memory_hooks.checks.citations import anchored, cites, commands, inside, links, memories, paths
from memory_hooks.checks.citations.mention import Mention
from memory_hooks.checks.claim import Claim
from memory_hooks.claims.document import Document
from memory_hooks.claims.references import references
from memory_hooks.core.finding import Verdict
from memory_hooks.facts import Facts

_JUDGES: dict[str, Callable[[Claim], Verdict | None]] = {
    "cite": cites.judge,
    "link": links.judge,
    "import": links.judge_import,
    "mem": memories.judge_mem,
    "memlink": memories.judge_link,
    "wikilink": memories.judge_wikilink,
    "path": paths.judge,
    "anchored": anchored.judge,
    "symbol": inside.judge_symbol,
    "command": commands.judge,
}


def _claims(note: Document, facts: Facts) -> Iterator[Claim]:
    for reference in note.derive(references):
        if facts.is_in_focus(note, reference.start, reference.text, reference.path, reference.parent):
            yield Claim(facts, note, reference)


def _prepare(notes: Sequence[Document], facts: Facts) -> None:
    """Where git is asked about each missing path by name, one question serves all of them."""
    claims = (claim for note in notes for claim in _claims(note, facts) if claim.reference.kind == "path")
    for mention in () if facts.history.knows_every_name else map(Mention, claims):
        facts.history.expect(mention.places_to_look_up)


def _judge(note: Document, facts: Facts) -> Iterator[Verdict]:
    return filter(None, (_JUDGES[claim.reference.kind](claim) for claim in _claims(note, facts)))


CHECK = Check(note=_judge, prepare=_prepare)
