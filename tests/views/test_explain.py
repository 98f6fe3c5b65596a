"""`explain` says why a line was caught, or why it was not."""

import pytest

from tests.support.harness import Moved, source, token

NOTE = (
    "See `src/a.py` and `src/b.py`.\n\nBe brief.\n\nA module, such as `src/a.py`.\n\n"
    "## Changelog\n\n- `src/a.py`\n"
)


@pytest.fixture
def moved(repo):
    repo.commit({"CLAUDE.md": NOTE, "src/a.py": source("a"), "src/b.py": source("b")})
    return repo.commit({"src/z.py": Moved("src/a.py")})


def test_it_gives_each_claims_meaning_its_past_and_the_row_that_applied(moved):
    dead, sound = moved.run("explain", "CLAUDE.md:1", "--json").json
    assert (dead["means"], dead["then"].endswith("while it was true")) == ("src/a.py", True)
    assert "moved to `src/z.py`" in dead["now"]
    assert dead["verdict"].startswith("medium DEAD-PATH. It was true when it was written, and nothing")
    assert (sound["target"], sound["verdict"]) == ("src/b.py", "no finding: it holds")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (3, "No claim is seen on line 3"),
        (5, "an example or a plan, by its sentence"),
        (9, "headings: Changelog"),
    ],
)
def test_it_gives_the_reason_for_silence_or_a_low_level(moved, line, said):
    result = moved.run("explain", f"CLAUDE.md:{line}")
    assert (result.code, said in result.out) == (0, True)


@pytest.mark.parametrize(
    ("place", "said"),
    [("CLAUDE.md:99", "only 9 lines"), ("src/b.py", "not read as memory"), ("a.md", "not exist")],
)
def test_a_wrong_place_is_an_error(moved, place, said):
    result = moved.run("explain", place)
    assert (result.code, said in result.err) == (3, True)


def test_it_prints_no_secret(repo):
    result = repo.commit({"CLAUDE.md": f"See `keys/{token()}.txt`.\n"}).run("explain", "CLAUDE.md")
    assert ("REDACTED" in result.out, token()[4:12] in result.text) == (True, False)


def test_it_says_why_a_name_that_left_the_code_is_no_finding(repo):
    repo.commit({"CLAUDE.md": "Set `MAX_TRIES` first.\n", "a.py": "n = os.getenv('MAX_TRIES')\n"})
    repo.commit({"a.py": "class Settings(BaseSettings):\n    max_tries: int\n"})
    assert "it left `a.py`, but may live on" in repo.run("explain", "CLAUDE.md:1").out


def test_it_says_that_a_number_was_not_tied_to_the_code(repo):
    repo.commit({"CLAUDE.md": "We keep 30 of them.\n"})
    assert "number `30`\n  verdict: no finding" in repo.run("explain", "CLAUDE.md:1").out


def test_with_staged_it_gives_the_hooks_verdict(moved):
    dead, sound = moved.stage({"src/b.py": None}).run("explain", "CLAUDE.md:1", "--staged", "--json").json
    assert dead["verdict"].startswith("no finding: an audit has one, but this change")
    assert (sound["target"], sound["verdict"][:16]) == ("src/b.py", "medium DEAD-PATH")


def test_it_says_that_a_file_of_that_name_is_gone_though_the_line_may_not_mean_it(repo):
    repo.commit({"docs/plan.md": "A.\n"}, {"docs/plan.md": None}, {"CLAUDE.md": "Keep a plan.md at hand.\n"})
    assert "`docs/plan.md` is gone, but nothing shows" in repo.run("explain", "CLAUDE.md:1").out
