"""DEAD-NAME: variables, flags, keys and routes. Packages, modules and skills have a file of their own."""

import pytest

from tests.support.drift import NOTE, after, blocking, commit_named, grades, replaced, told

BLOCKS, LOW = ["medium DEAD-NAME"], ["low DEAD-NAME"]
READ = "url = os.getenv('¤')\n"
OPTION = "parser.add_argument('--¤')\n"


def test_the_findings_have_their_places_their_commit_and_the_new_names(repo):
    note = "Set `SHOP_DSN` first.\n\n```sh\npython a.py --no-media\n```\n"
    repo.commit({"a.py": READ.replace("¤", "SHOP_DSN") + OPTION.replace("¤", "no-media"), NOTE: note})
    repo.commit({"a.py": READ.replace("¤", "STORE_URL") + OPTION.replace("¤", "text-only")})
    proof = f"it was in `a.py` (removed in {commit_named(repo)})"
    assert list(map(told, repo.findings())) == [
        (
            "CLAUDE.md:1:6 medium DEAD-NAME",
            f"`SHOP_DSN` is no longer read; {proof}",
            "did you mean `STORE_URL`?",
        ),
        (
            "CLAUDE.md:4:13 medium DEAD-NAME",
            f"`--no-media` is no longer an option; {proof}",
            "did you mean `--text-only`?",
        ),
    ]


READS = [
    ("a.ts", "const a = import.meta.env.¤\n"),
    ("a.go", 'type C struct {\n\tA string `env:"¤,required"`\n}\n'),
    ("a.rs", 'let a = std::env::var("¤");\n'),
    ("a.rb", "ENV.fetch('¤')\n"),
    ("a.sh", 'echo "${¤:-x}"\n'),
    ("a.ts", "const { ¤ } = process.env\n"),
    ("a.py", "class Settings(BaseSettings):\n    ¤: str\n"),
    (".env.example", "¤=x\n"),
    ("application.yml", "url: ${¤}\n"),
]


@pytest.mark.parametrize(("path", "text"), READS)
def test_a_variable_that_is_renamed(repo, path, text):
    found = replaced(repo, "Run `SHOP_DSN=x ./start`.", path, text, "SHOP_DSN", "STORE_URL")
    assert (grades(found), found[0]["suggestion"]) == (BLOCKS, "did you mean `STORE_URL`?")


@pytest.mark.parametrize("name", ["NODE_ENV", "RUST_LOG", "GITHUB_SHA"])
def test_another_programs_variable_is_not_ours(repo, name):
    assert after(repo, f"Set `{name}`.", {"a.py": READ.replace("¤", name)}, {"a.py": "a = 1\n"}) == []


OPTIONS = [
    ("a.py", "p.add_argument(\n    '-m',\n    '--¤',\n)\n"),
    ("a.js", "program.option('-m, --¤', 'x')\n"),
    ("a.go", 'cmd.Flags().BoolVar(&a, "¤", false, "x")\n'),
    ("a.sh", "case $1 in\n  -m|--¤) a=1 ;;\nesac\n"),
    ("a.py", "@click.option(\n    '--¤',\n)\n"),
    ("a.go", '&cli.BoolFlag{\n\tName: "¤",\n}\n'),
    ("a.rs", '#[arg(long = "¤")]\n'),
    ("a.sh", 'if [ "$1" = "--¤" ]; then a=1; fi\n'),
    ("a.c", '{"¤", no_argument, 0, 1},\n'),
]


@pytest.mark.parametrize(("path", "text"), OPTIONS)
def test_a_flag_that_is_renamed(repo, path, text):
    found = replaced(repo, "Run `shop sync --no-media`.", path, text, "no-media", "text-only")
    assert (grades(found), found[0]["suggestion"]) == (BLOCKS, "did you mean `--text-only`?")


OTHER_PROGRAMS = [
    "git push",
    "cd web && npm test",
    "cargo test",
    "./gradlew test",
    "sudo docker run",
    "CI=1 uv run pytest",
]


@pytest.mark.parametrize("command", OTHER_PROGRAMS)
def test_a_flag_of_the_same_name_that_is_given_to_another_program(repo, command):
    assert replaced(repo, f"Run `{command} --keep-going`.", "a.py", OPTION, "keep-going", "all") == []


@pytest.mark.parametrize("command", ["npm run sync --", "go run ./sync", "uv run a.py"])
def test_a_flag_that_another_program_hands_on_to_ours(repo, command):
    assert grades(replaced(repo, f"Run `{command} --no-media`.", "a.py", OPTION, "no-media", "all")) == BLOCKS


def test_a_flag_that_our_code_only_passed_on(repo):
    text = "run(args=('git', 'rebase', '--¤'))\n"
    assert replaced(repo, "Rebase with `--autosquash`.", "a.py", text, "autosquash", "root") == []


def test_a_negation_that_the_parser_makes_holds(repo):
    assert replaced(repo, "Pass `--no-color`.", "a.py", OPTION, "no-color", "color") == []


def test_a_flag_that_a_test_still_spells_out_is_low(repo):
    before = {"a.py": OPTION.replace("¤", "no-media"), "tests/test_a.py": "run('--no-media')\n"}
    assert grades(after(repo, "Pass `--no-media`.", before, {"a.py": "a = 1\n"})) == LOW


@pytest.mark.parametrize(
    ("note", "grade"), [("The `retry_limit` setting caps it.", BLOCKS), ("They answer `retry_limit`.", LOW)]
)
def test_a_string_blocks_only_if_the_note_calls_it_ours(repo, note, grade):
    assert grades(after(repo, note, {"a.py": "a = data['retry_limit']\n"}, {"a.py": "pass\n"})) == grade


@pytest.mark.parametrize(
    ("path", "text", "key"),
    [
        ("config/app.yaml", "mail:\n  ¤: 3\n", "retry_limit"),
        ("settings.json", '{\n  "¤": 3\n}\n', "retryLimit"),
        ("app.properties", "¤=3\n", "mail.retry.limit"),
    ],
)
def test_a_key_that_only_a_file_of_settings_had(repo, path, text, key):
    found = replaced(repo, f"The `{key}` setting caps it.", path, text, key, "tries")
    assert (grades(found), found[0]["suggestion"]) == (BLOCKS, "did you mean `tries`?")


@pytest.mark.parametrize(
    ("note", "grade"),
    [
        ("`app.toml` has `fail_fast`.", BLOCKS),
        ("It has a `fail_fast` option.", LOW),
        ("Be `fail_fast`.", LOW),
    ],
)
def test_a_key_that_is_only_dropped_blocks_where_its_file_is_named(repo, note, grade):
    assert grades(after(repo, note, {"app.toml": "fail_fast = true\n"}, {"app.toml": "a = 1\n"})) == grade


def test_a_key_that_a_library_makes_from_a_field_still_holds(repo):
    before, change = {"a.go": 'get("retry_limit")\n'}, {"a.go": "type C struct {\n\tRetryLimit int\n}\n"}
    assert after(repo, "The `retry_limit` setting caps it.", before, change) == []


ROUTES = [
    ("POST to `/api/orders`.", "a.py", "@app.post('¤')\n"),
    ("`GET /api/orders/{id}` gives one.", "a.go", 'mux.HandleFunc("GET ¤/{id}", f)\n'),
    ("| POST | `/api/orders` |\n|---|---|", "A.java", '@PostMapping("¤")\n'),
    ("Send POST /api/orders for that.", "routes.rb", "post '¤', to: 'a#b'\n"),
    ("Run `curl localhost:8000/api/orders`.", "a.js", "app.get('¤', f)\n"),
]


@pytest.mark.parametrize(("note", "path", "text"), ROUTES)
def test_a_route_that_is_renamed(repo, note, path, text):
    found = replaced(repo, note, path, text, "/api/orders", "/api/carts")
    assert (grades(found), found[0]["suggestion"]) == (BLOCKS, "did you mean `/api/carts`?")


def test_a_route_of_one_word(repo):
    assert (
        grades(replaced(repo, "Probe `/healthz`.", "a.js", "app.get('¤', f)\n", "/healthz", "/up")) == BLOCKS
    )


@pytest.mark.parametrize("prefix", ["/api", "/api/v1"])
def test_a_route_that_is_put_together_from_a_prefix_holds(repo, prefix):
    change = {"a.py": f"router = Router(prefix='{prefix}')\n@router.post('/orders')\n"}
    assert after(repo, f"Use `{prefix}/orders`.", {"a.py": f"@app.post('{prefix}/orders')\n"}, change) == []


def test_an_address_that_our_code_only_called_is_no_route(repo):
    assert (
        replaced(repo, "They have `/v1/bills`.", "a.py", "client.post('¤')\n", "/v1/bills", "/v1/dues") == []
    )


def test_a_variable_that_a_sample_file_still_sets_does_not_block(repo):
    before = {"a.py": READ.replace("¤", "SHOP_DSN"), ".env.example": "SHOP_DSN=x\n"}
    assert blocking(after(repo, "Set `SHOP_DSN`.", before, {"a.py": "a = 1\n"})) == []


@pytest.mark.parametrize("name", ["AWS_PROFILE", "KUBECONFIG"])
def test_a_variable_that_a_library_may_read_blocks_only_when_it_is_renamed(repo, name):
    assert (
        grades(after(repo, f"Set `{name}`.", {"a.py": READ.replace("¤", name)}, {"a.py": "a = 1\n"})) == LOW
    )
    assert grades(repo.stage({"a.py": READ.replace("¤", "SHOP_PLACE")}).findings("--staged")) == BLOCKS


def test_a_variable_that_is_put_together_from_a_prefix_holds(repo):
    change = {"a.py": "class Settings(Base, env_prefix='SHOP_'):\n    db_host: str\n"}
    assert after(repo, "Set `SHOP_DB_HOST`.", {"a.py": READ.replace("¤", "SHOP_DB_HOST")}, change) == []


def test_the_variable_that_a_setting_filled_does_not_keep_it_alive(repo):
    before = {"a.py": "max_tries = os.getenv('MAX_TRIES', 3)\n"}
    assert grades(after(repo, "Set `MAX_TRIES` first.", before, {"a.py": "max_tries = 3\n"})) == LOW


@pytest.mark.parametrize(
    ("note", "found"),
    [
        ("```sh\nkubectl apply -f a.yml \\\n  --wait \\\n  --dry-run\n```", []),
        ("```sh\n./ship.py a.yml \\\n  --dry-run\n```", ["medium DEAD-NAME"]),
        ("Give terraform `--dry-run` first.", ["low DEAD-NAME"]),
        ("Always make a run with `--dry-run` first.", ["medium DEAD-NAME"]),
    ],
)
def test_a_flag_belongs_to_the_program_that_stands_before_it(repo, note, found):
    before = {"ship.py": 'parser.add_argument("--dry-run")\nparser.add_argument("--yes")\n'}
    assert grades(after(repo, note, before, {"ship.py": 'parser.add_argument("--yes")\n'})) == found


@pytest.mark.parametrize(("needs", "found"), [("celery\n", []), ("flask\n", ["medium DEAD-NAME"])])
def test_a_module_of_a_dependency_is_not_the_folder_of_its_name(repo, needs, found):
    before = {"requirements.txt": needs, "app/celery/beat.py": "a = 1\n", "app/main.py": "b = 1\n"}
    assert grades(after(repo, "Use `celery.beat` for timers.", before, {"app/celery": None})) == found


@pytest.mark.parametrize(
    ("instead", "severity"),
    [
        ({}, "medium"),
        ({"src/routes/shop/[item]/+page.ts": "export const b = 2;\n"}, "low"),
        ({"server.go": 'shop.GET("/cart", show)\n'}, "low"),
    ],
)
def test_a_page_that_went_may_be_served_by_a_wildcard_or_by_code(repo, instead, severity):
    before = {"src/routes/shop/cart/+page.ts": "let total = 1;\n", "src/routes/shop/+page.ts": "let a;\n"}
    found = after(repo, "Open `/shop/cart`.", before, {"src/routes/shop/cart": None} | instead)
    assert grades(found) == [f"{severity} DEAD-NAME"]
