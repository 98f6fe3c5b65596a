"""Paths that are gone, and the signs that a line may be right all the same."""

import pytest

from tests.support.drift import NOTE, after, audited, grades
from tests.support.harness import Moved, source


def test_a_short_path_under_words_that_look_like_a_folder_is_low(repo):
    note = "Its `Start/Stop` hook is in `hooks/codex.json`."
    before = {"plugins/a/hooks/codex.json": "{}\n", "plugins/a/hooks/b.json": "[]\n"}
    assert grades(after(repo, note, before, {"plugins/a/hooks/codex.json": None})) == ["low DEAD-PATH"]


def test_a_star_before_the_extension_is_part_of_the_path(repo):
    before, change = {"conf/Banned/a.txt": "a\n"}, {"conf/Banned/a.txt": None, "conf/Banned.txt": "b\n"}
    assert audited(repo, "See `conf/Banned*.txt`.", before, change) == []


def test_a_heading_that_is_a_folder_stands_under_the_folder_of_the_heading_above(repo):
    before = {"Rules/a.py": source("a"), "Build/b.py": source("b")}
    change = {"Build/Rules/a.py": Moved("Rules/a.py")}
    assert audited(repo, "## Build/\n\n### Rules/", before, change) == []


def test_a_skill_that_names_what_went_before_it_came_is_about_any_repository(repo):
    repo.commit({"docs/adr/one.md": "a\n"}, {"docs/adr/one.md": None})
    assert repo.commit({".claude/commands/a.md": "Read `docs/adr/one.md`.\n"}).findings() == []


def test_a_bare_name_in_a_heading_still_leads_to_a_file_that_moved_further_in(repo):
    before, change = {"tools/check.sh": source("a")}, {"tools/gates/check.sh": Moved("tools/check.sh")}
    assert audited(repo, "# tools/\n\n## check.sh", before, change) == ["info DEAD-PATH"]


def test_the_place_for_new_files_may_be_empty(repo):
    before = {"rust/patched/one/lib.rs": source("a"), "rust/b.rs": source("b")}
    note, change = "Patches go under `rust/patched/<crate>/`.", {"rust/patched/one/lib.rs": None}
    assert grades(after(repo, note, before, change)) == ["low DEAD-PATH"]


@pytest.mark.parametrize(
    ("command", "found"),
    [("pytest tests/test_one.py", []), ("uv run python src/seed.py", ["low MISSING-PATH"])],
)
def test_a_commands_script_has_to_exist_and_its_other_arguments_need_not(repo, command, found):
    repo.commit({"tests/a.py": "", "src/a.py": "", NOTE: f"```sh\n{command}\n```\n"})
    assert grades(repo.findings()) == found


def test_a_project_that_is_named_after_its_folder_outlives_a_move(repo):
    before, change = {"Yard.Engine/a.cs": source("a")}, {"src/Yard.Engine/a.cs": Moved("Yard.Engine/a.cs")}
    assert audited(repo, "`Yard.Engine` runs the tests.", before, change) == ["info DEAD-PATH"]


def test_a_file_that_one_line_says_to_write_may_be_read_by_the_next(repo):
    note = "Merge them into `out/review.md`.\n\nRead `out/review.md`."
    found = after(repo, note, {"out/review.md": "a\n", "out/b.py": ""}, {"out/review.md": None})
    assert grades(found) == ["low DEAD-PATH"] * 2


def test_a_path_that_starts_with_a_slash_is_followed_and_keeps_it(repo):
    before, change = {"docs/setup.md": source("a")}, {"guide/setup.md": Moved("docs/setup.md")}
    assert grades(after(repo, "Read `/docs/setup.md`.", before, change)) == ["medium DEAD-PATH"]
    repo.run("--fix")
    assert repo.read(NOTE) == "Read `/guide/setup.md`.\n"


def test_a_subagents_sample_answer_does_not_block(repo):
    note, before = "```\n## Findings\n- See `src/pay/tax.py`\n```", {"src/pay/tax.py": source("a")}
    found = after(repo, note, before, dict.fromkeys(before), ".claude/commands/look.md")
    assert grades(found) == ["low DEAD-PATH"]


def test_a_moved_file_of_settings_is_dead_though_a_script_still_names_it(repo):
    before = {"build.json": source("a"), "make.js": 'run("build.json")\n'}
    found = after(repo, "Run `tsc -p build.json`.", before, {"dist.json": Moved("build.json")})
    assert grades(found) == ["medium DEAD-PATH"]


def test_a_folder_is_renamed_on_a_line_that_has_its_new_name_as_a_word(repo):
    before, change = {"test/a.py": source("a")}, {"tests/a.py": Moved("test/a.py")}
    assert after(repo, "All tests live in `test/`.", before, change)[0]["fixable"]


def test_a_file_of_the_machine_is_not_one_that_the_repository_had(repo):
    before = {"etc/resolv.conf": "a\n"}
    assert audited(repo, "It writes `/etc/resolv.conf`.", before, dict.fromkeys(before)) == []


@pytest.mark.parametrize(
    ("path", "words", "severity"),
    [
        ("out/summary.md", "Écris le résultat dans", "low"),
        ("out/summary.json", "Schreibe das Ergebnis in die Datei", "low"),
        ("out/summary.py", "Lance le script qui est dans", "medium"),
        ("out/summary.md", "Read", "medium"),
    ],
)
def test_a_command_that_cannot_be_read_may_write_the_data_file_that_it_names(repo, path, words, severity):
    before = {path: source("a"), "out/README.md": "Scratch.\n"}
    found = after(repo, f"{words} `{path}`.", before, {path: None}, name=".claude/commands/sum.md")
    assert grades(found) == [f"{severity} DEAD-PATH"]
