"""STALE-COUNT."""

import pytest

from tests.support.drift import NOTE, after, grades, told
from tests.support.harness import Moved, lines

STALE = ["low STALE-COUNT"]


def files(path, count):
    return {path.replace("¤", f"n{number}"): f"{number}\n" for number in range(count)}


def grown(repo, note, path="roles/¤.md"):
    return after(repo, note, files(path, 4), files(path, 6))


def test_the_finding_has_its_place_its_commit_and_the_new_number(repo):
    (finding,) = grown(repo, "We have four roles.")
    assert told(finding) == (
        "CLAUDE.md:1:9 low STALE-COUNT",
        "`four roles` no longer holds: `roles/` has 6 files (written before this change)",
        "update the number, or drop it",
    )


COUNTS = [
    ("There are 4 services.", "services/¤/a.go"),
    ("We ship **4** React components.", "src/components/¤.tsx"),
    ("`migrations/*.sql` (4)", "migrations/¤.sql"),
    ("4 migrations live in `db/migrate/`.", "db/migrate/¤.rb"),
    ("`locales/` has 4 languages.", "locales/¤.json"),
    ("```\nroles/    # 4 roles\nsrc/\n```", "roles/¤.md"),
    ("| Where | Count |\n|---|---|\n| `roles/` | 4 |", "roles/¤.md"),
    ("### `roles/`\n\n4 files, one for each role.", "roles/¤.md"),
    ("In `roles/` we keep:\n\n- 4 files", "roles/¤.md"),
    ("`roles/` 下有 4 个文件。", "roles/¤.md"),
    ("`roles/` contient 4 fichiers.", "roles/¤.md"),
]


@pytest.mark.parametrize(("note", "path"), COUNTS)
def test_a_count_in_any_shape(repo, note, path):
    found = grown(repo, note, path)
    assert (grades(found), " has 6 " in found[0]["message"]) == (STALE, True)


NO_COUNTS = [
    "`roles/` holds at most 4 files.",
    "`roles/` holds at least 4 files.",
    "`roles/` holds 4+ files.",
    "`roles/` holds 3-4 files.",
    "Indent `roles/` by 4 spaces.",
    "We added 4 files to `roles/`.",
    "## 2026-01-05\n\n`roles/` holds 4 files.",
    "`helper` (4 roles)",
    "There are 4 reasons.",
    "`roles/` has mdoc(4) pages.",
    "## §4 Roles",
    "It is a Rails 4 monolith. Roles live in `roles/`.",
    "Our Rails 4 roles live in `roles/`.",
    "4 files updated in `roles/`.",
    "Lint all of `roles/`. Four checks then run.",
    "`roles/` holds 4 files or more.",
    "`roles/` には 4 個以上ある。",
]


@pytest.mark.parametrize("note", NO_COUNTS)
def test_a_bound_a_record_or_a_number_of_something_else(repo, note):
    assert grown(repo, note) == []


@pytest.mark.parametrize(
    ("note", "path"),
    [
        ("We ship with 4 clouds.", "assets/clouds/¤.svg"),
        ("It bundles four schemas.", "src/schema/¤.java"),
        ("There are four commands.", "tests/commands/¤.ts"),
        ("A spec has four files.", "src/files/¤.ts"),
    ],
)
def test_a_noun_that_names_a_folder_by_chance(repo, note, path):
    assert repo.commit(files(path, 4) | {NOTE: note}, files(path, 6)).found() == []


def test_the_word_before_files_names_their_folder(repo):
    before = files("db/migrations/¤.sql", 4) | {NOTE: "We have 4 migration files."}
    assert grades(repo.commit(before, files("db/migrations/¤.sql", 6)).findings()) == STALE


def test_a_bare_number_near_a_file_is_not_its_length(repo):
    assert after(repo, "`a.py` deletes in batches (100).", {"a.py": lines(100)}, {"a.py": lines(200)}) == []


def test_what_was_counted_is_what_came_to_the_number(repo):
    repo.commit(files("src/¤.py", 4) | files("src/¤.txt", 3) | {NOTE: "`src/` has 4 files.\n"})
    assert repo.commit(files("src/¤.txt", 5)).found() == []
    assert "has 5 .py files" in repo.commit(files("src/¤.py", 5)).findings()[0]["message"]


def test_a_floor_that_is_no_longer_reached(repo):
    change = dict.fromkeys(files("roles/¤.md", 3))
    (finding,) = after(repo, "`roles/` holds 4+ files.", files("roles/¤.md", 4), change)
    assert "`roles/` has 1 file " in finding["message"]


@pytest.mark.parametrize(
    ("written", "now", "grade"),
    [
        ("412", 450, []),
        ("412", 460, STALE),
        ("about 412", 490, []),
        ("about 412", 500, STALE),
        ("400", 449, []),
        ("400", 451, STALE),
    ],
)
def test_a_files_length_may_be_rough(repo, written, now, grade):
    note = f"`a.py` has {written} lines."
    assert grades(after(repo, note, {"a.py": lines(412)}, {"a.py": lines(now)})) == grade


def test_tests_are_counted_in_their_files(repo):
    def suite(count):
        return {"tests/test_a.py": "".join(f"def test_{number}(): pass\n" for number in range(count))}

    (finding,) = after(repo, "The suite has 12 tests.", suite(12), suite(20))
    assert "`tests/` has 20 tests" in finding["message"]


def test_the_members_of_a_workspace(repo):
    def workspace(names):
        return {"Cargo.toml": f"[workspace]\nmembers = {list(names)}\n"}

    (finding,) = after(repo, "It has four crates.", workspace("abcd"), workspace("abcde"))
    assert "`Cargo.toml` has 5 members" in finding["message"]


@pytest.mark.parametrize(
    ("note", "messages"),
    [
        ("`roles/` holds 9 files.", ["`9 files`, but `roles/` has 5 files"]),
        ("The team has 7 roles.", []),
        ("`roles/` holds 90 files.", []),
        ("A review takes 7 roles.", []),
        ("Seven roles remain in the baseline.", []),
        ("`roles/n0.md` has 90 lines.", ["`90 lines`, but `roles/n0.md` has 1 line"]),
        ("`roles/n0.md` から90行を分離", []),
        ("It has 90 covered lines for `roles/n0.md`.", []),
        ("9 files across the root, `roles/` and `src/`.", []),
        ("Services (9 files) + `roles/`", []),
        ("`roles/` has 7 owners.", []),
    ],
)
def test_a_count_that_never_was_right_needs_a_plain_subject(repo, note, messages):
    repo.commit(files("roles/¤.md", 5) | {NOTE: note})
    assert [finding["message"] for finding in repo.findings()] == messages


def test_files_are_not_folders_and_stores_are_not_their_tests(repo):
    before = files("web/¤/a.ts", 4) | files("stores/¤.test.ts", 4) | files("stores/¤.ts", 5)
    note = "# `web/`\n\nFour files are exempt.\n\n# State\n\nOnly we read four stores."
    change = files("web/¤/a.ts", 6) | files("stores/¤.test.ts", 6)
    assert [
        f["message"]
        for f in after(repo, note, before, change)
        if "folders" in f["message"] or "test" in f["message"]
    ] == []


def test_a_source_file_may_hold_several_of_what_is_counted(repo):
    assert repo.commit(files("src/tools/¤.js", 3) | {NOTE: "It has 5 tools.\n"}).found() == []


def test_a_comment_in_a_file_picks_no_count(repo):
    assert after(repo, "`a.py` has 900 lines.", {"a.py": lines(412)}, {"a.py": lines(413)}) == []


@pytest.mark.parametrize(("said", "level"), [(20, "low"), (9, "info")])
def test_an_old_count_is_low_only_if_it_was_right(repo, said, level):
    files = {f"src/jobs/job_{number}.py": f"x = {number}\n" for number in range(25)}
    repo.commit({"CLAUDE.md": f"`src/jobs/` has {said} files.\n"} | dict(list(files.items())[:20]), files)
    assert [found["severity"] for found in repo.findings()] == [level]


def test_a_count_that_is_nearly_right_is_info(repo):
    files = {f"src/jobs/job_{number}.py": f"x = {number}\n" for number in range(41)}
    repo.commit({"CLAUDE.md": "`src/jobs/` has 40 files.\n"} | dict(list(files.items())[:40]), files)
    assert [found["severity"] for found in repo.findings()] == ["info"]


def test_a_commit_sees_files_of_one_kind_become_another(repo):
    before = {f"docs/page{n}.rst": f"Page {n}\n" for n in range(8)}
    change = {f"docs/page{n}.txt": Moved(f"docs/page{n}.rst") for n in range(4)}
    assert grades(after(repo, "`docs/*.rst` (8 files)", before, change)) == ["low STALE-COUNT"]


def test_a_commit_sees_a_count_two_headings_below_its_folder(repo):
    before = {f"jobs/job{n}.rb": f"a = {n}\n" for n in range(12)}
    change = dict.fromkeys(list(before)[:5])
    assert grades(after(repo, "## jobs/\n\n### Size\n\nIt has 12 files.", before, change)) == [
        "low STALE-COUNT"
    ]


@pytest.mark.parametrize(("package", "found"), [("shop", ["low STALE-COUNT"]), ("blog", [])])
def test_a_noun_names_the_folder_in_the_package_of_its_heading(repo, package, found):
    before = {f"apps/{app}/views/v{n}.py": f"{app} = {n}\n" for app in ("shop", "blog") for n in range(8)}
    change = {f"apps/{package}/views/v{n}.py": None for n in range(4)}
    assert grades(after(repo, "## apps/shop/\n\nThere are 8 views.", before, change)) == found
