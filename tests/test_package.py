"""The package as a whole: its layers, how it installs, and how little a clean commit costs."""

import ast
import json
import re
import sys
import tomllib

import pytest

import memory_hooks
from tests.support.harness import PROJECT, Moved, execute, source

PACKAGE = PROJECT / "memory_hooks"


def imports(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_imports_run_one_way():
    table = (PROJECT / "docs/contributing.md").read_text(encoding="utf-8").partition("| Layer |")[2]
    cells = re.findall(r"^\| (`.*?) \|", table.partition("\n\n")[0], re.M)
    order = ["__version__", *re.findall(r"`(\w+)`", " ".join(cells)), "__init__", "__main__"]
    upward = [
        (file.name, name)
        for file in PACKAGE.rglob("*.py")
        for name in imports(file)
        if name.startswith("memory_hooks.")
        and order.index(name.split(".")[1])
        > order.index(file.relative_to(PACKAGE).parts[0].removesuffix(".py"))
    ]
    assert upward == []


@pytest.mark.parametrize(
    ("library", "home"),
    [("subprocess", "repo/git.py"), ("pyromark", "claims/markdown.py"), ("http", "github/api.py")],
)
def test_one_module_owns_each_outside_thing(library, home):
    users = [f for f in PACKAGE.rglob("*.py") if any(name.split(".")[0] == library for name in imports(f))]
    assert users == [PACKAGE / home]


def test_a_judge_sees_neither_snapshots_nor_the_cache():
    hidden = tuple(
        f"memory_hooks.repo.{name}." for name in ("git", "snapshot", "worktree", "stored", "cache")
    )
    files = list((PACKAGE / "checks").rglob("*.py"))
    assert [(f.name, name) for f in files for name in imports(f) if name.startswith(hidden)] == []
    assert [
        f.name for f in files if re.search(r"facts\.memory\b|\._snapshot", f.read_text(encoding="utf-8"))
    ] == []


def test_a_finding_agrees_with_the_json(repo):
    repo.commit({"CLAUDE.md": "See `src/a.py`.\n", "src/a.py": source("a")}, {"src/b.py": Moved("src/a.py")})
    (finding,), (listed,) = memory_hooks.check(repo.path), repo.findings()
    assert finding.as_json() == listed
    assert [key for key in listed if getattr(finding, key) != listed[key]] == ["related", "suppressed"]
    assert (finding.proof in finding.message, finding.now) == (True, "`src/b.py`")


def test_the_public_api(repo, tmp_path):
    assert memory_hooks.__all__ == ["CannotRun", "Finding", "__version__", "check"]
    repo.commit({"CLAUDE.md": "See `src/a.py` and [b](b.md).\n", "src/a.py": source("a")})
    repo.stage({"src/b.py": Moved("src/a.py")})
    assert [(f.code, f.fixable) for f in memory_hooks.check(repo.path, staged=True)] == [("DEAD-PATH", True)]
    with pytest.raises(memory_hooks.CannotRun, match="nowhere"):
        memory_hooks.check(tmp_path / "nowhere")


def test_the_action_pins_every_dependency():
    needs = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    pinned = re.findall(r"^([\w-]+)==", (PROJECT / "requirements.txt").read_text(encoding="utf-8"), re.M)
    assert {re.match(r"[\w-]+", need)[0] for need in needs} <= set(pinned)


@pytest.mark.parametrize("origin", ["wheel", "git URL"])
def test_it_runs_once_installed(release, repo, tmp_path, origin):
    def succeed(*command):
        result = execute(*command, cwd=tmp_path)
        assert result.code == 0, result.text

    succeed(sys.executable, "-m", "venv", "venv")
    scripts = tmp_path / "venv" / ("Scripts" if sys.platform == "win32" else "bin")
    if origin == "wheel":
        succeed(scripts / "pip", "wheel", "--no-deps", release.path)
    succeed(scripts / "pip", "install", next(tmp_path.glob("*.whl"), f"git+{release.path.as_uri()}"))
    repo.commit({"CLAUDE.md": "See `src/a.py`.\n", "src/a.py": source("a")}).stage({"src/a.py": None})
    result = execute(scripts / "memory-hooks", "--staged", "--json", cwd=repo.path)
    assert (result.code, result.json["summary"]["by_code"]) == (1, {"DEAD-PATH": 1})


WATCHED = """
import sys
started, parsed, before = [], [], set(sys.modules)
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(args[1]))
from memory_hooks.claims.document import Document
parse = Document.markdown.func
Document.markdown.func = lambda note: parsed.append(note.path) or parse(note)
from memory_hooks.cli import main
code = main(["--staged", "--quiet"])
modules = sorted(set(sys.modules) - before)
import json
print(json.dumps([code, modules, started, parsed]))
"""
SLOW_IMPORTS = {"yaml", "pathspec", "tomllib", "ast", "difflib", "hashlib", "http", "dataclasses"}
GIT_COMMAND = re.compile(r"\b(?:rev-\w+|ls-\w+|diff-tree|cat-file|diff|log|grep|blame|config)\b(?!\.)")
ALWAYS_ASKED = ["rev-parse", "ls-files", "diff", "cat-file"]
CITING = [f".serena/memories/cites-{n}.md" for n in range(3)]


def work_of(repo, change):
    """Returns a commit's exit code, the modules that it loads, its git commands and the notes it parses."""
    files = {f".serena/memories/{n}.md": "Start at `src/a.py`, then run `make test`.\n" for n in range(30)}
    files |= dict.fromkeys(CITING, "The refunds are in `src/refunds.py`, or `refunds.py` for short.\n")
    files |= {"CLAUDE.md": "See `src/a.py`.\n", ".claude/rules/py.md": "---\npaths: lib/**\n---\nBe brief.\n"}
    files |= {"src/a.py": "a = 1\n", "src/b.py": "def b():\n    total = 1\n    return total\n"}
    repo.commit(files | {"src/refunds.py": source("refunds"), "lib/c.py": "c = 1\n", "README.md": "Hi.\n"})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.stage(change).path)
    code, modules, started, parsed = json.loads(watched.out.splitlines()[-1])
    return code, modules, [GIT_COMMAND.search(str(command))[0] for command in started], sorted(set(parsed))


@pytest.mark.parametrize(
    ("change", "notes"),
    [
        ({"src/a.py": "a = 1\n# one\n"}, []),
        ({"src/b.py": "def b():\n    amount = 2\n    return amount\n"}, []),
        ({"README.md": "Hello.\n"}, []),
        ({".serena/memories/0.md": "Start at `src/b.py`.\n"}, [".serena/memories/0.md"]),
        ({"CLAUDE.md": "See `src/a.py`.\n\nBe brief.\n"}, [".claude/rules/py.md", "CLAUDE.md"]),
    ],
)
def test_a_clean_commit_does_little(repo, change, notes):
    code, modules, commands, parsed = work_of(repo, change)
    assert (code, commands) == (0, ALWAYS_ASKED)
    assert set(parsed) <= set(notes)
    assert SLOW_IMPORTS.isdisjoint(modules)
    assert not [name for name in modules if name.startswith(("memory_hooks.views", "memory_hooks.github"))]


def test_a_rename_reads_no_log_and_parses_only_the_notes_that_name_the_file(repo):
    code, _, commands, parsed = work_of(repo, {"src/returns.py": Moved("src/refunds.py")})
    assert (code, commands, parsed) == (1, ALWAYS_ASKED, CITING)


def test_deleting_a_file_parses_no_note_that_only_shares_its_common_words(repo):
    notes = {f".serena/memories/{n}.md": "Call `render` for the page.\n" for n in range(5)}
    files = {"src/old.py": 'text = render("page")\n', "src/new.py": "def render(text): ...\n"}
    repo.commit(notes | files | {"CLAUDE.md": "`src/old.py` calls `render`.\n"}).stage({"src/old.py": None})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.path)
    code, _, _, parsed = json.loads(watched.out.splitlines()[-1])
    assert (code, set(parsed)) == (1, {"CLAUDE.md"})


def test_moving_cited_lines_asks_git_about_all_the_notes_at_once(repo):
    notes = {
        f".serena/memories/line-{n}.md": f"Refunds start at `src/refunds.py:{n + 1}`.\n" for n in range(12)
    }
    code = "".join(f"def refund_{n}(): return {n}\n" for n in range(12))
    repo.commit(notes | {"src/refunds.py": code}).stage({"src/refunds.py": "import os\n" * 30 + code})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.path)
    logs = [command for command in json.loads(watched.out.splitlines()[-1])[2] if "--full-history" in command]
    assert "12 new findings" in watched.out
    assert [str(command).count(".serena/memories/line-") for command in logs] == [12]


def test_new_lines_with_missing_paths_ask_git_about_all_of_them_at_once(repo):
    old = {f"src/old_{n}.py": source(f"old_{n}") for n in range(12)}
    repo.commit(old | {"src/a.py": "a = 1\n", "CLAUDE.md": "Be brief.\n"}, dict.fromkeys(old))
    repo.stage({f".serena/memories/{n}.md": f"Run `{path}`.\n" for n, path in enumerate(old)})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.path)
    logs = [command for command in json.loads(watched.out.splitlines()[-1])[2] if "--full-history" in command]
    assert "12 new findings" in watched.out
    assert [str(command).count("src/old_") for command in logs] == [12]


def test_a_new_file_parses_no_note_whose_counts_are_about_other_things_in_its_folder(repo):
    notes = {
        f".serena/memories/{n}.md": "`tools/a.py` has 40 lines, `dev-tools/` 3 files.\n" for n in range(3)
    }
    tools = {f"tools/{name}.py": source(name) for name in "abc"}
    repo.commit(notes | tools | {"CLAUDE.md": "`tools/` has 3 files.\n"}).stage({"tools/d.py": source("d")})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.path)
    assert "1 new finding" in watched.out
    assert set(json.loads(watched.out.splitlines()[-1])[3]) == {"CLAUDE.md"}


def test_a_moved_package_parses_no_note_that_only_shares_the_names_of_its_folders(repo):
    files = {f"{name}/src/{name}.py": source(name) for name in ("cart", "till")}
    notes = {"CLAUDE.md": "See `cart/src/`.\n", "till/CLAUDE.md": "See `src/till.py`.\n"}
    repo.commit(files | notes).stage({"basket/lib/cart.py": Moved("cart/src/cart.py")})
    watched = execute(sys.executable, "-c", WATCHED, cwd=repo.path)
    code, _, _, parsed = json.loads(watched.out.splitlines()[-1])
    assert (code, set(parsed)) == (1, {"CLAUDE.md"})
