import os
import re
import shlex
import stat
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_hooks.claims.document import Document
from memory_hooks.core.encoding import Text
from memory_hooks.core.finding import Edit
from memory_hooks.engine.fix import Repair
from tests.support.harness import Link, Moved, Repo, execute, leaks, posix_only, source, token


def moved(repo, memory, **more):
    repo.commit({"src/a.py": source("a"), "src/b.py": source("b"), "MEMORY.md": memory, **more})
    return repo.commit({"lib/a.py": Moved("src/a.py")})


@pytest.mark.parametrize(
    "form",
    [
        "See `¤`.",
        "See ¤:3.",
        "[a](¤)",
        "[a](./¤#L2)",
        "[cite:file](¤:2-3)",
        "[cite:function](¤::a_1)",
        "见¤里",
    ],
)
def test_a_rename_is_followed(repo, form):
    result = moved(repo, form.replace("¤", "src/a.py")).run("--fix")
    assert (result.code, repo.read("MEMORY.md")) == (0, form.replace("¤", "lib/a.py"))
    assert "1 fixed" in result.out


def test_both_ends_of_a_link_moved(repo):
    repo.commit({"memory/a.md": source("a") + "[b](b.md#top)\n", "memory/b.md": source("b")})
    repo.commit({"memory/x/a.md": Moved("memory/a.md")}, {"memory/y/new b.md": Moved("memory/b.md")})
    assert repo.run("--fix").code == 0
    assert repo.read("memory/x/a.md").endswith("[b](../y/new%20b.md#top)\n")


def test_moved_code_is_renumbered_once(repo):
    repo.commit({"a.py": source("rate"), "MEMORY.md": "`a.py:2-3`\n"}, {"a.py": "\n\n" + source("rate")})
    for _ in range(2):
        repo.run("--fix")
        assert repo.read("MEMORY.md") == "`a.py:4-5`\n"


@pytest.mark.parametrize(
    "memory",
    [
        "We renamed `src/a.py`.\n",
        "## 2026-01-05\nSee `src/a.py`.\n",
        "See `src/a.py`. <!-- memory-hooks: ignore DEAD-PATH -->\n",
        "See `src/bb.py`.\n",
        f"{token()}\n120 stars\n\n150 stars\n",
    ],
    ids=["removal", "record", "suppressed", "near name", "secret and number"],
)
def test_left_alone(repo, memory):
    moved(repo, memory).run("--fix")
    assert repo.read("MEMORY.md") == memory


def test_diff_shows_and_changes_nothing(repo):
    result = moved(repo, "See `src/a.py`.\n").run("--diff", "--fix")
    assert result.out.endswith("-See `src/a.py`.\n+See `lib/a.py`.\n")
    assert (result.code, repo.git("status", "--porcelain")) == (1, "")


def test_the_exit_code_is_that_of_what_remains(repo):
    assert moved(repo, "`src/a.py` [x](gone.md)\n").run("--fix").code == 1


def test_a_file_that_changed_after_it_was_read_is_refused(repo):
    repo.commit({"src/a.py": source("a"), "MEMORY.md": "`src/a.py`\n"}).stage({"lib/a.py": Moved("src/a.py")})
    result = repo.write({"MEMORY.md": "Newer. `src/a.py`\n"}).run("--staged", "--fix")
    assert (result.code, repo.read("MEMORY.md")) == (1, "Newer. `src/a.py`\n")
    assert "changed since it was read" in result.out


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_interrupted_fix_leaves_the_old_file_and_no_draft(repo, step):
    moved(repo, "`src/a.py`\n")
    with mock.patch.object(os, step, side_effect=KeyboardInterrupt):
        result = repo.run("--fix")
    assert (result.code, result.text, repo.git("status", "--porcelain")) == (130, "", "")


@posix_only
def test_mode_and_symbolic_links_are_kept(repo):
    moved(repo, "`src/a.py`\n", **{"CLAUDE.md": Link("MEMORY.md")})
    (repo.path / "MEMORY.md").chmod(0o750)
    repo.run("--fix")
    assert repo.read("CLAUDE.md") == "`lib/a.py`\n"
    assert (repo.path / "CLAUDE.md").is_symlink()
    assert stat.S_IMODE((repo.path / "MEMORY.md").stat().st_mode) == 0o750


def test_only_the_edits_differ_and_a_second_fix_changes_nothing(tmp_path):
    repo = Repo(tmp_path).commit({"src/a.py": source("a"), "src/keep.py": ""})
    start = repo.head
    claims = st.sampled_from([" `¤` ", " [a](¤) ", " [cite:file](¤) "])
    filler = st.sampled_from(["word", "\t", "税率", "\n", "\r\n", "\r", "\f", "\u2028", "  \n", "😀", "é"])
    codecs = st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])

    @settings(max_examples=40)
    @given(st.lists(claims | filler, max_size=20), codecs)
    def check(pieces, codec):
        # The word in front keeps a claim out of an indented code block.
        text = "Notes\n\n" + "".join("at" + piece if "¤" in piece else piece for piece in pieces)
        text = text.replace("\t", "x\t").replace("  \n", "x  \n")
        repo.git("reset", "--hard", start)
        repo.stage({"MEMORY.md": text.replace("¤", "src/a.py").encode(codec)}).git("commit", "-m", "Note")
        repo.stage({"lib/a.py": Moved("src/a.py")})
        for _ in range(2):
            assert repo.run("--fix").code == 0
            assert (repo.path / "MEMORY.md").read_bytes() == text.replace("¤", "lib/a.py").encode(codec)

    check()


@pytest.mark.parametrize("staged", [False, True])
def test_identical_files_that_move_together_keep_their_own_folders(repo, staged):
    repo.commit(
        {"api/old/x.py": source("x"), "web/x.py": source("x"), "CLAUDE.md": "`api/old/x.py` `web/x.py`\n"}
    )
    move = {"web/y.py": Moved("web/x.py"), "z/api/old/y.py": Moved("api/old/x.py")}
    repo.stage(move) if staged else repo.commit(move)
    repo.run("--fix")
    assert repo.read("CLAUDE.md") == "`z/api/old/y.py` `web/y.py`\n"


def test_a_link_written_later_for_the_old_folder_is_fixed_only_if_it_names_a_folder(repo):
    note = source("note")
    repo.commit({"memory/a.md": note, "memory/b.md": "B.\n", "memory/y/c.md": "C.\n"})
    repo.commit({"memory/x/a.md": Moved("memory/a.md")}, {"memory/x/a.md": note + "[b](b.md)\n[c](y/c.md)\n"})
    repo.run("--fix")
    assert repo.read("memory/x/a.md") == note + "[b](b.md)\n[c](../y/c.md)\n"


def test_no_fix_picks_a_side_of_a_split_file(repo):
    note = "See `ui/badge.tsx` and [the badge](ui/badge.tsx).\n"
    repo.commit({"CLAUDE.md": note, "ui/badge.tsx": source("badge")})
    repo.commit({"ui/badge/recipe.ts": Moved("ui/badge.tsx"), "ui/badge/badge.tsx": "export {}\n"})
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (1, note)


def test_no_fix_puts_another_folders_file_into_a_folders_list(repo):
    note = "### `src/models/`\n\n- `ingest.py`: reads\n- `order.py`: holds\n"
    repo.commit({"CLAUDE.md": note, "src/models/ingest.py": source("a"), "src/models/order.py": source("b")})
    repo.commit({"src/clients/ingest.py": Moved("src/models/ingest.py")})
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (1, note)


def test_no_fix_puts_a_path_from_the_root_into_a_packages_list(repo):
    note = "- `src/version.js`\n- `src/main.js`\n"
    repo.commit({"app/CLAUDE.md": note, "app/src/version.js": source("a"), "app/src/main.js": source("b")})
    repo.commit({"shared/version.js": Moved("app/src/version.js")})
    assert (repo.run("--fix").code, repo.read("app/CLAUDE.md")) == (1, note)


@pytest.mark.parametrize("option", ["--fix", "--diff"])
@pytest.mark.parametrize(
    ("old", "new"), [("src/a.py", "lib/¤.py"), ("src/¤.py", "lib/a.py")], ids=["writes", "hides"]
)
def test_a_fix_neither_writes_nor_hides_a_secret(repo, option, old, new):
    old, new = (path.replace("¤", token()) for path in (old, new))
    repo.commit({old: source("a"), "MEMORY.md": f"[a]({old})\n"}, {new: Moved(old)})
    assert [f["fixable"] for f in repo.findings() if f["code"] == "DEAD-LINK"] == [False]
    result = repo.run(option, "--unsafe-fixes")
    assert (repo.read("MEMORY.md"), leaks(token()[4:], result.text)) == (f"[a]({old})\n", [])


FOLDER = {f"src/jobs/{name}.py": source(name) for name in "abcde"}
UNCERTAIN = {
    "a name that two files had": (
        "Start in `a.py`.",
        {"web/a.py": source("web")},
        {"src/jobs/x.py": Moved("src/jobs/a.py"), "web/y.py": Moved("web/a.py")},
    ),
    "a file with two equal heirs": (
        "Start in `src/jobs/a.py`.",
        {},
        {"src/jobs/a.py": None, "one/x.py": source("a"), "two/y.py": source("a")},
    ),
    "a folder with two equal heirs": (
        "Jobs are in `src/jobs/`.",
        {},
        {"one": Moved("src")} | {path.replace("src", "two"): text for path, text in FOLDER.items()},
    ),
    "a folder that mostly did not move": (
        "Jobs are in `src/jobs/`.",
        {},
        {"lib/a.py": Moved("src/jobs/a.py"), "lib/b.py": Moved("src/jobs/b.py"), "src/jobs": None},
    ),
    "a folder that was split": (
        "Jobs are in `src/jobs/`, [here](src/jobs/).",
        {},
        {"cron/a.py": Moved("src/jobs/a.py"), "lib": Moved("src/jobs")},
    ),
    "a folder that was emptied bit by bit": (
        "Jobs are in `src/jobs/`.",
        {},
        {f"cron/{name}.py": Moved(f"src/jobs/{name}.py") for name in "abcd"},
        {"lib": Moved("src/jobs")},
    ),
    "a folder that went into its parent": (
        "Jobs are in `src/jobs/`.",
        {},
        {f"src/{name}.py": Moved(f"src/jobs/{name}.py") for name in "abcde"},
    ),
    "an ending that leaves its place": (
        "Each has its `jobs/a.py`.",
        {},
        {"lib/x/a.py": Moved("src/jobs/a.py")},
    ),
    "a backup": ("Start in `src/jobs/a.py`.", {}, {"src/jobs/a.py.bak": Moved("src/jobs/a.py")}),
    "an archive": ("New work goes in `src/jobs/`.", {}, {"done/jobs": Moved("src/jobs")}),
    "a file that became a folder": (
        "Start in `src/jobs/a.py`.",
        {},
        {"src/jobs/a/__init__.py": Moved("src/jobs/a.py"), "src/jobs/a/parts.py": source("parts")},
    ),
    "a bare name with namesakes": (
        "Read TASKS.md first.",
        {"TASKS.md": source("tasks"), ".context/TASKS.md": "Ours.\n"},
        {"assets/TASKS.md": Moved("TASKS.md")},
    ),
    "a move and then a deletion": (
        "Start in `src/jobs/a.py`.",
        {},
        {"lib": Moved("src/jobs")},
        {"lib": None},
    ),
}


@pytest.mark.parametrize("case", UNCERTAIN)
def test_an_uncertain_move_is_told_and_not_fixed(repo, case):
    note, more, *changes = UNCERTAIN[case]
    repo.commit(FOLDER | more | {"CLAUDE.md": note}, *changes).run("--fix")
    assert (repo.read("CLAUDE.md"), "DEAD-PATH" in repo.codes()) == (note, True)


@pytest.mark.parametrize(
    "note", ["Start in `src/a.py`.\n", "Kiedyś wszystko było w `src/a.py`.\n", "- `src/a.py`\n"]
)
def test_a_line_that_never_was_true_is_not_fixed(repo, note):
    moved(repo, "Notes.\n").commit({"CLAUDE.md": note}).run("--fix")
    assert (repo.read("CLAUDE.md"), repo.codes()) == (note, ["DEAD-PATH"])


@pytest.mark.parametrize(
    "note", ["## Root cause\n\nThe loop in `src/a.py` never ended.\n", "Measured in `src/a.py`.\n"]
)
def test_a_line_that_may_tell_of_the_past_is_not_fixed(repo, note):
    moved(repo, note).run("--fix")
    assert (repo.read("MEMORY.md"), repo.codes()) == (note, ["DEAD-PATH"])


@pytest.mark.parametrize("name", ["MEMORY.md", "memory/税 a.md"])
@pytest.mark.parametrize(
    "text",
    ["A\r\n`¤`\r\nB\r\n", "\ufeff`¤`\n", "A\n`¤`", "`¤`\nB", "\ufeffA\r\n`¤`\r\nB\n\f\r\n`¤`"],
    ids=["CRLF", "BOM", "no last newline", "none after the context", "all at once"],
)
def test_git_applies_the_diff(repo, text, name):
    moved(repo, "Notes.\n", **{name: text.replace("¤", "src/a.py")})
    command = [sys.executable, "-m", "memory_hooks", "--diff"]
    repo.write({"../fix.patch": subprocess.run(command, cwd=repo.path, capture_output=True).stdout})
    repo.git("apply", "../fix.patch")
    assert repo.read(name) == text.replace("¤", "lib/a.py")


@pytest.mark.parametrize(
    ("step", "path"), [("fsync", "src/a.py"), pytest.param("replace", "lib/a.py", marks=posix_only)]
)
def test_a_line_appended_during_a_fix_is_kept(repo, step, path):
    real = getattr(os, step)

    def after_an_append(*args):
        with (repo.path / "MEMORY.md").open("ab") as file:
            file.write(b"Late.\n")
        real(*args)

    moved(repo, "`src/a.py`\n")
    with mock.patch.object(os, step, after_an_append):
        result = repo.run("--fix", "--no-cache")
    assert (repo.read("MEMORY.md"), result.code) == (f"`{path}`\nLate.\n", int(path == "src/a.py"))


def test_one_run_reaches_the_end_and_its_commit_passes(repo):
    note = "See `src/a.py:3` and [b](src/b.py#L2).\n\n[Setup](docs/guide.md#setup)\n\n[c](gone.md)\n"
    code = {"src/a.py": source("a"), "src/b.py": source("b"), "docs/guide.md": "# Setup\n" + source("g")}
    repo.commit(code | {"CLAUDE.md": note}, {"lib": Moved("src"), "guide.md": Moved("docs/guide.md")})
    repo.commit({f"lib/{name}.py": "\n\n" + source(name) for name in "ab"} | {"guide.md": source("g")})
    repo.run("--fix")
    assert repo.read("CLAUDE.md").startswith("See `lib/a.py:5` and [b](lib/b.py#L4).\n\n[Setup](guide.md#")
    assert (repo.run("--diff").out, repo.codes()) == ("", ["DEAD-LINK"] * 2)
    assert repo.stage({}).run("--staged").code == 0


@pytest.mark.parametrize("form", ["[a](¤#setup)", "[`¤`](<¤#setup>)", "[cite:file](¤:99)", "See `¤:99`."])
def test_an_old_fault_that_a_fix_uncovers_does_not_block_its_commit(repo, form):
    old, new = (form.replace("¤", path) + "\n" for path in ("docs/a.md", "guide/a.md"))
    repo.commit({"docs/a.md": source("a") + "# Setup\n", "CLAUDE.md": old}, {"docs/a.md": source("a")})
    repo.commit({"guide": Moved("docs")}).stage({"CLAUDE.md": new})
    assert (len(repo.found()), repo.found("--staged")) == (1, [])
    assert len(repo.stage({"CLAUDE.md": new + "\n" + new}).found("--staged")) == 1


def test_a_copy_that_is_farther_off_does_not_stop_a_fix(repo):
    repo.commit({"src/jobs/a.py": source("a"), "CLAUDE.md": "`src/jobs/a.py`\n"})
    repo.stage({"lib": Moved("src"), "samples/first.py": source("a")}).run("--staged", "--fix")
    assert repo.read("CLAUDE.md") == "`lib/jobs/a.py`\n"


def test_a_file_that_cannot_be_written_back_exactly_is_refused(repo):
    """Shift JIS has two codes for this sign, and Python writes the other."""
    note = "これはテストのメモです。ここをよんでください。".encode("cp932") + b"\x87\x90\n\n[a](src/a.py)\n"
    result = moved(repo, note).run("--fix")
    assert (result.code, (repo.path / "MEMORY.md").read_bytes()) == (1, note)
    assert "cannot be written back exactly" in result.out


def test_of_two_edits_that_overlap_only_the_first_is_made():
    edits = [Edit(1, 0, 7, "ONE-TWO"), Edit(1, 4, 7, "2"), Edit(1, 7, 8, "+")]
    repair = Repair(Document("a.md", b""), [edits])
    assert repair.applied_to(Text("one two three\n")).raw == "ONE-TWO+three\n"


@pytest.mark.parametrize(("options", "rows"), [([], 40), (["--unsafe-fixes"], 50)])
def test_an_edit_that_is_not_certain_is_made_only_on_request(repo, options, rows):
    repo.commit({"a.py": "MAX_ROWS = 40\n", "CLAUDE.md": "`MAX_ROWS` is 40.\n"}, {"a.py": "MAX_ROWS = 50\n"})
    repo.run("--fix", *options)
    assert repo.read("CLAUDE.md") == f"`MAX_ROWS` is {rows}.\n"


def test_no_fix_on_a_line_that_names_the_new_place_too(repo):
    note = "Keep `src/a.py` in step with `lib/a.py`.\n"
    assert (moved(repo, note).run("--fix").code, repo.read("MEMORY.md")) == (1, note)


@pytest.mark.parametrize(("new", "entry"), [("z.py", "z.py"), ("deep/z.py", "a.py")])
def test_a_tree_is_fixed_only_if_it_need_not_be_redrawn(repo, new, entry):
    tree = "```\nsrc/\n├── ¤\n└── b.py\n```\n"
    repo.commit({"src/a.py": source("a"), "src/b.py": source("b"), "CLAUDE.md": tree.replace("¤", "a.py")})
    assert repo.commit({f"src/{new}": Moved("src/a.py")}).codes() == ["DEAD-PATH"]
    repo.run("--fix")
    assert repo.read("CLAUDE.md") == tree.replace("¤", entry)


def test_what_the_baseline_holds_is_fixed_on_request(repo):
    moved(repo, "Start in `src/a.py`.\n").run("baseline")
    assert (repo.found(), repo.codes("--no-baseline")) == ([], ["DEAD-PATH"])
    assert (repo.run("--fix", "--no-baseline").code, "src/a.py" in repo.read("MEMORY.md")) == (0, False)


def test_a_commit_is_told_one_command_and_that_needs_the_change_staged(repo):
    repo.commit({"CLAUDE.md": "See `src/a.py`.\n", "src/a.py": source("a")}).write(
        {"b.py": Moved("src/a.py")}
    )
    assert "Nothing is staged" in repo.run("--fix", "--staged").out
    told = repo.stage({}).run("--staged").out
    assert ("`memory-hooks --fix`" in told, "help: run `memory-hooks --fix --staged`" in told) == (
        False,
        True,
    )


def test_an_unsafe_fix_leaves_a_line_that_has_both_names(repo):
    note = "`pack_order()` is what other teams call `ship_order()`.\n"
    code = [{"a.py": f"def {name}_order(a):\n    return a\n"} for name in ("pack", "ship")]
    repo.commit(code[0] | {"CLAUDE.md": note}, code[1]).run("--fix", "--unsafe-fixes")
    assert (repo.codes(), repo.read("CLAUDE.md")) == (["DEAD-SYMBOL"], note)


def test_with_nothing_to_fix_it_says_so(repo):
    repo.commit({"CLAUDE.md": "[a](gone.md)\n"})
    assert ["Nothing to fix" in repo.run(option).text for option in ("--fix", "--diff")] == [True, True]


def test_a_line_is_mended_whole_or_not_at_all(repo):
    whole, other = "Run `python src/a.py`, see [a](src/a.py).\n\n", "See [a](¤).\n"
    repo.commit({"src/a.py": source("a"), "CLAUDE.md": whole + other.replace("¤", "src/a.py")})
    repo.commit({"my lib/a.py": Moved("src/a.py")})  # a command cannot take a space
    assert [finding["fixable"] for finding in repo.findings()] == [False, False, True]
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (
        1,
        whole + other.replace("¤", "my%20lib/a.py"),
    )


@posix_only
@pytest.mark.parametrize("form", ["[a](¤)", "[¤](<¤>)", "[cite:file](¤)", "@¤"])
@pytest.mark.parametrize("name", ["a\nb", "a\rb", "a\u2028b", "a\u200bb", "a`b", "a>b", "a|b", "a]b"])
def test_a_name_that_would_break_the_line_is_not_written(repo, form, name):
    note = form.replace("¤", "docs/a.md") + "\n"
    repo.commit({"docs/a.md": source("a"), "CLAUDE.md": note}, {f"docs/{name}.md": Moved("docs/a.md")})
    result = repo.run("--fix")
    assert (result.code, repo.read("CLAUDE.md"), "--fix" in result.out) == (1, note, False)


@pytest.mark.parametrize("other", ["AGENTS.md", "../another project.md"])
def test_a_file_with_hard_links_is_left_whole(repo, other):
    os.link(moved(repo, "`src/a.py`\n").path / "MEMORY.md", repo.path / other)
    result = repo.run("--fix")
    assert (result.code, "hard links" in result.out, repo.read(other)) == (1, True, "`src/a.py`\n")
    assert (repo.path / "MEMORY.md").samefile(repo.path / other)


@pytest.mark.parametrize("state", ["edited", "hidden from git", "ignored", "outside"])
def test_a_copy_is_kept_of_what_git_cannot_restore(repo, tmp_path, monkeypatch, state):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    name = {"ignored": "CLAUDE.local.md", "outside": "../own/MEMORY.md"}.get(state, "MEMORY.md")
    note = "See `src/a.py`.\n\nNot committed.\n"
    repo.commit(
        {"src/a.py": source("a"), "MEMORY.md": "See `src/a.py`.\n", ".gitignore": "CLAUDE.local.md\n"}
    )
    if state == "hidden from git":
        repo.git("update-index", "--assume-unchanged", "MEMORY.md")
    repo.write({name: note}).git("mv", "src/a.py", "src/z.py")
    options = {"ignored": ["--personal"], "outside": ["--personal-dir", "../own"]}.get(state, [])
    copy = re.search(r"a copy is kept as (.+)", repo.run("--fix", *options).out)[1]
    assert (repo.read(copy), repo.read(name)) == (note, note.replace("a.py", "z.py"))
    assert ("??" in repo.git("status", "--porcelain"), repo.found(*options)) == (False, [])


def test_no_copy_is_kept_of_what_git_has(repo):
    assert "copy" not in moved(repo, "`src/a.py`\n").run("--fix").out
    assert list(repo.path.rglob("*.bak")) == []


def test_no_copy_is_made_of_a_secret(repo):
    note = f"`src/a.py`\n\n{token()}\n"
    result = moved(repo, "`src/a.py`\n").write({"MEMORY.md": note}).run("verify-citations", "--fix")
    assert (result.code, repo.read("MEMORY.md"), list(repo.path.rglob("*.bak"))) == (1, note, [])


@pytest.mark.parametrize(
    ("note", "on_disk"),
    [
        (f"`src/a.py`\n{token()}\n", None),
        (f"`src/a.py` {token()}\n", None),
        ("`src/a.py`\n".encode("utf-16"), None),
        ("`src/a.py`\nOld.\n", "`src/a.py`\nNot staged.\n"),
        ("`src/a.py` ##[error]\n", None),
        ("`src/a.py`\n::error::x\n", None),
    ],
    ids=["beside a secret", "with a secret", "UTF-16", "edited", "old command", "command"],
)
def test_what_would_not_apply_is_left_out_of_the_patch_and_shown(repo, note, on_disk):
    repo.commit({"src/a.py": source("a"), "MEMORY.md": note, "CLAUDE.md": "See `src/a.py`.\n"})
    repo.stage({"lib/a.py": Moved("src/a.py")}).write({"MEMORY.md": on_disk or note})
    result = repo.spawn("verify-citations", "--staged", "--diff", GITHUB_ACTIONS="true")
    repo.write({"../fix.patch": result.out}).git("apply", "../fix.patch")
    assert (repo.read("CLAUDE.md"), "MEMORY.md" in result.out) == ("See `lib/a.py`.\n", False)
    assert ("+ `lib/a.py`" in result.err, leaks(token()[4:], result.text)) == (True, [])


def test_git_applies_the_diff_of_a_code_page(repo):
    note = "これはテストのメモです。ここをよんでください。\n`¤`\n"
    moved(repo, note.replace("¤", "src/a.py").encode("cp932"))
    command = [sys.executable, "-m", "memory_hooks", "--diff"]
    repo.write({"../fix.patch": subprocess.run(command, cwd=repo.path, capture_output=True).stdout})
    repo.git("apply", "../fix.patch")
    assert (repo.path / "MEMORY.md").read_bytes() == note.replace("¤", "lib/a.py").encode("cp932")


@pytest.mark.parametrize("form", ["text", "markdown", "github"])
@pytest.mark.parametrize(
    "options",
    [
        ["--exclude", "memory/not mine.md"],
        ["--exclude=-x", "--exclude", "memory/"],
        ["--config", "own.yaml"],
        ["verify-citations", "CLAUDE.md"],
        ["--since", "HEAD~1"],
    ],
)
def test_the_advised_command_makes_the_runs_repairs_and_no_others(repo, form, options):
    notes = {"CLAUDE.md": "See `src/a.py`.\n", "memory/not mine.md": "See `src/b.py`.\n"}
    files = notes | {"src/a.py": source("a"), "src/b.py": source("b")}
    repo.commit({f"@acme/{name}": text for name, text in files.items()} | {"own.yaml": "exclude: [memory/]"})
    repo.commit(*({f"@acme/lib/{name}": Moved(f"@acme/src/{name}")} for name in ("b.py", "a.py")))
    report = repo.run("--workspace", "@acme", "--format", form, *options).out
    repo.run(*shlex.split(re.search(r"run `memory-hooks (.*?)`", report)[1]))
    assert [repo.read(f"@acme/{name}") for name in notes] == ["See `lib/a.py`.\n", "See `src/b.py`.\n"]


@posix_only
def test_the_advised_command_works_without_the_program_on_the_path(repo):
    report = moved(repo, "`src/a.py`\n").spawn(PATH=os.defpath).out
    assert execute("sh", "-c", re.search(r"run `(.*?)`", report)[1], cwd=repo.path, PATH=os.defpath).code == 0
    assert repo.read("MEMORY.md") == "`lib/a.py`\n"


@pytest.mark.parametrize("again", [[], ["--fix"]])
def test_after_a_fix_the_advice_is_to_stage_it(repo, again):
    repo.commit({"src/a.py": source("a"), "CLAUDE.md": "`src/a.py`\n"}).stage({"lib/a.py": Moved("src/a.py")})
    repo.run("--staged", "--fix")
    result = repo.run("--staged", *again)
    assert (result.code, "`git add CLAUDE.md`" in result.out, "--fix" in result.out) == (1, True, False)


def test_a_line_that_would_still_block_is_left_alone(repo):
    note = "Keep `src/a.py` in step with `src/b.py`.\n"
    repo.commit({"CLAUDE.md": note, "src/a.py": source("a"), "src/b.py": source("b")})
    repo.commit({"lib/a.py": Moved("src/a.py"), "src/b.py": None})
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (1, note)


def test_a_links_label_is_renumbered_with_it(repo):
    link = "See [v2.py:{0}-{1}](v2.py#L{0}-L{1}).\n".format
    repo.commit({"CLAUDE.md": link(2, 3), "v2.py": "import os\ndef charge(card):\n    return card.bill()\n"})
    repo.commit({"v2.py": "import re\n" * 20 + repo.read("v2.py")})
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (0, link(22, 23))
