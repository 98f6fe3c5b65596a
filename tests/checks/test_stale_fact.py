"""STALE-FACT."""

import pytest

from memory_hooks.facts.manifests.ranges import parse_ranges, parse_version
from tests.support.drift import NOTE, after, blocking, commit_named, grades, replaced, told
from tests.support.harness import Moved, source

BLOCKS, LOW = ["medium STALE-FACT"], ["low STALE-FACT"]
REACT = '{"dependencies": {"react": "^¤"}}'
PYTHON = "project.requires-python = '>=¤'"
TALLY = '[package]\nname = "tally"\nversion = "¤"\n'
WRAPPER = ("gradle/wrapper/gradle-wrapper.properties", "distributionUrl=gradle-¤-bin.zip\n")
ADVICE = "update the value, or name the file that holds it and drop the value"


def test_the_findings_have_their_places_their_commit_and_the_new_values(repo):
    def tree(react, rows, port):
        return {"package.json": REACT.replace("¤", react), "a.py": f"MAX_ROWS = {rows}\nrun(port={port})\n"}

    repo.commit(tree("18.2.0", 40, 8080) | {NOTE: "Uses React 18.\n\n`MAX_ROWS` is 40, on port 8080.\n"})
    found = repo.commit(tree("19.0.0", 60, 9090)).findings()
    when = f"replaced in {commit_named(repo)}"
    assert [told(finding)[:2] for finding in found] == [
        (
            "CLAUDE.md:1:6 medium STALE-FACT",
            f"`React 18` is out of date: `package.json` has `^19.0.0` (see package.json:1, {when})",
        ),
        ("CLAUDE.md:3:2 medium STALE-FACT", f"`MAX_ROWS` is `60`, not `40` (see a.py:1, {when})"),
        ("CLAUDE.md:3:27 medium STALE-FACT", f"port `8080` is now `9090` in `a.py` (see a.py:2, {when})"),
    ]
    assert {finding["suggestion"] for finding in found} == {ADVICE}


VERSIONS = [
    ("Le projet utilise React 18.", "package.json", REACT, "18.2.0", "19.0.0"),
    ("Python 3.11+", "pyproject.toml", '[project]\nrequires-python = ">=¤"\n', "3.11", "3.12"),
    ("- **Language**: Go 1.24", "go.mod", "module a\n\ngo ¤\n", "1.24.1", "1.25.0"),
    ("Uses axum 0.7.", "Cargo.toml", '[dependencies]\naxum = "¤"\n', "0.7", "0.8"),
    ("Runs on Node 20.", ".nvmrc", "v¤\n", "20", "22"),
    ("- Gradle 8.3.1", *WRAPPER, "8.3.1", "9.0.0"),
    ("Targets .NET 8.", "a.csproj", "<TargetFramework>net¤</TargetFramework>\n", "8.0", "9.0"),
    ("- Java 17", "pom.xml", "<java.version>¤</java.version>\n", "17", "21"),
    ("- PostgreSQL 15", "compose.yml", "image: postgres:¤-alpine\n", "15", "17"),
    ("- Rust 1.80", "rust-toolchain.toml", '[toolchain]\nchannel = "¤"\n', "1.80.0", "1.85.0"),
    ("- Terraform 1.5", ".terraform-version", "¤\n", "1.5.7", "1.9.0"),
    ("- Node 20", "mise.toml", '[tools]\nnode = "¤"\n', "20", "22"),
    ("- pnpm 9.1.0", "package.json", '{"packageManager": "pnpm@¤"}', "9.1.0", "10.2.0"),
    ("| React | 18 |\n|---|---|", "package.json", REACT, "18.2.0", "19.0.0"),
    ("- The web app (React 18)", "package.json", REACT, "18.2.0", "19.0.0"),
    ("- Angular 17", "package.json", '{"dependencies": {"@angular/core": "^¤"}}', "17.0.0", "19.0.0"),
    ("Uses Django 5.2.", "requirements.txt", "django>=4.2¤\n", "", ",<5"),
    ("- **Python 3.11+**: Required for the latest syntax", "pyproject.toml", PYTHON, "3.11", "3.12"),
    ("Uses Python 3.11.", "pyproject.toml", PYTHON, "3.10", "3.10,!=3.11.*"),
    ("- Laravel 11", "composer.json", '{"require": {"laravel/framework": "~¤"}}', "11.0", "12.0"),
]
OWN_VERSIONS = [
    ("# A\n\nB.\n\n## Current state\n\n- v2.3.0, in daily use", "Cargo.toml", TALLY, "2.3.0", "2.4.0"),
    ("Current version: 1.4.0", "pyproject.toml", '[project]\nversion = "¤"\n', "1.4.0", "1.5.0"),
    ("Current release: v2.0.1", "pubspec.yaml", "version: ¤+7\n", "2.0.1", "2.1.0"),
    ("当前版本：0.3.0", "VERSION", "¤\n", "0.3.0", "0.4.0"),
    ("# Tally v2.3.0", "Cargo.toml", TALLY, "2.3.0", "2.3.1"),
    ("# Shop Front (v2.3.0)", "Cargo.toml", TALLY, "2.3.0", "2.4.0"),
    ("Version: 2.3.0", "DESCRIPTION", "Package: tally\nVersion: ¤\n", "2.3.0", "2.3.1"),
    ("Version: 2.3.0", "a.csproj", "    <Version>¤</Version>\n", "2.3.0", "2.4.0"),
]
VALUES = [
    ("`MAX_RETRIES` is 3.", "net.py", "MAX_RETRIES = ¤\n", "3", "5"),
    ("`TIMEOUT_MS` = 30 s", "net.ts", "export const TIMEOUT_MS = ¤;\n", "30_000", "45_000"),
    ("`pageSize` is 20.", "net.go", "package a\n\nconst pageSize = ¤\n", "20", "50"),
    ("| `MAX_ROWS` | 40 |\n|---|---|", "a.h", "#define MAX_ROWS ¤\n", "40", "60"),
    ("`max_rows: 40`", "config.yaml", "max_rows: ¤\n", "40", "60"),
    ("A page has at most 40 rows (`MAX_ROWS`).", "a.py", "MAX_ROWS = ¤\n", "40", "60"),
    ("`MAX_ROWS` vaut 40.", "a.py", "MAX_ROWS = ¤\n", "40", "60"),
]
PORTS = [
    ("The API listens on port 8080.", "compose.yaml", 'ports:\n  - "¤:80"\n', "8080", "9090"),
    ("服务端口 8080", "application.yml", "server:\n  port: ¤\n", "8080", "8081"),
    ("Le serveur écoute sur localhost:8080.", "Dockerfile", "EXPOSE ¤\n", "8080", "8081"),
    ("It is on `:8080`.", "main.go", 'http.ListenAndServe(":¤", nil)\n', "8080", "9090"),
    ("Port: 3000", "package.json", '{"scripts": {"dev": "next dev -p ¤"}}', "3000", "3100"),
    ("| Service | Port |\n|---|---|\n| API | 8080 |", ".env.example", "API_PORT=¤\n", "8080", "8081"),
    ("ポート 8080 で起動する。", "a.js", "app.listen(¤)\n", "8080", "8081"),
]


@pytest.mark.parametrize(("claim", "path", "text", "old", "new"), VERSIONS + OWN_VERSIONS + VALUES + PORTS)
def test_a_bump_is_stopped_at_the_memory_that_quotes_it(repo, claim, path, text, old, new):
    found = replaced(repo, claim, path, text, old, new)
    assert (grades(found), found[0]["related"][0]["path"]) == (BLOCKS, path)


@pytest.mark.parametrize(
    ("claim", "path", "text", "old", "new"),
    [
        ("Uses React 18.2.0.", "package.json", REACT, "18.2.0", "18.2.1"),
        ("Uses React 18.2.", "package.json", REACT, "18.2.0", "18.3.0"),
        ("- Gradle 8.3.1", *WRAPPER, "8.3.1", "8.3.2"),
        ("- **react**: ^18.2.0", "package.json", REACT, "18.2.0", "18.3.0"),
        ("Return `isError: true`.", "src/tool.ts", "reply({\n  isError: ¤,\n})\n", "true", "false"),
        ("Pass `page_size=3`.", "a.py", "def f(page_size=¤):\n    pass\n", "3", "5"),
    ],
)
def test_a_step_within_a_major_version_or_an_argument_is_low(repo, claim, path, text, old, new):
    assert grades(replaced(repo, claim, path, text, old, new)) == LOW


@pytest.mark.parametrize(
    ("claim", "path", "text", "old", "new"),
    [
        ("Use pattern matching where possible (Python 3.11+)", "pyproject.toml", PYTHON, "3.11", "3.12"),
        ("Slice 14 (`react@18.2.0`): the watcher.", "package.json", REACT, "18.2.0", "19.0.0"),
        (
            "Lists came with React 18.1.0. Forms came with React 18.2.0.",
            "package.json",
            REACT,
            "18.2.0",
            "19.0.0",
        ),
    ],
)
def test_a_version_that_may_date_a_feature_does_not_block(repo, claim, path, text, old, new):
    assert blocking(replaced(repo, claim, path, text, old, new)) == []


STILL_TRUE = [
    ("Uses Python 3.12.", "pyproject.toml", PYTHON, "3.10", "3.10,!=3.11.0"),
    ("- React 18: not for new pages", "package.json", REACT, "18.2.0", "19.0.0"),
    ("Uses React 18.", "package.json", REACT, "18.2.0", "18.3.0"),
    ("Needs Node 18+.", ".nvmrc", "¤\n", "18", "22"),
    ("Since v2.3.0 rows are lazy.", "Cargo.toml", TALLY, "2.3.0", "2.4.0"),
    ("Tally 2.3.0 introduced lazy rows.", "Cargo.toml", TALLY, "2.3.0", "2.4.0"),
    ("`TIMEOUT` is 30 seconds.", "a.py", "TIMEOUT = ¤\n", "30", "30_000"),
    ("`MAX_ROWS` is 40.", "a.py", "MAX_ROWS = ¤\n", "40", "4 * 10"),
    ("Keep `MAX_ROWS` < 40.", "a.py", "MAX_ROWS = ¤\n", "40", "30"),
    ("Postgres is on port 5432.", "a.py", "RETRY_MS = ¤\n", "5432", "1000"),
    ("Needs Node 18 or later.", ".nvmrc", "¤\n", "18", "22"),
    ("Built with React 18.x (or newer).", "package.json", REACT, "18.2.0", "19.0.0"),
    ("Needs at least Node 18.", ".nvmrc", "¤\n", "18", "22"),
    ("Works with Python 3.10, 3.11 and 3.12.", ".python-version", "¤\n", "3.10", "3.12"),
    ("Python 3.10 以上", ".python-version", "¤\n", "3.10", "3.12"),
    ("Depuis React 18, les effets sont doublés.", "package.json", REACT, "18.2.0", "19.0.0"),
    ("`MAX_ROWS` rose from 20 to 40.", "a.py", "MAX_ROWS = ¤\n", "40", "60"),
    ("`MAX_ROWS` is read by 12 callers.", "a.py", "MAX_ROWS = ¤\n", "40", "60"),
    ("See the report 8080.", "a.js", "app.listen(¤)\n", "8080", "8081"),
    ("# Notes\n\nBe brief.\n\nRows are lazy (v2.3.0).", "Cargo.toml", TALLY, "2.3.0", "2.4.0"),
    ("Version: 1.0.0", "gradle.properties", "version=¤\n", "2.3.0", "2.4.0"),
]


@pytest.mark.parametrize(("claim", "path", "text", "old", "new"), STILL_TRUE)
def test_a_change_that_leaves_the_line_true(repo, claim, path, text, old, new):
    assert replaced(repo, claim, path, text, old, new) == []


@pytest.mark.parametrize("claim", ["Uses React 18.", "`MAX_RETRIES` is 9."])
def test_a_value_that_never_was_right_is_low(repo, claim):
    repo.commit({"package.json": REACT.replace("¤", "19.0.0"), "a.py": "MAX_RETRIES = 3\n", NOTE: claim})
    assert grades(repo.findings()) == LOW


@pytest.mark.parametrize(
    "text",
    [
        "We migrated from React 18.",
        "React 18 does not have this hook.",
        "In React 18, a ref needs a wrapper.",
        "## React 18 APIs",
        "Icons are Phosphor React 14.",
        "The shim maps React 18 `ref` attributes.",
        "Pick a router for React 18.",
        "Next 3 steps are below.",
        "Set `MAX_RETRIES` = 9 to debug.",
        "```\nMAX_RETRIES = 9\n```",
        "**Version**: 1.0",
    ],
)
def test_talk_about_a_value_is_no_claim(repo, text):
    package = '{"version": "2.3.0", "dependencies": {"react": "^19.0.0", "next": "15.0.0"}}'
    assert repo.commit({"package.json": package, "a.py": "MAX_RETRIES = 3\n", NOTE: text}).found() == []


def test_an_unsafe_fix_leaves_a_version_that_never_was_right(repo):
    repo.commit({"package.json": REACT.replace("¤", "19.0.0"), NOTE: "Uses React 18.\n"})
    assert [finding["fixable"] for finding in repo.findings()] == [False]


def test_a_major_step_blocks_a_line_that_had_missed_a_small_one(repo):
    (finding,) = replaced(repo, "Uses React 18.2.0.", "package.json", REACT, "18.3.1", "19.0.0")
    assert (finding["severity"], finding["fixable"]) == ("medium", False)


def test_an_open_floor_does_not_vouch_for_a_version_that_was_pinned(repo):
    before = {"package.json": '{"engines": {"node": ">=18"}}', ".nvmrc": "20\n"}
    assert grades(after(repo, "Runs on Node 20.", before, {".nvmrc": "22\n"})) == BLOCKS


@pytest.mark.parametrize(
    ("spec", "allowed", "refused"),
    [
        ("^18.2", "18 18.9.1", "17 18.1 19"),
        ("^0.7.2", "0.7 0.7.9", "0.8 0.7.1"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("~1.2.3", "1.2.9", "1.3"),
        ("~=1.2", "1.9", "2 1.1"),
        ("~> 1.2.3", "1.2.9", "1.3"),
        ("^16 || ^18", "16.4 18", "17 19"),
        (">=3.9, <3.12, !=3.10.*, !=3.11.2", "3.9 3.11", "3.8 3.10 3.12"),
        (">=1.2 <=2.3", "2.3.9", "2.4"),
        ("1.2 - 2.3", "1.2 2.3.9", "1.1 2.4"),
        ("==4.2.*", "4 4.2.7", "4.3"),
        ("18.x", "18.3", "19"),
        ("2.0.0-beta.11", "2.0.0", "11"),
        ("<5", "4.9", "5"),
    ],
)
def test_a_range_means_what_its_ecosystem_says(spec, allowed, refused):
    def allows(version):
        return any(one.allows(parse_version(version)) for one in parse_ranges(spec))

    assert list(filter(allows, f"{allowed} {refused}".split())) == allowed.split()


def test_a_constant_is_followed_to_another_file(repo):
    repo.commit({"a.py": "MAX_ROWS = 40\n", NOTE: "`MAX_ROWS` is 40.\n"}, {"a.py": "MAX_ROWS = 60\n"})
    (finding,) = repo.commit({"a.py": "pass\n", "b.py": "MAX_ROWS = 60\n" + source("b")}).findings()
    assert (finding["severity"], finding["related"][0]["path"]) == ("medium", "b.py")


def test_a_constant_is_not_judged_by_its_namesake_in_another_file(repo):
    note = "`a.py` has `MAX_RETRIES = 3`.\n\nSee also `b.py`."
    before = {"a.py": "MAX_RETRIES = 3\n", "b.py": "MAX_RETRIES = 9\n"}
    assert after(repo, note, before, {"a.py": "pass\n"}) == []


def test_a_port_is_followed_when_its_file_moves(repo):
    repo.commit({"a.js": "listen(8080)\n" + source("a"), NOTE: "Open localhost:8080.\n"})
    repo.commit({"web/a.js": Moved("a.js")}, {"web/a.js": "listen(9090)\n" + source("a")})
    assert "is now `9090` in `web/a.js`" in repo.findings()[0]["message"]


def test_a_port_that_another_file_still_sets(repo):
    before = {"a.js": "listen(8080)\n", "compose.yml": 'ports: ["8080:80"]\n'}
    assert after(repo, "Open localhost:8080.", before, {"a.js": "listen(9090)\n"}) == []


def test_a_skill_teaches_its_own_version(repo):
    tree = {"package.json": REACT.replace("¤", "19.0.0"), ".claude/skills/ui/AGENTS.md": "Uses React 18.\n"}
    assert repo.commit(tree).found() == []


ABSENCES = [
    "`api/routes/` doesn't exist yet.",
    "`api/routes/` (not yet created)",
    "`api/routes/` 尚未创建。",
    "The `api/routes/` folder does not exist yet.",
    "There is no `api/routes/` yet.",
]


@pytest.mark.parametrize("note", ABSENCES)
def test_what_was_said_not_to_exist_yet(repo, note):
    (finding,) = after(repo, note, {"api/a.ts": "1\n"}, {"api/routes/a.ts": "2\n"})
    assert (grades([finding]), finding["target"]) == (BLOCKS, "api/routes/")
    assert finding["message"] == "`api/routes/` is said not to exist yet, and now it does"


def test_an_absence_that_never_was_true_does_not_block(repo):
    assert blocking(repo.commit({"api/routes/a.ts": "2\n", NOTE: ABSENCES[0]}).findings()) == []


@pytest.mark.parametrize(
    "note", ["If `api/routes/` does not exist yet, make it.", "如果 `api/routes/` 还不存在，就建。"]
)
def test_a_condition_says_nothing_of_what_exists(repo, note):
    assert after(repo, note, {"api/a.ts": "1\n"}, {"api/routes/a.ts": "2\n"}) == []


def test_a_port_that_was_there_all_along_is_not_the_new_one(repo):
    both, one = ({"a.js": "".join(f"app.listen({p})\n" for p in ports)} for ports in ((8080, 9090), (9090,)))
    assert after(repo, "The API listens on port 8080.", both, one) == []


@pytest.mark.parametrize(("bumped", "grade"), [("web", BLOCKS), ("admin", [])])
def test_a_nested_note_speaks_of_the_manifest_beside_it(repo, bumped, grade):
    before = {f"{app}/package.json": REACT.replace("¤", "18.2.0") for app in ("admin", "web")}
    change = {f"{bumped}/package.json": REACT.replace("¤", "19.0.0")}
    assert grades(after(repo, "Uses React 18.", before, change, "web/CLAUDE.md")) == grade


def test_a_scoped_package_is_not_its_namesake(repo):
    packages = '{"dependencies": {"playwright": "^1.57.0", "@axe-core/playwright": "^4.11.0"}}'
    repo.commit({"package.json": packages, "CLAUDE.md": "Vitest ^4.0.18, @axe-core/playwright ^4.11.0.\n"})
    assert repo.findings() == []
