"""The README and the docs say what the product does."""

import json
import re
import subprocess
import sys
import tomllib

import pytest
import yaml

from memory_hooks import __version__
from memory_hooks.cli.options import COMMANDS
from memory_hooks.core.grounds import Grounds, Tense, Timing
from memory_hooks.core.policy import TABLE, Level, row_for
from memory_hooks.core.rules import FAMILIES
from memory_hooks.settings import config
from tests.support.harness import PROJECT, Moved, execute, posix_only, snippets, source

ADDRESS = "https://github.com/OWNER/memory-hooks"
PAGES = ["README.md", *(f"docs/{page.name}" for page in sorted((PROJECT / "docs").glob("*.md")))]
PAY = "def refund_order(order):\n    return order.total\n"
SHOP = {"CLAUDE.md": "# Shop\n\nRefunds go through `refund_order()`.\n", "src/pay.py": PAY}


def text(page):
    return (PROJECT / page).read_text(encoding="utf-8")


def test_the_readmes_finding_and_its_explanation_are_real_output(repo):
    repo.commit(SHOP, message="Start").stage({"src/pay.py": PAY.replace("refund_order", "issue_refund")})
    assert repo.run("--staged").out.startswith(snippets("README.md", "text")[0])
    birth = repo.git("log", '--format=%h "%s", %as')
    explained = repo.run("explain", "CLAUDE.md:3").out.replace(birth, '243bf4c "Start", 2026-03-04')
    assert explained == snippets("docs/commands.md", "text")[0]


def test_the_line_worth_a_reread_is_real_output(repo):
    repo.commit(SHOP).stage({"src/pay.py": PAY.replace("total", "total - order.fee")})
    assert repo.run("cited-by", "--staged").out.startswith(snippets("docs/commands.md", "text")[1])


def saying(line, path="CLAUDE.md"):
    return {path: f"# Shop\n\n{line}\n"}


CODE = {name: source(name[:-3].replace("/", "_")) for name in ("auth.py", "old.py", "scripts/old.sh")}
CODE |= {"src/server.go": "package main\n", "cart.py": "class Cart:\n    pass\n", "docs/a.md": "Text.\n"}
GRAPH = "memory/ontology/graph.jsonl"
# For each row of the policy, the commits that act out its example. The first one names the note.
EXAMPLES = [
    [{GRAPH: ""}],
    [saying("[Plan](plan.md)")],
    [saying("[A](docs/a.md)", "src/CLAUDE.md")],
    [saying("We deleted `old.py`."), {"old.py": None}],
    [saying("Login is in `auth.py`."), {"login.py": Moved("auth.py")}],
    [saying("Pass `stream-json`.") | {"cart.py": 'run("stream-json")\n'}, {"cart.py": "run()\n"}],
    [saying("A model, such as `Cart`."), {"cart.py": "TOTAL = 1\n"}],
    [saying("- [ ] Add `src/export.py`")],
    [saying("Goodbye, `old.py`.") | {"old.py": None}],
    [saying(""), {"scripts/old.sh": None}, saying("Run `scripts/old.sh`.")],
    [saying("The server is in `src/sever.go`.", ".claude/commands/serve.md")],
    [saying("The server is in `src/sever.go`.")],
]


@pytest.mark.parametrize(("row", "commits"), list(zip(TABLE, EXAMPLES, strict=True)))
def test_the_example_in_each_row_of_the_policy_comes_true(repo, row, commits):
    (claim,) = repo.commit(CODE, *commits).run("explain", next(iter(commits[0])), "--json").json
    is_a_record = row is row_for(Grounds(Timing.WHILE_TRUE, Tense.PAST))  # no check looks at one
    assert ("a record" if is_a_record else row.case) in claim["verdict"]
    assert repo.run().code == (row.level is Level.FULL)


def test_the_generated_files_are_made_as_printed(release):
    commands = [line.partition(" > ") for line in snippets("docs/contributing.md", "sh")[0].splitlines()]
    assert [path for *_, path in commands] == ["docs/rules.md", "docs/picture.svg"]
    for command, _, path in commands:
        words = command.replace("memory-hooks", "python -m memory_hooks").split()
        assert execute(sys.executable, *words[1:], cwd=release.path).out == text(path)


def test_the_table_of_commands_and_the_help_have_every_command(folder):
    table = text("docs/commands.md").partition("| Option |")[0]
    assert [name for name in COMMANDS if not re.search(f"`{name}[ `]", table)] == []
    assert set(COMMANDS) <= set(re.findall(r"[\w-]+", folder.spawn("--help").out))


def test_no_link_in_the_docs_is_dead(release):
    assert release.found("--select", "DEAD-LINK", "CHANGELOG.md", *PAGES) == []
    assert all(f"]({page})" in text("README.md") for page in PAGES[1:])


def test_the_projects_own_memory_is_clean(release):
    assert release.found() == []


def test_every_hook_key_input_and_output_is_documented():
    action = yaml.safe_load(text("action.yml"))
    names = {
        "docs/hooks.md": ["memory-hooks", *FAMILIES],
        "docs/configuration.md": [*config.KEYS],
        "docs/action.md": [*action["inputs"], *action["outputs"]],
    }
    assert [name for page in names for name in names[page] if f"`{name}`" not in text(page)] == []


def test_there_is_one_version():
    assert tomllib.loads(text("pyproject.toml"))["project"]["version"] == __version__
    assert json.loads(text(".claude-plugin/plugin.json"))["version"] == __version__
    assert re.search("^## (.*)", text("CHANGELOG.md"), re.M)[1] == __version__


def test_no_snippet_names_a_tag():
    """A copy of the repository need not have any."""
    everything = "".join(map(text, [*PAGES, "docs/workflows/advisory.yml", "docs/workflows/blocking.yml"]))
    assert set(re.findall(r"(?:rev: |/memory-hooks@)(\S+)", everything)) == {"main"}


@pytest.mark.parametrize("page", ["README.md", "docs/hooks.md"])
def test_the_pre_commit_snippet_works_as_printed(release, repo, tmp_path, monkeypatch, page):
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "pre-commit"))
    snippet = snippets(page, "yaml")[0].replace(ADDRESS, release.path.as_posix())
    repo.commit(
        {".pre-commit-config.yaml": snippet, "CLAUDE.md": "See `src/a.py`.\n", "src/a.py": source("a")}
    )
    for step in ["install"] if page != "README.md" else ["install", "autoupdate"]:
        assert execute(sys.executable, "-m", "pre_commit", step, cwd=repo.path).code == 0
    assert (release.head in repo.read(".pre-commit-config.yaml")) == (page == "README.md")
    repo.stage({}).git("commit", "--allow-empty", "-m", "Harmless")
    result = execute("git", "commit", "-m", "Harmful", cwd=repo.stage({"src/a.py": None}).path)
    assert (result.code, "DEAD-PATH" in result.text) == (1, True)


@pytest.mark.parametrize(("page", "number"), [("README.md", 2), ("docs/agent-hooks.md", 0)])
def test_the_agents_set_up_works_as_printed(repo, page, number):
    assert repo.run(*snippets(page, "sh")[number].split()[1:]).code == 0
    assert "agent-hook claude" in repo.read(".claude/settings.json")


@posix_only
def test_the_run_command_installs_and_shows_the_examples_findings(release, tmp_path):
    clone = release.clone(name=tmp_path / "clone")
    result = execute("sh", "-c", snippets("README.md", "sh")[0], cwd=clone.path)
    codes = re.findall(r"^MEMORY\.md:\S+ \w+ (\S+)", result.out, re.M)
    assert (result.code, sorted(codes)) == (1, ["CITATION-STALE", "DEAD-LINK", "STALE-FACT", "STALE-NUMBER"])


def test_ci_ends_with_the_test_command():
    assert text(".ci/run").endswith(snippets("README.md", "sh")[1])


def test_the_steps_for_old_drift(repo):
    notes = {"CLAUDE.md": "See `src/a.py`.\nSee [the plan](plan.md).\n", "src/a.py": source("a")}
    repo.commit(notes, {"src/b.py": Moved("src/a.py")})
    steps = [line.partition("#")[0].split()[1:] for line in snippets("README.md", "sh")[3].splitlines()]
    assert [repo.run(*step).code for step in steps] == [1, 1, 1, 0]
    assert "`src/b.py`" in repo.read("CLAUDE.md")
    assert repo.run().code == 0


def test_the_readmes_workflow_is_the_linted_one_in_short():
    short, linted = map(
        yaml.safe_load, (snippets("README.md", "yaml")[1], text("docs/workflows/advisory.yml"))
    )
    checkout, action = linted["jobs"]["memory"]["steps"]
    assert short["jobs"]["memory"]["steps"] == [checkout, {"uses": action["uses"]}]
    assert short["permissions"] == linted["jobs"]["memory"]["permissions"]


@pytest.mark.parametrize(
    ("name", "language"), [(".memory-hooks.yaml", "yaml"), (".memory-hooksignore", "gitignore")]
)
def test_the_sample_settings_work(folder, name, language):
    folder.write({"MEMORY.md": "A.\n", "memory/archive/old.md": "[a](gone.md)\n"})
    assert folder.run().code == 1
    assert folder.write({name: snippets("docs/configuration.md", language)[0]}).run().code == 0


def test_the_python_sample(release):
    code = snippets("docs/commands.md", "python")[0]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=release.path, text=True)
    assert printed.startswith("CITATION-STALE MEMORY.md 3 ")
