"""A change finds the lines to judge by a search, which must agree with what the checks read in a note."""

from unittest import mock

import pytest

from memory_hooks.claims.document import Document
from memory_hooks.claims.names import names
from memory_hooks.core.rules import RULES
from memory_hooks.core.search import has_phrase
from memory_hooks.engine.judging import load_check
from memory_hooks.engine.lost_words import tokens_in
from memory_hooks.engine.traits import TRAITS, traits
from tests.support.drift import after, grades

CHECKS = {check for rule in RULES.values() for check in rule.checks}


def test_the_table_of_traits_agrees_with_the_checks():
    assert TRAITS.keys() <= CHECKS
    for name in CHECKS:
        check = load_check(name)
        assert traits(name).judges_a_change == bool(check.change), name
        assert check.prepare or not traits(name).searches, name


@pytest.mark.parametrize(
    "name",
    [
        "max_rows",
        "CartItem",
        "SHOP_DB_URL",
        "thumb-worker",
        "@shop/ui-kit",
        "api.main",
        "db:seed",
        "--dry-run",
        "/api/users",
        "Get-Cart",
        "X-Shop-Id",
        "#ff8800",
        "13471259",
    ],
)
def test_each_shape_of_name_in_a_note_is_a_token_of_the_code(name):
    read = {one.text for one in names(Document("CLAUDE.md", f"Use `{name}`.\n".encode()))}
    assert name in read
    assert name.removeprefix("--") in tokens_in(f'use("{name}")')
    assert has_phrase(f"use `{name}`.", name.removeprefix("--"))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_chosen_line_has_its_number_whatever_ends_the_lines(repo, end):
    repo.commit({"CLAUDE.md": f"Één.{end}{end}See `src/a.py`.{end}".encode(), "src/a.py": "a = 1\n"})
    assert repo.stage({"src/a.py": None}).found("--staged") == ["DEAD-PATH CLAUDE.md:3"]


@pytest.mark.parametrize("many", [1, 10**6])
@pytest.mark.parametrize(("use", "found"), [("b = 1\n", ["medium DEAD-SYMBOL"]), ("add_up()\n", [])])
def test_git_narrows_a_search_of_many_files_to_the_same_result(repo, many, use, found):
    before = {"src/a.py": "def add_up():\n    pass\n", "src/b.py": use.encode("utf-16")}
    with mock.patch("memory_hooks.facts.words._MANY_FILES", many):
        assert grades(after(repo, "Call `add_up()`.", before, {"src/a.py": "a = 1\n"})) == found


@pytest.mark.parametrize(
    "written",
    ["web/ui", "web/ui/", "web/ui/*.ts", "web/ui/use_*.ts", "web/ui/<name>.ts", "web/ui/menu", "ui/menu.ts"],
)
def test_a_commit_sees_each_way_of_naming_what_was_in_a_folder(repo, written):
    before = {"web/ui/menu.ts": "a\n", "web/ui/use_it.ts": "b\n", "web/main.ts": "c\n"}
    found = after(repo, f"See `{written}`.", before, {"web/ui": None})
    assert [f["code"] for f in found] == [f["code"] for f in repo.commit({}).findings()]


@pytest.mark.parametrize("is_the_last", [False, True])
@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("caf\u00e9.md", "[a](docs/cafe\u0301.md)"),
        ("caf\u00e9.md", "[a](docs/cafe%CC%81.md)"),
        ("caf\u00e9.md", "[a](docs/caf%C3%A9)"),
        ("\ud55c\uae00.md", "[a](docs/\u1112\u1161\u11ab\u1100\u1173\u11af.md)"),
        ("two words.md", "[a](docs/two%20words.md)"),
        ("the_plan.md", "See docs/the\\_plan.md for it."),
    ],
)
def test_a_commit_sees_a_file_however_its_name_is_spelled(repo, name, note, is_the_last):
    before = {f"docs/{name}": "Text.\n"} | ({} if is_the_last else {"docs/other.md": "More.\n"})
    found = after(repo, note, before, {f"docs/{name}": None})
    assert [f["code"] for f in found] == [f["code"] for f in repo.commit({}).findings()] != []
