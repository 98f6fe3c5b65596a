"""LIST-GAP."""

import json

import pytest

from tests.support.drift import NOTE, after, grades, replaced, told

NAMES = ["alpha", "beta", "delta", "omega"]
GAP = ["low LIST-GAP"]


def each(line, names=NAMES):
    return "".join(line.replace("¤", name) for name in names)


def files(path, names=NAMES):
    return {path.replace("¤", name): name + "\n" for name in names}


MODULES, LISTED = files("src/¤.py"), each("- `src/¤.py` works\n")
ONE_MORE = {"src/gamma.py": "g = 1\n"}


def test_the_finding_stands_where_the_entry_belongs_and_names_the_lists_commit(repo):
    (finding,) = after(repo, LISTED, MODULES, ONE_MORE | {"src/zeta.py": "z = 1\n"})
    assert told(finding) == (
        "CLAUDE.md:3:4 low LIST-GAP",
        "this list of `src/` lacks `gamma.py`, `zeta.py` (written before this change)",
        "add what is missing, or say that the list is a selection",
    )


LISTS = [
    ("| Package | Job |\n|---|---|\n" + each("| `packages/¤` | a |\n"), "packages/¤/a.ts"),
    ("```\nsrc/\n" + each("├── ¤.rs\n") + "```", "src/¤.rs"),
    ("```\napps/\n" + each("  ¤/   # a\n") + "```", "apps/¤/a.go"),
    ("Crates:\n\n" + each("- **¤**: a\n"), "crates/¤/Cargo.toml"),
    ("`src/io/` has " + each("`¤.py`, ") + "and no more.", "src/io/¤.py"),
    ("Modules:\n\n" + each("- `¤`: a\n"), "lib/std/¤.java"),
    (each("- `skills/¤/SKILL.md`\n"), "skills/¤/SKILL.md"),
]


@pytest.mark.parametrize(("note", "path"), LISTS)
def test_a_list_of_any_shape(repo, note, path):
    found = after(repo, note, files(path), files(path, ["gamma"]))
    assert (grades(found), "lacks `gamma" in found[0]["message"]) == (GAP, True)


@pytest.mark.parametrize(
    ("path", "text"), [("Cargo.toml", "[workspace]\nmembers = ¤\n"), ("package.json", '{"workspaces": ¤}')]
)
def test_a_manifests_array(repo, path, text):
    (finding,) = replaced(repo, each("- `¤`\n"), path, text, json.dumps(NAMES), json.dumps([*NAMES, "gamma"]))
    assert f"in `{path}` lacks `gamma`" in finding["message"]


@pytest.mark.parametrize(
    "path", ["src/__init__.py", "src/test_alpha.py", "src/.hidden.py", "src/notes.txt", "src/deep/a.py"]
)
def test_what_nobody_would_list(repo, path):
    assert after(repo, LISTED, MODULES, {path: "a = 1\n"}) == []


def test_a_list_that_never_was_whole(repo):
    assert after(repo, LISTED, MODULES | {"src/zeta.py": "z = 1\n"}, ONE_MORE) == []


def test_a_list_that_has_grown_with_its_folder(repo):
    repo.commit(MODULES | {NOTE: LISTED}, ONE_MORE | {NOTE: LISTED + "- `src/gamma.py`\n"})
    assert repo.found() == []
    assert repo.stage({"src/zeta.py": "z = 1\n"}).found("--staged") == ["LIST-GAP CLAUDE.md:5"]


NO_GAPS = [
    LISTED + "\nThe rest is in `gamma.py`.",
    "For example:\n\n" + LISTED,
    "## 2026-01-05\n\n" + LISTED,
    each("The work passes through `src/¤.py` at some point. "),
]


@pytest.mark.parametrize("note", NO_GAPS)
def test_no_gap_in_what_does_not_claim_to_be_whole(repo, note):
    assert after(repo, note, MODULES, ONE_MORE) == []


def test_a_list_of_the_root_is_a_selection(repo):
    assert after(repo, each("- `¤/`\n"), files("¤/a.py"), {"gamma/a.py": "g\n"}) == []


def test_three_names_in_a_sentence_are_no_list(repo):
    note = "The shims are " + each("`src/¤.py`, ", NAMES[:3]) + "and they are thin."
    assert after(repo, note, files("src/¤.py", NAMES[:3]), ONE_MORE) == []


@pytest.mark.parametrize("title", ["Modules", "Key modules"])
def test_a_long_list_that_always_left_something_out(repo, title):
    names = [f"part{letter}" for letter in "abcdefghij"]
    note = f"## {title}\n\n" + each("- `src/¤.py`\n", names[1:])
    assert repo.commit(files("src/¤.py", names) | {NOTE: note}).found() == []


def test_a_short_selection_that_was_whole_by_chance_is_only_advice(repo):
    assert grades(after(repo, "## Key files\n\n" + LISTED, MODULES, ONE_MORE)) == ["info LIST-GAP"]


def test_a_list_is_picked_though_its_folders_longest_names_are_tests(repo):
    assert grades(after(repo, LISTED, MODULES | files("src/test_¤.py"), ONE_MORE)) == GAP


@pytest.mark.parametrize(("added", "level"), [("src/jobs/a.py", "low"), ("src/icons/a.svg", "info")])
def test_a_map_of_the_code_may_leave_out_a_folder_of_data(repo, added, level):
    folders = ("api", "cli", "core", "web", "mail")
    note = "".join(f"- `src/{name}/`: the {name}\n" for name in folders)
    repo.commit({f"src/{name}/a.py": f"{name} = 1\n" for name in folders} | {"CLAUDE.md": note})
    assert [f["severity"] for f in repo.commit({added: "b = 2\n"}).findings()] == [level]
