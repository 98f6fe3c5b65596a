"""Unmarked paths and lines: what needs proof from git."""

import pytest

from tests.support.harness import Moved, source

CODE = {"src/billing/tax.py": source("tax"), "src/billing/vat.py": source("vat"), "README.md": "Shop.\n"}


def after_deletion(repo, text, name="CLAUDE.md"):
    return repo.commit(CODE | {name: text + "\n"}, {"src/billing/tax.py": None})


@pytest.mark.parametrize(
    "claim",
    [
        "Rates are in `src/billing/tax.py`.",
        "Rates are in src/billing/tax.py, as ever.",
        "税率在src/billing/tax.py里。",
        "| Rates | src/billing/tax.py |\n|---|---|",
        "```bash\npython src/billing/tax.py --all\n```",
        "```\nsrc/\n└── billing/\n    ├── tax.py\n    └── vat.py\n```",
        "Rates are in `billing/tax.py`.",
        "Rates are in `tax.py`.",
        "Per `tax.py`, rates are net.",
        "A alíquota fica no `src/billing/tax.py`.",
        "Rates are in any of `tax.py` and `vat.py`.",
        "Rates are in `./src/billing/tax.py:3`.",
        "Rates are in `src\\billing\\tax.py`.",
        "See `src/billing/{tax,vat}.py`.",
        "`src/billing/tax.py` handles deleted orders.",
        "We removed the cache, and `src/billing/tax.py` reads the table itself.",
        "## Current state (2026-01-05)\n\nRates are in `src/billing/tax.py`.",
    ],
)
def test_claim_is_stopped(repo, claim):
    (finding,) = after_deletion(repo, claim).findings()
    assert (finding["code"], finding["severity"]) == ("DEAD-PATH", "medium")


RECORDS = [
    "We deleted `src/billing/tax.py`.",
    "`src/billing/tax.py` was removed in the spring.",
    "`src/billing/tax.py` -> `src/billing/vat.py`",
    "`src/billing/tax.py` 已删除。",
    "删除了 src/billing/tax.py",
    "~~Rates are in `src/billing/tax.py`.~~",
    "## Changelog\n\n- Tuned `src/billing/tax.py`",
    "## 移行完了\n\n- `src/billing/tax.py`",
    "## 2026-01-05\n\nRates are in `src/billing/tax.py`.",
    "- 2026-01-05: rates are in `src/billing/tax.py`",
    "- [x] Tune `src/billing/tax.py`",
    "- **[Done]** Tune `src/billing/tax.py`",
    "- **M-4** (complete): rates in `src/billing/tax.py`",
    "Blame the deleted v1 `src/billing/tax.py`.",
    "`src/billing/tax.py` を削除",
    "Rates: `src/billing/tax.py` (removed)",
    "Rates: `src/billing/tax.py`. This was removed.",
    "We deleted the cron job + `src/billing/tax.py`.",
    "不再用 `src/billing/tax.py`，改用查表。",
    "`src/billing/tax.py` 已停用。",
    "Removed:\n\n- `src/billing/tax.py`",
    "Read `src/billing/tax.py` if it exists.",
    "The rounding was originally `round_up` in `src/billing/tax.py`.",
]


@pytest.mark.parametrize("record", RECORDS)
def test_record_is_left_alone_unless_asked(repo, record):
    after_deletion(repo, record)
    assert repo.found() == []
    assert repo.codes("--include-history") == ["DEAD-PATH"]


@pytest.mark.parametrize("name", ["memory/2026-01-05.md", "memory/archive/a.md", ".learnings/ERRORS.md"])
def test_a_whole_file_can_be_a_record(repo, name):
    assert after_deletion(repo, "Rates are in `src/billing/tax.py`.", name).found() == []


@pytest.mark.parametrize(
    "account",
    [
        "## Root cause\n\nThe loop in `src/billing/tax.py` never ended.",
        "Measured in `src/billing/tax.py`.",
        "## ADR-006: Rates\n\nRates go in `src/billing/tax.py`.",
        "| Step | Day | Notes |\n|---|---|---|\n| Rates | 2026-01-05 | in `src/billing/tax.py` |",
    ],
)
def test_an_account_of_an_incident_does_not_block(repo, account):
    after_deletion(repo, account)
    assert [finding["severity"] for finding in repo.findings()] == ["low"]


@pytest.mark.parametrize(
    ("name", "head", "severity"),
    [
        ("memory-bank/tasks/rates.md", "**Status:** Pending", "low"),
        ("memory-bank/TASK-012-rates.md", "- Status: Completed", "low"),
        ("memory-bank/activeContext.md", "**Status:** Pending", "medium"),
        ("src/tasks/CLAUDE.md", "# Tasks", "medium"),
    ],
)
def test_a_ticket_does_not_block(repo, name, head, severity):
    after_deletion(repo, f"{head}\n\nRates are in `src/billing/tax.py`.", name)
    assert [finding["severity"] for finding in repo.findings("--select", "DEAD-PATH")] == [severity]


@pytest.mark.parametrize("kind", ["each region's", "a", "its own", "the per-region"])
def test_a_kind_of_file_is_no_one_file(repo, kind):
    assert after_deletion(repo, f"Rates go in {kind} `tax.py`.").found() == []


def test_look_alikes(repo):
    text = """\
        Built on Node.js and/or Vue.js, from acme/shop, with `@scope/pkg` and `vendor-x/model-2.5`.
        Serves `/api/v1/users` as application/json to 10.0.0.0/8.
        Name them `src/billing/X.py`, `src/billing/<id>.py`, `src/billing/YYYY-MM-DD.py` or `path/to/file.py`.
        The build writes `dist/app.js`, and the other project has `lib/other/main.c`.
        Keep `README.md/LICENSE.md` in step.
        Settings are in `~/.config/shop/a.toml`.
    """
    assert repo.commit(CODE | {".gitignore": "dist/\n", "CLAUDE.md": text.replace("    ", "")}).found() == []


def test_a_file_that_is_now_ignored_is_unverified(repo):
    repo.commit({"conf/local.json": "{}\n", "conf/a.json": "[]\n", "CLAUDE.md": "See `conf/local.json`.\n"})
    repo.commit({"conf/local.json": None, ".gitignore": "local.json\n"})
    report = repo.run("--json").json
    assert (report["findings"], report["stats"]["unverified"]) == ([], 1)


def test_renames_are_followed_to_the_end(repo):
    repo.commit(CODE | {"CLAUDE.md": "See `src/billing/tax.py`.\n"})
    repo.commit({"src/rates.py": Moved("src/billing/tax.py")}, {"lib/rates.py": Moved("src/rates.py")})
    assert "was moved to `lib/rates.py`" in repo.findings()[0]["message"]


def test_a_moved_folder(repo):
    repo.commit(CODE | {"CLAUDE.md": "See `src/billing/`.\n"}, {"src/money": Moved("src/billing")})
    assert "was moved to `src/money`" in repo.findings()[0]["message"]


def test_a_tail_does_not_hide_a_move(repo):
    repo.commit({"docs/ui.md": source("ui"), "CLAUDE.md": "See `docs/ui.md`.\n"})
    assert repo.commit({"apps/web/docs/ui.md": Moved("docs/ui.md")}).codes() == ["DEAD-PATH"]


def test_a_nested_file_speaks_from_its_own_folder(repo):
    repo.commit(
        {"web/lib/a.ts": source("a"), "web/lib/b.ts": source("b"), "web/CLAUDE.md": "See `lib/a.ts`.\n"}
    )
    assert repo.found() == []
    assert "`web/lib/a.ts` was deleted" in repo.commit({"web/lib/a.ts": None}).findings()[0]["message"]


def test_a_bare_name_needs_to_have_meant_our_file(repo):
    repo.commit(CODE, {"src/billing/tax.py": None}, {}, {"CLAUDE.md": "Their SDK has `tax.py`.\n"})
    assert repo.found() == []


def test_without_proof_a_path_is_only_missing(repo):
    (finding,) = repo.commit(CODE | {"CLAUDE.md": "See `src/billing/taxx.py`.\n"}).findings()
    assert (finding["code"], finding["severity"]) == ("MISSING-PATH", "low")
    assert "src/billing/tax.py" in finding["suggestion"]


def test_local_paths_are_tested_only_on_request(folder, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "here.txt").touch()
    folder.write({"MEMORY.md": "`~/here.txt`\n`~/gone.txt`\n"})
    assert folder.found() == []
    assert folder.found("--local-paths") == ["MISSING-PATH MEMORY.md:2"]


def test_line_drift(repo):
    repo.commit({"a.py": source("rate"), "MEMORY.md": "`a.py:2`\n`a.py:5-6`\n`a.py:9`\n"})
    moved = source("rate").replace("rate_3 = 3\n", "rate_3 = 3\nimport os\n").replace("rate_8 = 8", "pass")
    messages = [finding["message"].partition(" (")[0] for finding in repo.commit({"a.py": moved}).findings()]
    assert messages == [
        "the code at `a.py:5-6` is now at `a.py:6-7`",
        "the code at `a.py:9` has changed since this was written",
    ]


def test_a_line_written_after_the_move_has_not_drifted(repo):
    repo.commit({"a.py": source("a"), "MEMORY.md": "Notes.\n"}, {"a.py": "import os\n" + source("a")})
    assert repo.commit({"MEMORY.md": "Notes.\n`a.py:2`\n"}).found() == []


def test_a_remark_that_wraps_in_a_tree_is_no_entry(repo):
    tree = "```\nsrc/\n  billing/   (rates, as in\n             other.py)\n```\n"
    assert repo.commit(CODE | {"CLAUDE.md": tree}).found() == []


def test_a_later_line_in_another_language_than_its_note_does_not_block(repo):
    note = (
        "".join(f"Keep note {number} short.\n" for number in range(60))
        + "\n- `src/billing/tax.py`: supprimé\n"
    )
    repo.commit(CODE, {"src/billing/tax.py": None}, {"CLAUDE.md": note})
    assert [finding["severity"] for finding in repo.findings()] == ["low"]


@pytest.mark.parametrize(
    ("note", "path"),
    [
        ("Branches are `feature/<name>`.", "feature/a.py"),
        ("### ブランチ戦略\n\n- **docs/**: 文書の更新", "docs/a.md"),
        ("Import from `@session/*`.", "src/session/a.ts"),
        ("Work on the `docs/site` branch.", "docs/site/a.md"),
        ("In `%APPDATA%\\acme`:\n\n- `jobs.json`", "data/jobs.json"),
        ("The bucket `s3://acme/state/` has `jobs.json`.", "data/jobs.json"),
    ],
)
def test_a_branch_or_a_file_elsewhere_is_not_its_namesake_here(repo, note, path):
    assert repo.commit({path: source("a"), "CLAUDE.md": note}, {path: None}).found() == []


@pytest.mark.parametrize(
    "note",
    [
        "## What not to do\n\n- Run `src/billing/tax.py`",
        "```sh\n# Don't do this\npython src/billing/tax.py\n```",
        "`src/billing/tax.py` is wrong.",
        "Par exemple `src/billing/tax.py`.",
        "Kurze Namen, z. B. `src/billing/tax.py`.",
        "例: `src/billing/tax.py`",
    ],
)
def test_an_example_or_a_prohibition_neither_blocks_nor_is_fixed(repo, note):
    repo.commit(CODE | {"CLAUDE.md": note}, {"lib/tax.py": Moved("src/billing/tax.py")})
    assert (repo.run("--fix").code, repo.read("CLAUDE.md")) == (0, note)


SKILL = "---\nname: ship\ndescription: Ships.\n¤---\nRecords are in `docs/adr/`. Run `tools/ship/run.py`.\n"


@pytest.mark.parametrize(
    ("field", "others", "severity"),
    [
        ("", {}, "medium"),
        ("license: MIT\n", {}, "low"),
        ("", {".claude/skills/ship/LICENSE.txt": "MIT\n"}, "low"),
        ("", {"skills-lock.json": '{"skills": {"ship": {}}}'}, "low"),
    ],
)
def test_in_a_skill_from_elsewhere_only_a_long_path_blocks(repo, field, others, severity):
    targets = {"docs/adr/a.md": "A.\n", "tools/ship/run.py": "a = 1\n"}
    repo.commit({".claude/skills/ship/SKILL.md": SKILL.replace("¤", field)} | targets | others)
    found = repo.commit(dict.fromkeys(targets)).findings()
    assert [finding["severity"] for finding in found] == [severity, "medium"]


def test_a_name_that_moved_with_its_folder_is_still_in_it(repo):
    repo.commit({"CLAUDE.md": "In `wiring/`, see `SETUP.md`.\n", "a/wiring/SETUP.md": source("a")})
    assert repo.commit({"b/wiring/SETUP.md": Moved("a/wiring/SETUP.md")}).found() == []


@pytest.mark.parametrize(
    "note",
    [
        "- `src/billing/sync.py`: the generator. It never existed.",
        "Migrations are named `src/billing/YYYYMMDD_what.py`.",
        "Run `pytest src/billing/test_file.py`, or `pytest src/billing/tax.py::test_name`.",
        "Run `lint file=src/billing/cook.py`.",
        "```\nsrc/billing/   - bindings (Go, Node.js)\n```",
    ],
)
def test_a_path_that_is_not_said_to_be_there_is_not_missing(repo, note):
    assert repo.commit(CODE | {"CLAUDE.md": note}).found() == []


@pytest.mark.parametrize("was_a_claim", [False, True])
@pytest.mark.parametrize(
    "line",
    [
        "Tiedosto `¤` on poistettu.",
        "Файл `¤` больше не нужен.",
        "`¤` 파일은 없앴다.",
        "- `¤`: kaldırıldı",
        "We waved `¤` goodbye.",
        "Start in `¤`, or so we thought.",
    ],
)
def test_a_line_written_by_the_change_that_removed_its_target_never_blocks(repo, line, was_a_claim):
    path = "src/billing/tax.py"
    repo.commit(CODE | {"CLAUDE.md": f"Rates are in `{path}`.\n" if was_a_claim else "Notes.\n"})
    repo.stage({path: None, "CLAUDE.md": line.replace("¤", path) + "\n"})
    assert (repo.run("--staged").code, repo.commit({}).run().code) == (0, 0)


def test_a_line_in_any_language_blocks_the_change_that_makes_it_false(repo):
    repo.commit(CODE | {"CLAUDE.md": "Verot lasketaan tiedostossa `src/billing/tax.py`.\n"})
    assert repo.stage({"src/billing/tax.py": None}).run("--staged").code == 1


@pytest.mark.parametrize(
    ("member", "code", "severity"),
    [
        (".gitkeep", "", "low"),
        ("TASK-1.md", 'scan("work/tasks")\n', "low"),
        ("TASK-1.md", "", "medium"),
        ("TASK-1.md", "# once in work/tasks\n", "medium"),
        ("job.py", 'scan("work/tasks")\n', "medium"),
    ],
)
def test_a_working_folder_that_is_only_empty_does_not_block(repo, member, code, severity):
    repo.commit({"CLAUDE.md": "Tickets live in `work/tasks/`.\n", f"work/tasks/{member}": "", "a.py": code})
    repo.commit({"work/tasks/ABOUT.md": ""} if member == "job.py" else {})
    assert [f["severity"] for f in repo.stage({"work": None}).findings("--staged")] == [severity]


def test_a_folder_is_not_the_program_of_its_name(repo):
    repo.commit({"CLAUDE.md": "## `server/`\n", "server/main.go": source("a"), "server/server": "ELF"})
    assert repo.commit({"server/server": None}).found() == []


@pytest.mark.parametrize(
    ("written", "gone", "kept"),
    [
        ("test_{a,b}.py", "test_a.py", "test_b.py"),
        ("{cart,tax}_test.go", "tax_test.go", "cart_test.go"),
        ("{read,writ}er.rb", "writer.rb", "reader.rb"),
        ("Order{,Line}.java", "OrderLine.java", "Order.java"),
        ("v{1,2}/api.ts", "v1/api.ts", "v2/api.ts"),
    ],
)
def test_a_commit_sees_a_file_that_only_a_brace_list_names(repo, written, gone, kept):
    repo.commit({"AGENTS.md": f"See `src/{written}`.\n", f"src/{gone}": "1\n", f"src/{kept}": "2\n"})
    assert repo.stage({f"src/{gone}": None}).found("--staged") == ["DEAD-PATH AGENTS.md:1"]


@pytest.mark.parametrize(
    ("words", "severity"),
    [
        ("Records are in", "medium"),
        ("The store lives in", "medium"),
        ("Record each decision in", "low"),
        ("Outputs are in", "low"),
    ],
)
def test_a_folder_that_is_written_to_may_come_back(repo, words, severity):
    repo.commit({"CLAUDE.md": f"{words} `docs/adr/`.\n", "docs/adr/a.md": "A.\n"})
    assert [f["severity"] for f in repo.stage({"docs": None}).findings("--staged")] == [severity]


def test_a_trees_top_may_be_the_project_though_a_folder_has_its_name(repo):
    tree = "```\nyard/\n├── yard/\n├── tests/\n├── docs/\n└── tool/\n```\n"
    files = {f"{folder}/a.py": source(folder) for folder in ("yard", "docs", "tool", "yard/tests")}
    repo.commit(files, {"tests/a.py": Moved("yard/tests/a.py")}, {"CLAUDE.md": tree})
    assert repo.findings() == []
    assert repo.commit({"tool/a.py": None}).found() == ["DEAD-PATH CLAUDE.md:6"]


def test_a_web_sites_route_is_no_folder_that_went_before_it_was_written(repo):
    repo.commit({"guides/sea/a.py": source("a")}, {"src/a.py": Moved("guides/sea/a.py")}, {"b.py": "b\n"})
    assert repo.commit({"CLAUDE.md": "Link to [the sea](/guides/sea).\n"}).findings() == []


def test_when_any_does_not_make_a_path_optional(repo):
    repo.commit({"CLAUDE.md": "It stops (via `src/a.ts`) when any of them is unset.\n", "src/a.ts": "a\n"})
    assert repo.stage({"src/a.ts": None}).found("--staged") == ["DEAD-PATH CLAUDE.md:1"]


def test_a_skill_from_elsewhere_may_name_any_projects_instructions(repo):
    skill = "---\nname: trim\ndescription: Trims notes.\nlicense: MIT\n---\nIt shortens `CLAUDE.md`.\n"
    repo.commit({".claude/skills/trim/SKILL.md": skill, "CLAUDE.md": "Be brief.\n"})
    assert "DEAD-PATH" not in repo.stage({"CLAUDE.md": None}).codes("--staged")


def test_a_folder_of_generated_code_may_be_made_again(repo):
    repo.commit({"CLAUDE.md": "Assets are in `lib/generated/`.\n", "lib/generated/a.dart": "a\n"})
    found = repo.stage({"lib/generated/a.dart": None}).findings("--staged")
    assert [finding["severity"] for finding in found] == ["low"]


@pytest.mark.parametrize(("suffix", "first"), [("rs", "mod"), ("py", "__init__"), ("ts", "index")])
def test_a_module_that_became_a_package_is_not_its_new_namesake_elsewhere(repo, suffix, first):
    note = f"| `main.{suffix}` | Starts |\n|---|---|\n| `cart.{suffix}` | Adds up |\n"
    repo.commit(
        {"CLAUDE.md": note, f"src/main.{suffix}": source("main"), f"src/cart.{suffix}": source("cart")}
    )
    parts = {f"src/cart/{first}.{suffix}": "a\n", f"src/config/cart.{suffix}": "b\n"}
    (finding,) = repo.stage(parts | {f"src/cart.{suffix}": None}).findings("--staged")
    assert finding["message"].startswith(f"`src/cart.{suffix}` was replaced by `src/cart/`")
    assert (finding["severity"], finding["fixable"]) == ("medium", False)


def test_a_folder_that_was_there_already_does_not_replace_a_module(repo):
    repo.commit({"CLAUDE.md": "See `src/cart.rs`.\n", "src/cart.rs": source("cart"), "src/cart/a.rs": "a\n"})
    (finding,) = repo.stage({"src/cart.rs": None}).findings("--staged")
    assert finding["message"].startswith("`src/cart.rs` was deleted")


@pytest.mark.parametrize(
    ("line", "severity"),
    [
        ("Guides: `docs/old.md`, `docs/a.md`", "low"),
        ("Sunset: `docs/a.md` and `docs/old.md`", "low"),
        ("Verwijderd: `docs/old.md`", "low"),
        ("See also: `docs/a.md`, `docs/old.md`", "medium"),
        ("Guides: `docs/old.md` holds the rules.", "medium"),
    ],
)
def test_a_label_alone_does_not_say_that_a_long_gone_path_is_in_use(repo, line, severity):
    repo.commit({"docs/old.md": "Old.\n", "docs/a.md": "A.\n"}, {"docs/old.md": None})
    assert [f["severity"] for f in repo.commit({"CLAUDE.md": line + "\n"}).findings()] == [severity]


def test_a_label_points_at_each_rare_name_of_its_run(repo):
    repo.commit({"OLD_RULES.md": "Old.\n", "README.md": "A.\n"}, {"OLD_RULES.md": None})
    assert repo.commit({"CLAUDE.md": "Guides: README.md, OLD_RULES.md\n"}).codes() == ["DEAD-PATH"]
