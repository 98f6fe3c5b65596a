"""A number that a change replaces is told to the line that is about the same thing."""

import pytest

from tests.support.drift import after, grades, replaced

VALUES = [
    ("A trial lasts 14 days (`TRIAL_WINDOW`).", "a.rb", "TRIAL_WINDOW = ¤.days\n", "14", "30", "medium"),
    (
        "Free plans get 250 calls (`quota.rb`).",
        "quota.rb",
        "q = {'free' => ¤, 'a' => 9}\n",
        "250",
        "600",
        "medium",
    ),
    ("Chunks hold 640 tokens.", "a.ts", "const CHUNK_TOKENS = ¤\n", "640", "720", "low"),
    ("Uploads stop at 5,000 rows.", "a.py", "MAX_UPLOAD_ROWS = ¤\n", "5_000", "8_000", "low"),
    ("- Kotlin 1.9", "libs.toml", 'kotlin = "¤"\n', "1.9.22", "2.0.0", "medium"),
    ("```sh\nlsof -i :7420\n```", "a.go", 'var p = env("HTTP_PORT", ¤)\n', "7420", "7500", "medium"),
    ("It has 14 tools.", "README.md", "Gauge has ¤ tools for charts.\n", "14", "17", "low"),
    ("Follow `GUIDE.md` §4.", "GUIDE.md", "## ¤. Reviews\n", "4", "3", "low"),
]


@pytest.mark.parametrize(("note", "path", "text", "old", "new", "level"), VALUES)
def test_a_value_in_a_commit_and_in_an_audit(repo, note, path, text, old, new, level):
    (staged,) = replaced(repo, note, path, text, old, new)
    (audited,) = repo.commit({}).findings()
    assert (staged["severity"], staged["related"][0]["path"]) == (level, path)
    assert (audited["severity"], audited["fingerprint"]) == (level, staged["fingerprint"])


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new"),
    [
        ("### Phase 5: warm the cache files", "a.go", "// ¤. Write the cache files\n", "5", "4"),
        ("10. Agents have limits.", "a.py", "MAX_AGENTS = ¤\n", "10", "8"),
        ("One call, with a 15s timeout.", "a.py", "read_timeout = ¤\n", "15", "60"),
        ("Python 3.11 works.", "a.yml", "python: [¤]\n", "3.11, 3.12", "3.10, 3.11"),
        ("We have 30 customers.", "a.py", "TIMEOUT = ¤\n", "30", "60"),
        ("Chunks held 640 tokens before.", "a.ts", "const CHUNK_TOKENS = ¤\n", "640", "720"),
        ("Kotlin 1.9.22", "a.toml", 'kotlin = "1.9.22"\nktor = "¤"\n', "1.9.22", "2.0.0"),
        ("Chunks hold 640 tokens.", "tests/a.ts", "const CHUNK_TOKENS = ¤\n", "640", "720"),
    ],
)
def test_the_same_number_by_chance(repo, note, path, text, old, new):
    assert replaced(repo, note, path, text, old, new) == []


WRAPPED = "Each platform has its own routines, and the `limits.maxRoutines` caps them\n(default ¤)."


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new", "level"),
    [
        (
            "`make race` has `-timeout=¤s`.",
            "Makefile",
            "race:\n\tgo test -timeout=¤s\n",
            "100",
            "180",
            "low",
        ),
        (
            "| `MAX_JOBS` | At once (default: `¤`) |",
            "a.ts",
            "const A = {\n  maxJobs: ¤,\n}\n",
            "5",
            "8",
            "medium",
        ),
        (WRAPPED, "a.ts", "const A = {\n  maxRoutines: ¤,\n}\n", "10", "25", "medium"),
        ("`TOOL_WAIT=¤` only when bridged.", "a.ts", "env.TOOL_WAIT = '¤';\n", "3600", "7200", "low"),
        ("It stops after ¤ failed runs.", "a.ts", "const MAX_FAILED_RUNS = ¤;\n", "3", "5", "low"),
    ],
)
def test_a_value_is_told_however_the_line_puts_it(repo, note, path, text, old, new, level):
    assert grades(replaced(repo, note.replace("¤", old), path, text, old, new)) == [f"{level} STALE-FACT"]
    assert grades(repo.commit({}).findings()) == [f"{level} STALE-FACT"]


def test_the_version_since_which_something_holds_stays_true(repo):
    text = '{\n  "name": "shop",\n  "version": "¤"\n}\n'
    assert replaced(repo, "Carts persist since version 1.4.2.", "package.json", text, "1.4.2", "2.0.0") == []


def test_a_part_of_a_date_is_no_value(repo):
    assert (
        replaced(repo, "The last update was 2025.", "a.yaml", "last_update: ¤-01-04\n", "2025", "2026") == []
    )


def test_a_loosely_tied_number_that_other_code_still_has_is_no_finding(repo):
    before = {"a.ts": "const wrapKind = 1059\n", "b.ts": "listen(1059)\n"}
    assert after(repo, "Gifts have kind 1059.", before, {"a.ts": "const wrapKind = 14\n"}) == []


def test_an_argument_is_no_version(repo):
    text = '{\n  "require": {\n    "acme/resized-column": "^¤.0"\n  }\n}\n'
    assert replaced(repo, "Use ->columns(2) for forms.", "composer.json", text, "2", "4") == []


@pytest.mark.parametrize(
    ("note", "text", "old", "grade"),
    [
        ("Expect `Pass Rate: 100%`.", "rate: ¤\n", "100", ["low STALE-FACT"]),
        ("They are files in `5-words/`.", "uses: acme/issue-from-file@v¤\n", "5", []),
        ("We run Postgres 15.", "image: postgres:¤\n", "15", ["medium STALE-FACT"]),
    ],
)
def test_one_shared_word_proves_only_a_version(repo, note, text, old, grade):
    assert grades(replaced(repo, note, "a.yml", text, old, "89")) == grade


def test_a_part_of_an_id_is_no_value(repo):
    assert replaced(repo, "See `a.yaml` for REQ-17-101.", "a.yaml", "id: REQ-17-¤\n", "101", "102") == []


@pytest.mark.parametrize(
    ("note", "text", "old", "new", "found"),
    [
        ("- Playwright 1.56", "playwright: ¤\n", "1.56.0", "1.58.2", ["low STALE-FACT"]),
        ("- Python 3.11", "python: ¤\n", "3.11.4", "3.12.1", ["medium STALE-FACT"]),
        ("- xUnit v3", "xunit.v3: ¤\n", "3.2.0", "4.0.0", []),
        ("`py-3.11` has Python 3.11", "python: ¤\n", "3.11.4", "3.12.1", ["low STALE-FACT"]),
    ],
)
def test_the_first_parts_of_a_version(repo, note, text, old, new, found):
    repo.commit({"images/py-3.11/run.sh": "true\n"})
    assert sorted(set(grades(replaced(repo, note, "ci.yml", text, old, new)))) == found


def test_a_version_beside_a_file_that_still_gives_it_does_not_block(repo):
    repo.commit({"cc/Dockerfile": "ENV TOOLCHAIN 1.24.0\n"})
    found = replaced(repo, "`cc/Dockerfile` has Go 1.24.0.", "go.mod", "go ¤\n", "1.24.0", "1.25.0")
    assert grades(found) == ["low STALE-FACT"]


def test_a_version_that_is_passed_to_a_command_does_not_block(repo):
    found = replaced(
        repo, "Release with `just release 0.21.3`.", "a.json", '"version": "¤"\n', "0.21.3", "1.0.0"
    )
    assert grades(found) == ["low STALE-FACT"]


def test_a_digit_in_the_name_of_a_protocol_is_no_value(repo):
    assert replaced(repo, "### IPv6 gateway", "a.ini", "gateway = IPv¤ gateway\n", "6", "4") == []


def test_a_line_of_help_is_not_the_value_of_its_key(repo):
    note, text = "Pass `loadTarget: 'sheet'`.", "loadTarget: '¤'\n"
    assert "STALE-FACT" not in str(grades(replaced(repo, note, "a.ts", text, "sheet", "One of sheet, model")))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("cli.py", '@click.option(\n    "--workers",\n    type=int,\n    default=¤,\n)\n'),
        ("cli.py", 'parser.add_argument("--workers", default=¤)\n'),
        ("action.yml", "inputs:\n  workers:\n    description: How many\n    default: ¤\n"),
    ],
)
def test_the_default_of_an_option(repo, path, text):
    (found,) = replaced(repo, "`--workers` runs them at once (default: 1).", path, text, "1", "4")
    assert (found["code"], found["message"][:14]) == ("STALE-FACT", "`1` is now `4`")
    assert [one["code"] for one in repo.commit({}).findings()] == ["STALE-FACT"]


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new", "level"),
    [
        (
            "A report holds 50,000 rows.",
            "a.rs",
            "const REPORT_ROWS: usize = ¤;\n",
            "50_000",
            "90_000",
            "low",
        ),
        (
            "The idle timeout is 45 minutes.",
            "A.cs",
            "int IdleTimeout { get; set; } = ¤;\n",
            "45",
            "20",
            "low",
        ),
        (
            "Leases last 45s (`LEASE_TTL`).",
            "a.rs",
            "const LEASE_TTL: D = D::from_secs(¤);\n",
            "45",
            "90",
            "medium",
        ),
        (
            "`keep_days` defaults to 21",
            "a.tf",
            'variable "keep_days" {\n  default = ¤\n}\n',
            "21",
            "35",
            "medium",
        ),
        (
            "| `APP_POOL_SIZE` | 12 |",
            "a.py",
            "pool_size: int = Field(\n    default=¤,\n)\n",
            "12",
            "32",
            "medium",
        ),
        (
            "Guests get 120 calls an hour.",
            "a.py",
            'CALLS = {\n    "guests": "¤/hour",\n}\n',
            "120",
            "45",
            "low",
        ),
        (
            "- Terraform 1.6+",
            "a.tf",
            'terraform {\n  required_version = ">= ¤"\n}\n',
            "1.6.0",
            "1.9.0",
            "medium",
        ),
        ("We read 23 formats.", "docs/guide.md", "| Formats | ¤ |\n", "23", "26", "low"),
    ],
)
def test_a_value_is_known_by_its_name_whatever_stands_between(repo, note, path, text, old, new, level):
    (staged,) = replaced(repo, note, path, text, old, new)
    assert (staged["severity"], grades(repo.commit({}).findings())) == (level, grades([staged]))


def test_a_small_number_with_one_word_is_low_in_its_commit_and_info_afterwards(repo):
    found = replaced(repo, "It gives up after 7 retries.", "a.py", "@task(max_retries=¤)\n", "7", "9")
    assert (grades(found), grades(repo.commit({}).findings())) == (["low STALE-FACT"], ["info STALE-FACT"])


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new", "said"),
    [
        (
            "`TokenLife` is 120 minutes.",
            "a.go",
            "const TokenLife = ¤\n",
            "120 * time.Minute",
            "2 * time.Hour",
            "2 * time.Hour",
        ),
        ("Workers get 768Mi (`values.yaml`).", "values.yaml", "memory: ¤\n", "768Mi", "2Gi", "2Gi"),
    ],
)
def test_a_value_in_a_new_unit_is_low_and_is_not_rewritten(repo, note, path, text, old, new, said):
    (found,) = replaced(repo, note, path, text, old, new)
    assert (found["severity"], f"is now `{said}`" in found["message"]) == ("low", True)
    assert repo.run("--staged", "--diff", "--unsafe-fixes").out == ""


def test_a_version_that_another_package_keeps_holds(repo):
    crate = '[package]\nname = "{}"\nversion = "{}"\n'.format
    before = {f"{name}/Cargo.toml": crate(name, "0.9.1") for name in ("moss-core", "moss-cli")}
    change = {"moss-cli/Cargo.toml": crate("moss-cli", "1.0.0")}
    assert after(repo, "`moss-core` is at version 0.9.1.", before, change) == []


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new"),
    [
        (
            "CI runs `actions/checkout@v6`.",
            ".github/workflows/a.yml",
            "- uses: actions/checkout@¤\n",
            "v6",
            "v7",
        ),
        ("`homeRegion` is `eu-west-1`.", "a.ts", 'const homeRegion = "¤"\n', "eu-west-1", "us-east-2"),
    ],
)
def test_what_is_both_a_value_and_a_name_is_told_once(repo, note, path, text, old, new):
    assert [found["code"] for found in replaced(repo, note, path, text, old, new)] == ["STALE-FACT"]


@pytest.mark.parametrize(
    ("note", "path", "text"),
    [
        (
            "Reset links expire after 15 minutes.",
            "a.py",
            "TOKEN_EXPIRE_MINUTES = ¤\nRESET_EXPIRE_MINUTES = 15\n",
        ),
        ("The `pageSize` is 15.", "src/__fixtures__/a.json", '{\n  "pageSize": ¤\n}\n'),
    ],
)
def test_a_number_that_fits_another_line_or_only_a_fixture_holds(repo, note, path, text):
    assert replaced(repo, note, path, text, "15", "60") == []


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new"),
    [
        ("```sh\npsql -h db -p 54329\n```", ".env.example", "DB_PORT=¤\n", "54329", "54400"),
        (
            "`FILE_STORE` defaults to `minio`.",
            "settings.py",
            'file_store: str = "¤"\nALL = ["minio"]\n',
            "minio",
            "disk",
        ),
    ],
)
def test_a_port_after_its_flag_and_a_field_by_its_variable(repo, note, path, text, old, new):
    assert grades(replaced(repo, note, path, text, old, new)) == ["medium STALE-FACT"]
