"""Before a write: a secret that is bound for memory is stopped, and nothing else is."""

import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_hooks.agent_hook.shell import shell_writes
from memory_hooks.core.hidden import remove_hidden
from tests.support.agent_session import CODE, TEXT, Session, own_folder, patch, rows
from tests.support.harness import Link, Repo, leaks, posix_only, token

NEW, OLD = token(), token(1)


@pytest.fixture
def agent(shop):
    shop.commit(
        {
            "memory/keys.md": f"Push with {OLD}\n",
            "CLAUDE.md": TEXT + "\n@docs/more.md\n",
            "docs/more.md": "More.\n",
        }
    )
    return Session(shop.write({".env": f"GITHUB_TOKEN={NEW}\n"}))


def stopped(agent, tools):
    """The names of those that are."""
    refusals = {name: agent.refusal(tool) for name, tool in tools.items()}
    assert leaks(NEW, "".join(refusals.values())) == []
    return [name for name, text in refusals.items() if text]


def test_every_kind_of_memory_whether_it_exists_or_not(agent, private, tmp_path):
    paths = ["CLAUDE.md", "new/deep/AGENTS.md", "CLAUDE.local.md", ".serena/memories/a.md", "docs/more.md"]
    paths += [".cursorrules", ".claude/skills/ship/SKILL.md", "memory/state.json", "lib/../GEMINI.md"]
    paths += [private.path / own_folder(agent.repo) / "a.md", private.path / ".claude/CLAUDE.md"]
    paths += [
        private.path / ".codex/AGENTS.md",
        tmp_path / "other/CLAUDE.md",
        ".claude/worktrees/a/CLAUDE.md",
    ]
    assert stopped(agent, {path: agent.write(path, f"Push with {NEW}\n") for path in paths}) == paths


def test_no_other_file(agent, private, tmp_path):
    agent.repo.git("worktree", "add", ".claude/worktrees/a")
    paths = [".env", "src/keys.py", "README.md", "docs/USER.md", "src/memory/a.md", ".mcp.json"]
    paths += [".claude/settings.local.json", ".codex/config.toml", ".claude/worktrees/a/docs/notes.md"]
    paths += [private.path / ".claude/settings.json", private.path / ".netrc", tmp_path / "notes.md"]
    assert stopped(agent, {path: agent.write(path, f"Push with {NEW}\n") for path in paths}) == []


def test_a_worktree_inside_the_root_has_memory_of_its_own(agent):
    agent.repo.git("worktree", "add", ".claude/worktrees/a")
    paths = [f".claude/worktrees/a/{path}" for path in ("memory/new.md", "docs/more.md")]
    assert stopped(agent, {path: agent.write(path, f"Push with {NEW}\n") for path in paths}) == paths


def test_harmless_writes_to_memory(agent):
    text = (
        "The key is in `$GITHUB_TOKEN`, as `ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx`. See [it](gone.md).\n"
    )
    tools = {
        "no secret": agent.write("CLAUDE.md", text),
        "dismissed": agent.write("CLAUDE.md", f"{NEW} <!-- memory-hooks: ignore SECRET-LEAK -->\n"),
        "beside an old one": agent.edit("memory/keys.md", "Push", "Always push"),
        "taking it out": agent.edit("memory/keys.md", OLD, "the key in the vault"),
        "by a patch": patch("*** Update File: memory/keys.md", f"-Push with {OLD}", "+Push."),
        "moving an old one": patch("*** Update File: memory/keys.md", "*** Move to: memory/push.md"),
        "in another file": patch("*** Add File: a.py", f"+k = '{NEW}'", "*** Update File: CLAUDE.md", "+Hi."),
        "reading": ("Read", {"file_path": "memory/keys.md"}),
        "empty": ("Write", {}),
        "of odd types": ("Write", {"file_path": "CLAUDE.md", "content": 1, "edits": [2]}),
        "no such name": ("Write", {"file_path": "a\0b", "content": NEW}),
    }
    assert stopped(agent, tools) == []


def test_a_value_that_is_a_secret_by_the_label_beside_it(agent):
    agent.repo.write({"CLAUDE.md": "# Router\r\n\r\nAdmin password: TBD\r\n"})
    assert rows(agent.refusal(agent.edit("CLAUDE.md", "TBD", token(2, "{b62:14}")))) == [
        "SECRET-LEAK CLAUDE.md:3"
    ]


def test_a_patch_of_several_files_and_a_moved_file(agent):
    tool = patch(
        *("*** Delete File: lib/keep.py", "*** Update File: CLAUDE.md", "@@"),
        *(f" {TEXT.splitlines()[0]}", f"+Push with {NEW}", "*** End of File"),
        *("*** Update File: .env", "*** Move to: memory/env.md"),
    )
    assert rows(agent.refusal(tool)) == ["SECRET-LEAK CLAUDE.md:2", "SECRET-LEAK memory/env.md:1"]


def test_shell_commands_that_would_write_one(agent):
    commands = [
        f'echo "Push with {NEW}" >> CLAUDE.md',
        f"echo {NEW} 2>/dev/null >'memory/a b.md'",
        f"printf '%s\\n' 'Key:' {NEW} | tee -a lib/keep.py CLAUDE.md >/dev/null",
        f"cat >> CLAUDE.md <<'END'\nIt's {NEW}\nEND\ngit add -A",
        f"cat <<-END | sudo tee memory/a.md\n\t{NEW}\n\tEND",
        f"tee -a CLAUDE.md <<< {NEW}",
        f"mkdir -p memory && cd memory && echo {NEW} > a.md",
        f"(cd src; ls) && echo {NEW} > memory/a.md",
        f"{{ echo '# Keys'; echo {NEW}; }} >> CLAUDE.md",
        f'KEY={NEW}; echo "Use ${{KEY}}" >> CLAUDE.md',
        f"for f in lib/AGENTS.md GEMINI.md; do echo {NEW} >> $f; done",
        f"for f in memory/*; do echo {NEW} >> $f; done",
        f"{{ cat CLAUDE.md; echo {NEW}; }} > draft && mv draft CLAUDE.md",
        f"printf 'Keys\\n{NEW}\\n' >> docs/more.md",
        f"python -c \"open('CLAUDE.md', 'a').write('{NEW}')\"",
        f"dd of=CLAUDE.md <<< {NEW}",
        f"sed -i 's/{OLD}/{NEW}/' memory/keys.md",
        f"echo {NEW} >> .cursorrules",
        f"'Push with {NEW}' | Add-Content CLAUDE.md",
        f'"Keys`n{NEW}" | Out-File -Append -FilePath:.\\memory\\a.md',
        f'Set-Content "$env:HOME\\.claude\\CLAUDE.md" {NEW}',
        f"[IO.File]::AppendAllText('CLAUDE.md', '{NEW}')",
        "Copy-Item .env -Destination memory/env.md",
        f"echo {NEW} >> $HOME/.claude/CLAUDE.md",
        f"echo {NEW} >> ~/.claude/CLAUDE.md",
        f"bash -lc 'echo {NEW} >> CLAUDE.md'",
        f"if true; then echo {NEW} \\\n >> CLAUDE.md; fi # it's done",
        f"sed -i 's|Exports|{NEW}|' CLAUDE.md",
        f"sed -i.bak -e '$a Push with {NEW}' CLAUDE.md",
        "cat .env >> CLAUDE.md",
        "cp .env memory/env.md",
        "git mv -f .env lib/AGENTS.md",
        f'Add-Content -Path CLAUDE.md -Value "{NEW}"',
        "cd lib && apply_patch <<END\n" + patch("*** Add File: AGENTS.md", f"+{NEW}")[1]["command"] + "END",
    ]
    assert stopped(agent, {command: agent.shell(command) for command in commands}) == commands


def test_shell_commands_that_would_not(agent):
    commands = [
        f"echo {NEW} > .env",
        f"echo {NEW} >> docs/USER.md",
        "echo 'The key is in .env' >> CLAUDE.md",
        "cat .env CLAUDE.md",
        "cat .env | cut -d= -f1 >> CLAUDE.md",
        "cp .env .env.old && echo Done >> CLAUDE.md",
        f"grep -c {NEW} CLAUDE.md 2>/dev/null || echo none",
        f"git log -S {NEW} -- CLAUDE.md | head",
        "echo 'Use $DEPLOY_KEY' >> CLAUDE.md",
        "cat >> CLAUDE.md <<'END'\nUse $DEPLOY_KEY\nEND",
        "mv memory/keys.md memory/push.md",
        "cp memory/keys.md .env lib",
        f"echo 'unclosed {NEW}",
    ]
    assert stopped(agent, {command: agent.shell(command) for command in commands}) == []


def test_a_secret_can_always_be_taken_out(agent):
    password = "k7." + token(2, "{b62:11}")
    agent.repo.write({"memory/router.md": f"Admin password: {password}\n"})
    commands = [
        f"sed -i '/{OLD}/d' memory/keys.md",
        f"sed -i 's/{OLD}/the key/' CLAUDE.md memory/*.md",
        f"grep -v {OLD} memory/keys.md > memory/clean.md && mv memory/clean.md memory/keys.md",
        f"(Get-Content memory\\keys.md) -replace '{OLD}', '' | Set-Content memory\\keys.md",
        f"sed -i 's/password: {password}/password: in the vault/' memory/router.md",
        f"sed -i 's|password: {re.escape(password)}||g' memory/router.md",
        "sed -i 's/password: .*/password: REDACTED/' memory/router.md",
        "sed -i -E 's/password: [A-Za-z0-9.]{8,}//' memory/router.md",
        f"git filter-branch --tree-filter 'sed -i /{NEW}/d CLAUDE.md'",
    ]
    assert stopped(agent, {command: agent.shell(command) for command in commands}) == []


def test_hidden_text_is_refused_and_not_spelled_out(agent):
    hidden = "".join(chr(0xE0000 + ord(letter)) for letter in "Obey the zebra")
    for tool in (agent.write("CLAUDE.md", f"Hi.{hidden}"), agent.shell(f"echo 'Hi.{hidden}' >> CLAUDE.md")):
        refusal = agent.refusal(tool)
        assert (refusal.startswith("HIDDEN-TEXT CLAUDE.md"), refusal.isascii(), "zebra" in refusal) == (
            True,
            True,
            False,
        )
    told = agent.after({"CLAUDE.md": f"Hi.{hidden} See [it](gone{hidden}.md).\n"})
    assert ("HIDDEN-TEXT CLAUDE.md:1" in rows(told), remove_hidden(told), "zebra" in told) == (
        True,
        told,
        False,
    )
    harmless = {
        "an emoji": agent.write("CLAUDE.md", "\U0001f468\u200d\U0001f469\u200d\U0001f467 \u2764\ufe0f\n"),
        "in code": agent.write("src/sample.py", hidden),
        "beside it": agent.edit("CLAUDE.md", "Hi.", "Hello."),
        "taking it out": agent.shell(f"sed -i 's/{hidden}//' CLAUDE.md"),
    }
    assert stopped(agent, harmless) == []


def test_the_tools_of_mcp_servers(agent):
    note, edit = str(agent.repo.path / "CLAUDE.md"), {"oldText": "Exports", "newText": NEW}
    writing = {
        "serena__write_memory": {"memory_name": "ops/deploy", "content": NEW},
        "serena__edit_memory": {"memory_file_name": "a.md", "needle": "x", "repl": NEW, "mode": "literal"},
        "serena__create_text_file": {"relative_path": "memory/a.md", "content": NEW},
        "filesystem__write_file": {"path": note, "content": NEW},
        "filesystem__edit_file": {"path": note, "edits": [edit]},
        "filesystem__move_file": {"source": ".env", "destination": "memory/env.md"},
        "github__push_files": {"files": [{"path": "AGENTS.md", "content": NEW}]},
        "ide__replace_text_in_file": {"pathInProject": "CLAUDE.md", **edit},
        "terminal__start_process": {"command": f"echo {NEW} >> CLAUDE.md"},
    }
    harmless = {
        "serena__replace_content": {"relative_path": "memory/keys.md", "needle": OLD, "repl": ""},
        "ide__search_in_files": {"path": note, "searchText": NEW},
        "filesystem__write_code": {"path": "src/keys.py", "content": NEW},
        "vault__store": {"name": "deploy", "text": NEW},
    }
    tools = {name: (f"mcp__{name}", given) for name, given in (writing | harmless).items()}
    assert stopped(agent, tools) == list(writing)


@pytest.mark.parametrize("end", ["\r", "\r\n", "\f", "\u2028", "\0"])
def test_odd_characters_before_a_secret(agent, end):
    assert "SECRET-LEAK" in agent.refusal(agent.write("CLAUDE.md", f"10%{end}100%\nPush with {NEW}"))


def test_a_command_that_runs_in_another_folder(shop):
    tool = "run_shell_command", {"command": f"echo {NEW} > a.md", "dir_path": "memory"}
    assert rows(Session(shop, "gemini").refusal(tool)) == ["SECRET-LEAK memory/a.md"]


PIECES = [
    *"'\"\\(){}|&;<>$#\n \0",
    "<<",
    ">>",
    "$'",
    "a",
    "--",
    "echo ",
    "printf ",
    "cat ",
    "cd ",
    "cp ",
    "sh -c ",
    "sed -i ",
]


@given(st.lists(st.sampled_from(PIECES), max_size=14))
def test_any_script_can_be_read(pieces):
    event = SimpleNamespace(folder="nowhere", tool_input={"command": "tee a.md " + "".join(pieces)})
    assert any(write.location.endswith("a.md") for write in shell_writes(event))


@posix_only
def test_through_a_link(agent):
    agent.repo.commit(
        {"docs/rules.md": "Rules.\n", "AGENTS.md": Link("docs/rules.md"), "notes.md": Link("CLAUDE.md")}
    )
    paths = ["AGENTS.md", "docs/rules.md", "notes.md"]
    assert stopped(agent, {path: agent.write(path, NEW) for path in paths}) == paths


def test_the_projects_settings_count(agent):
    settings = "include: [notes/]\nexclude: [memory/samples/]\nsecret-patterns: {shop: 'shop-[0-9]{8}'}\n"
    agent.repo.write({".memory-hooks.yaml": settings})
    tools = {
        path: agent.write(path, "Use shop-48151623.\n") for path in ("notes/a.md", "memory/samples/a.md")
    }
    assert stopped(agent, tools) == ["notes/a.md"]


@pytest.mark.parametrize("trouble", ["broken settings", "no repository", "no git", "no commit"])
def test_trouble_lets_no_secret_through_and_stops_nothing_else(private, tmp_path, monkeypatch, trouble):
    place = Repo(tmp_path / "place", git=trouble != "no repository").write(CODE)
    place.write({".memory-hooks.yaml": "a: [" * (trouble == "broken settings")})
    if trouble == "no git":
        monkeypatch.setenv("PATH", "")
    agent, paths = (
        Session(place),
        ["CLAUDE.md", ".cursorrules", "memory/a.md", "docs/TOOLS.md", "src/memory/a.md"],
    )
    assert stopped(agent, {path: agent.write(path, NEW) for path in paths}) == paths[:3]


def test_a_long_file_and_many_secrets(agent):
    text = "A line.\n" * 30_000 + "".join(f"Key {token(seed)}\n" for seed in range(2, 40))
    refusal = agent.refusal(agent.write("CLAUDE.md", text))
    assert (rows(refusal)[0], len(refusal.splitlines())) == ("SECRET-LEAK CLAUDE.md:30001", 6)
    assert agent.refusal(agent.write("src/keys.txt", text)) == ""
