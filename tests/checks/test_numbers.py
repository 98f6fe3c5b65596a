"""STALE-NUMBER."""

import pytest

from tests.support.harness import day


def with_newer_log(repo, old, new):
    return repo.commit({"MEMORY.md": old + "\n"}, {f"memory/{day(-1)}.md": new + "\n"})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The plugin has 4,600 downloads.", "Downloads reached 5.2k."),
        ("**Stars**: 120", "The repo has 150 stars."),
        ("We have 300 users.", "用户数：1.2万"),
        ("下载量 4600", "下载量达到 5200"),
        ("下载量 3200。", "下载量涨到 3500。"),
        ("Grafana: http://localhost:3000", "Grafana: http://localhost:3001"),
        ("All 202 tests pass.", "Suite: 218 passed"),
        ("Suite: 220 tests", "Suite: 176 tests"),
        ("Coverage is 81%.", "Coverage: 86.5%"),
        ("The API runs on port 8080.", "API port: 8081"),
        ("**Version**: v1.2.0", "Version: 1.3.0"),
    ],
)
def test_a_newer_value_makes_a_claim_stale(repo, old, new):
    (finding,) = with_newer_log(repo, old, new).findings()
    assert (finding["code"], finding["path"]) == ("STALE-NUMBER", "MEMORY.md")
    assert finding["related"][0]["path"] == f"memory/{day(-1)}.md"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("4.6k downloads", "4,630 downloads"),
        ("4,600+ downloads", "4,650 downloads"),
        ("Goal: 10,000 downloads", "4,600 downloads"),
        ("Keep coverage at least 80%.", "Coverage: 86%"),
        ("The API runs on port 8080.", "The database runs on port 5432."),
        ("`alpha` has 120 stars.", "`beta` has 40 stars."),
        ("Suite: 218 tests", "Added 12 tests."),
        ("Suite: 218 tests", "There are 190 test files."),
        ("Suite: 218 tests", "200 tests failed."),
        ("Stars: 120 -> 150", "150 stars"),
        ("## 2026-01-05\n\n120 stars", "150 stars"),
        ("It had 120 stars at launch.", "150 stars"),
    ],
)
def test_look_alikes(repo, old, new):
    assert with_newer_log(repo, old, new).found() == []


def test_an_older_record_does_not_contradict_a_claim(repo):
    assert repo.commit({"memory/2025-01-05.md": "90 stars\n"}, {"MEMORY.md": "120 stars\n"}).found() == []


def test_with_no_order_the_conflict_is_told_once_with_the_larger_first(folder):
    (finding,) = folder.write({"MEMORY.md": "120 stars\n", "AGENTS.md": "150 stars\n"}).findings()
    assert "both `150` and `120`" in finding["message"]


@pytest.mark.parametrize(
    "note",
    [
        "- Dev mode: `http://localhost:5173`\n- CI mode: `http://localhost:4173`\n",
        "- **Action**: 6 (기본) + 6 (종료) = 12 tests\n- **Sequence**: 9 (기본) + 5 (종료) = 14 tests\n",
    ],
)
def test_two_labelled_entries_side_by_side_do_not_block(repo, note):
    assert repo.commit({"AGENTS.md": note}).run().code == 0


def test_the_users_own_metric(repo):
    with_newer_log(repo, "MAU: 900", "月活 1500")
    assert repo.found() == []
    repo.write({".memory-hooks.yaml": 'metrics: {mau: ["MAU", "月活"]}\n'})
    assert repo.found() == ["STALE-NUMBER MEMORY.md:1"]


def test_a_commit_that_leaves_the_old_number_standing_is_stopped(repo):
    repo.commit({"MEMORY.md": "120 stars\n", "AGENTS.md": "120 stars\n"}).stage({"AGENTS.md": "150 stars\n"})
    assert repo.found("--staged") == ["STALE-NUMBER MEMORY.md:1"]


def test_each_entry_of_a_list_counts_its_own_tests(repo):
    first = "- **Search**: ranks by relevance. 23 tests.\n"
    repo.commit({"CLAUDE.md": first}, {"CLAUDE.md": first + "- Export: writes CSV. 35 tests.\n"})
    assert repo.found() == []
    assert repo.commit({"AGENTS.md": "- **Search**: now fuzzy. 30 tests.\n"}).found("stale-numbers") == [
        "STALE-NUMBER CLAUDE.md:1"
    ]


def test_a_metric_in_money_with_its_subject_in_the_written_order(repo):
    with_newer_log(repo, "Web Shop MRR is $850.", "Web Shop MRR is $920.")
    (finding,) = repo.write({".memory-hooks.yaml": "metrics: {revenue: [MRR]}\n"}).findings()
    assert "`850` for web shop revenue" in finding["message"]


@pytest.mark.parametrize(("first", "second"), [("AGENTS.md", "MEMORY.md"), ("MEMORY.md", "AGENTS.md")])
@pytest.mark.parametrize(("old", "new"), [(120, 150), (150, 120)])
def test_of_two_claims_the_one_written_first_is_stale(repo, first, second, old, new):
    repo.commit({first: f"{old} stars\n"}, {second: f"{new} stars\n"}, {first: f"{old} stars\n\nMore.\n"})
    assert repo.found() == [f"STALE-NUMBER {first}:1"]


@pytest.mark.parametrize(("older", "newer", "found"), [(120, 150, ["STALE-NUMBER"]), (150, 120, [])])
def test_logs_count_in_the_order_of_their_dates_and_not_of_their_commits(repo, older, newer, found):
    repo.commit({"MEMORY.md": "120 stars\n"}, {f"memory/{day(-1)}.md": f"{newer} stars\n"})
    assert repo.commit({f"memory/{day(-2)}.md": f"{older} stars\n"}).codes() == found


@pytest.mark.parametrize(
    ("claim", "log"),
    [
        ("- Users: 640", "Now at 90 GitHub stars and 5,100 downloads, with 870 users."),
        ("- Users: 640", "Stars: 90, users: 870"),
        ("- Lantern has 640 users", "Lantern reached 5.1k downloads from 870 users."),
        ("- **Gateway version:** 2026.3.11", "- Upgraded the gateway to 2026.5.2."),
        ("- Gateway version: 1.4", "- Bumped gateway from 1.4 to 1.6 after lunch"),
        ("- **Gateway:** v2.1.0", "The gateway is now on v2.3.0."),
        ("- Home Assistant 2026.3.1", "Home Assistant updated to 2026.4.0"),
    ],
)
def test_a_later_log_replaces_a_number(repo, claim, log):
    repo.commit({"MEMORY.md": claim + "\n"}).stage({f"memory/{day(1)}.md": log + "\n"})
    assert repo.found("--staged") == repo.found() == ["STALE-NUMBER MEMORY.md:1"]


@pytest.mark.parametrize(
    "log",
    ["Upgraded the router to 2.3.0.", "We should get the gateway upgraded to 2.3.0.", "Gateway now at 2.1.0"],
)
def test_a_log_that_replaces_no_version(repo, log):
    assert repo.commit({"MEMORY.md": "- Gateway: 2.1.0\n"}, {f"memory/{day(1)}.md": log + "\n"}).found() == []


def test_a_port_and_the_one_that_it_is_mapped_to_do_not_conflict(repo):
    note = "- **Host**: `http://localhost:9100` (container port 80)\n- **Inside**: `http://localhost:80`\n"
    assert repo.commit({"CLAUDE.md": note}).found() == []


@pytest.mark.parametrize(
    ("kept", "logged", "levels"),
    [
        ("- **Subscribers:** 1,840", "Check-in: now 2,310 subscribers and 15 sponsors.", ["low"]),
        ("The shop has 58 products and 310 customers.", "We are at 58 products, 475 customers.", ["low"]),
        ("- Subscribers: 1,840", "Wrote to 12 subscribers.", []),
        ("- Subscribers: 1,840", "We gained 1,000 subscribers.", []),
        ("## A\n\n- Subscribers: 1,840\n\n## B\n\n- Subscribers: 900", "Now 2,310 subscribers.", []),
    ],
)
def test_any_count_that_memory_keeps_meets_the_latest_log(repo, kept, logged, levels):
    repo.commit({"MEMORY.md": kept + "\n"}).stage({f"memory/{day(1)}.md": logged + "\n"})
    assert [found["severity"] for found in repo.findings("stale-numbers", "--staged")] == levels
    assert [found["severity"] for found in repo.commit({}).findings("stale-numbers")] == levels
