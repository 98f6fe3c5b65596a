import pytest

from tests.support.agent_files import SKILL, front, told
from tests.support.harness import Link, lines, posix_only

RULE, SUBAGENT = ".claude/rules/a.md", ".claude/agents/ops.md"
CLAUDE_SKILL, CODEX_SKILL = ".claude/skills/ship/SKILL.md", ".agents/skills/ship/SKILL.md"
COPILOT, CURSOR = {".github/copilot-instructions.md": "A.\n"}, {".cursorrules": "A.\n"}


def found(root, files):
    return told(root.write(files), "NOT-LOADED")


@pytest.mark.parametrize(
    ("path", "right"),
    [
        ("agents.md", "AGENTS.md"),
        ("Claude.md", "CLAUDE.md"),
        ("CLAUDE.md.txt", "CLAUDE.md"),
        (".gemini/GEMINI.md", "GEMINI.md"),
        (".codex/AGENTS.md", "AGENTS.md"),
        ("copilot-instructions.md", ".github/copilot-instructions.md"),
        (".github/workflows/copilot-instructions.md", ".github/copilot-instructions.md"),
        (".github/copilot/copilot-instructions.md", ".github/copilot-instructions.md"),
        (".github/copilot_instructions.md", ".github/copilot-instructions.md"),
        (".github/instructions/a.md", ".github/instructions/a.instructions.md"),
        (".cursor/rules/a.md", ".cursor/rules/a.mdc"),
        (".claude/rules/a.mdc", ".claude/rules/a.md"),
        (".claude/rules/a.MD", ".claude/rules/a.md"),
        (".claude/command/a.md", ".claude/commands/a.md"),
        (".claude/skills/ship.md", CLAUDE_SKILL),
        (".claude/skills/ship/skill.md", CLAUDE_SKILL),
        (".claude/skills/ship/ship.md", CLAUDE_SKILL),
        (".claude/skills/group/ship/SKILL.md", ".claude/skills/ship/"),
    ],
)
def test_a_wrong_name_or_place(folder, path, right):
    assert found(folder, {path: SKILL}) == [f"medium {path}"]
    assert f"to `{right}`" in folder.findings()[0]["suggestion"]


@pytest.mark.parametrize(
    ("path", "others"),
    [
        ("agents.md", COPILOT),
        (".claude/skills/group/ship/SKILL.md", CURSOR),
        (".cursor/rules/a.md", {"CLAUDE.md": "@.cursor/rules/a.md\n"}),
        (".cursor/rules/a.md", {"CLAUDE.md": "Read `.cursor/rules/a.md`.\n"}),
        (".cursor/rules/a.md", {"opencode.json": '{"instructions": [".cursor/rules/*.md"]}'}),
        (".cursor/rules/a.md", {".cursor/rules/a.mdc": "A.\n"}),
        (".claude/skills/ship.md", {".claude/commands/ship.md": SKILL}),
        (".kiro/steering/a.txt", {}),
    ],
    ids=["any case", "any depth", "imported", "pointed to", "configured", "a spare", "a twin", "hearsay"],
)
def test_low_where_it_is_read_all_the_same(folder, path, others):
    assert found(folder, {path: SKILL} | others) == [f"low {path}"]


@pytest.mark.parametrize(
    "files",
    [
        dict.fromkeys(
            (".cursor/rules/README.md", ".claude/skills/README.md", ".claude/agents/README.md"), "A.\n"
        ),
        {"docs/agents.md": "A.\n", "AGENT.md": "A.\n", ".claude/agents/shared/style.md": "A.\n"},
        {
            CLAUDE_SKILL: SKILL,
            ".claude/skills/ship/part/SKILL.md": SKILL,
            ".claude/skills/ship/skill-notes.md": SKILL,
        },
        {".agents/skills/group/ship/SKILL.md": SKILL, ".github/prompts/ci.md": "A.\n"},
        {".zshrc": "", ".codex/AGENTS.md": "A.\n"},
        {"CLAUDE.md": "@.claude/skills/notes.md\n", ".claude/skills/notes.md": "A.\n"},
        {CLAUDE_SKILL: "# Ship it\n"},
        {".github/skills/testing/ship/SKILL.md": SKILL, ".opencode/skills/ship.md": SKILL},
        {f"{rules}/a.markdown": "A.\n" for rules in (".clinerules", ".roo/rules-code", ".kilocode/rules")},
        {"templates/copilot-instructions.md": "A.\n", ".claude/skills/a/copilot-instructions.md": "A.\n"},
        {".cursor/rules/a.mdc": front("alwaysApply: true") + "\n---\nNote: be brief\n---\n"},
        {RULE: front("paths: **/*.ts", "description: a: b"), ".claude/rules/b.md": "A.\n\n---\n\nB: c\n"},
        {".cursor/rules/a.mdc": front("description:", "globs: **/*.ts,*.tsx", "alwaysApply: false")},
    ],
)
def test_as_it_should_be(folder, files):
    assert found(folder, files) == []


@pytest.mark.parametrize(
    "field",
    [
        "description: Use when: asked",
        "description: `a` b",
        "argument-hint: [a] [b]",
        "x: [",
        "description: >\n  a: b",
    ],
)
def test_yaml_that_the_agents_forgive(folder, field):
    text = front("name: ship", "description: Ship", field)
    assert found(folder, {SUBAGENT: text, CLAUDE_SKILL: text, CODEX_SKILL: text}) == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (SUBAGENT, front("name: ops"), "medium {}:1:1"),
        (SUBAGENT, "Run things.\n", "medium {}"),
        (SUBAGENT, "\n" + SKILL, "medium {}:2:1"),
        (SUBAGENT, "---\nname: ops\ndescription: Runs\n", "medium {}:1:1"),
        (SUBAGENT, front("name: ops", "description: Runs", "on two lines", "model: a"), "medium {}:4:1"),
        (SUBAGENT, front("name: ops", 'description: "a" and "b"'), "medium {}:3:1"),
        (CLAUDE_SKILL, "\n" + SKILL, "low {}:2:1"),
        (CODEX_SKILL, SKILL.encode("utf-8-sig"), "medium {}:1:1"),
        (CODEX_SKILL, front("name: " + "a" * 65, "description: Ship"), "medium {}:2:1"),
        (".gemini/skills/a/SKILL.md", front("description: Ship"), "medium {}:1:1"),
        (".gemini/agents/a.md", front("name: a", "description: b", "color: red"), "medium {}:4:1"),
        (".codex/agents/a.toml", 'name = "a"\n', "medium {}"),
        (RULE, front("paths:", '  - "./src/**"'), "medium {}:3:1"),
        (RULE, front("paths: [src/**/*.{ts,tsx}]"), "medium {}:2:1"),
        (RULE, front('paths: ["src/[a/**"]'), "medium {}:2:1"),
        (RULE, front('paths: ["./lib/**", "src/**"]'), "low {}:2:1"),
        (RULE, front("paths:", "  - **/*.py"), "low {}:3:1"),
        (RULE, front("description: a", "globs: src/**"), "low {}:3:1"),
        (RULE, front("paths: []"), "low {}:2:1"),
        (RULE, "\n" + front("paths: src/**"), "low {}:2:1"),
        (".cursor/rules/a.mdc", front("paths: src/**"), "low {}:2:1"),
        (".cursor/rules/a.mdc", "---\nalwaysApply: false\n---\n\n" + front("globs: '*'"), "medium {}:5:1"),
        (".cursor/rules/a.mdc", "---\nalwaysApply: true\n---\n" + front("description: a"), "low {}:4:1"),
        (CLAUDE_SKILL, "---\nname: ship\n---\n" + SKILL, "low {}:4:1"),
    ],
)
def test_front_matter(folder, path, text, expected):
    assert found(folder, {path: text}) == [expected.format(path)]


@pytest.mark.parametrize(
    "path", [".windsurf/rules/a.mdc", ".roo/skills/group/ship/SKILL.md", ".vscode/copilot-instructions.md"]
)
def test_what_the_maker_does_not_rule_out_is_low(folder, path):
    assert found(folder, {path: SKILL}) == [f"low {path}"]


def test_a_skill_that_one_of_two_agents_loses(folder):
    files = {CODEX_SKILL: SKILL.encode("utf-8-sig"), "GEMINI.md": "A.\n"}
    assert found(folder, files) == [f"low {CODEX_SKILL}:1:1"]


def test_a_flattened_link(folder):
    assert found(folder, {"AGENTS.md": "A.\n", "CLAUDE.md": "AGENTS.md"}) == ["medium CLAUDE.md:1:1"]
    assert "`@AGENTS.md`" in folder.findings()[0]["suggestion"]


@pytest.mark.parametrize(
    ("files", "hidden"),
    [
        ({"CLAUDE.md": "Be brief.\n"}, ["AGENTS.md"]),
        ({"CLAUDE.md": "@AGENTS.md\n"}, []),
        ({".claude/CLAUDE.md": "@a.md\n", ".claude/a.md": "@../AGENTS.md\n"}, []),
        ({"CLAUDE.md": lines(3) + "More.\n"}, []),
        ({"CLAUDE.md": "Be brief.\n", "AGENTS.md": "Read CLAUDE.md.\n"}, []),
        ({"CLAUDE.md": "@AGENTS.md\n", "web/AGENTS.md": "Web.\n"}, ["web/AGENTS.md"]),
        ({"CLAUDE.md": "@AGENTS.md\n", ".claude/skills/a/AGENTS.md": "Web.\n"}, []),
        ({"AGENTS.override.md": ""}, ["AGENTS.md"]),
    ],
)
def test_a_hidden_agents_md(folder, files, hidden):
    assert found(folder, {"AGENTS.md": lines(3)} | files) == [f"low {path}" for path in hidden]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("GEMINI.md", "Read @docs/a.md.", ["medium GEMINI.md:1:7"]),
        ("GEMINI.md", "@docs/a.md#top", ["medium GEMINI.md:1:2"]),
        ("GEMINI.md", "**@docs/a.md**", ["medium GEMINI.md:1:4"]),
        ("GEMINI.md", "@docs/a.md\nAs @docs/a.md, or `@docs/b.mdc`. Ask @docs, or me@docs/b.mdc.", []),
        ("CLAUDE.md", "Read @docs/a.md.", []),
        ("CLAUDE.md", "Style (@docs/a.md)", ["low CLAUDE.md:1:9"]),
        ("CLAUDE.md", "@docs/b.mdc", ["medium CLAUDE.md:1:2"]),
        ("AGENTS.md", "@docs/a.md", []),
        ("AGENTS.override.md", "@docs/a.md\n@docs/a.md", ["low AGENTS.override.md:1:2"]),
    ],
)
def test_imports(folder, path, text, expected):
    assert found(folder, {path: text + "\n", "docs/a.md": "A.\n", "docs/b.mdc": "B.\n"}) == expected


def test_an_import_too_deep(repo):
    repo.commit({f"{n}.md": f"@{n + 1}.md\n" for n in range(1, 5)} | {"5.md": "A.\n", "CLAUDE.md": "@2.md\n"})
    assert repo.found() == []
    assert told(repo.stage({"CLAUDE.md": "@1.md\n"}), "NOT-LOADED", "--staged") == ["medium 4.md:1:2"]


@posix_only
def test_one_file_for_three_agents(folder):
    files = {"AGENTS.md": "Read @a.md.\n", "a.md": "A.\n", "CLAUDE.md": Link("AGENTS.md")}
    assert found(folder, files) == []
    assert found(folder, {"GEMINI.md": Link("AGENTS.md")}) == ["low AGENTS.md:1:7"]


def test_a_commit_answers_for_hiding_a_file_that_it_does_not_touch(repo):
    repo.commit({"AGENTS.md": "Use tabs.\n", "CLAUDE.md": "@AGENTS.md\n"}).run()
    assert told(repo.stage({"CLAUDE.md": "Be brief.\n"}), "NOT-LOADED", "--staged") == ["low AGENTS.md"]


def test_front_matter_may_be_indented_as_a_whole(repo):
    skill = "---\n  name: ship\n  description: Ships it.\n---\nShip.\n"
    assert repo.commit({".agents/skills/ship/SKILL.md": skill}).findings() == []


@pytest.mark.parametrize(("length", "codes"), [(10, ["NOT-LOADED"]), (80, [])])
def test_a_full_guide_for_each_agent_is_no_fault(repo, length, codes):
    guides = {name: "".join(f"- {name} rule {n}\n" for n in range(length)) for name in ("CLAUDE", "AGENTS")}
    repo.commit({f"{name}.md": text for name, text in guides.items()})
    assert [found["code"] for found in repo.findings()] == codes
