"""Which lines are worth a reread after a change."""

import pytest

from tests.support.drift import NOTE


def reread(repo, note, before, change):
    repo.commit(before | {NOTE: note + "\n"}).stage(change)
    return [(row["line"], row["old"], row["new"]) for row in repo.run("cited-by", "--staged", "--json").json]


def test_a_changed_signature_or_key_is_worth_a_reread(repo):
    before = {"a.py": "def pack_order(a):\n    pass\n", "a.yml": "retry_mode: fast\n"}
    change = {"a.py": "def pack_order(a, b):\n    pass\n", "a.yml": "retry_mode: slow\n"}
    assert reread(repo, "Call `pack_order(a)`.\n\nSee `retry_mode`.", before, change) == [
        (1, "def pack_order(a):", "def pack_order(a, b):"),
        (3, "retry_mode: fast", "retry_mode: slow"),
    ]


def test_a_reread_respects_a_qualifier(repo):
    before = {f"{name}/a.go": "func NewManager() {}\n" for name in ("bridge", "store")}
    note = "Call `bridge.NewManager`.\n\nCall `store.NewManager`."
    assert [row[0] for row in reread(repo, note, before, {"store/a.go": "func NewManager(a int) {}\n"})] == [
        3
    ]


@pytest.mark.parametrize(
    ("note", "text", "old", "new"),
    [
        ("Home is https://¤.", 'url = "https://¤"\n', "yard.dev/docs/v1", "yard.dev/manual"),
        ("Log with `¤(ctx)`.", "log = ¤(ctx)\n", "klog.FromContext", "logs.FromContext"),
        ("The API is `¤`.", 'version = "¤"\n', "v1alpha1", "v1beta1"),
        ("Merge into `¤`.", "branches = [¤]\n", "develop", "trunk"),
    ],
)
def test_a_swapped_name_is_worth_a_reread_though_other_code_keeps_it(repo, note, text, old, new):
    before = dict.fromkeys(("a.py", "b.py"), text.replace("¤", old))
    found = reread(repo, note.replace("¤", old), before, {"a.py": text.replace("¤", new)})
    assert found == [(1, text.replace("¤", old).strip(), text.replace("¤", new).strip())]


def test_a_name_that_has_only_lost_one_of_many_callers_is_not(repo):
    before = {f"{name}.py": "pack_order()\n" for name in "abcde"}
    assert reread(repo, "Call `pack_order`.", before, {"a.py": "pack_crate()\n"}) == []


def test_a_comment_at_the_end_of_a_line_is_no_change_and_a_division_is(repo):
    before = {"a.py": "def pack_order(n):\n    return n\n", "a.go": "const maxRows = 9\n"}
    change = {"a.py": "def pack_order(n):\n    return n // 2\n", "a.go": "const maxRows = 9 // rows\n"}
    assert [row[0] for row in reread(repo, "`pack_order()` packs.\n\nSee `maxRows`.", before, change)] == [1]


@pytest.mark.parametrize(
    "new",
    ["def pack_order(a) -> None:\n    'Packs.'\n", 'def pack_order(a):\n    """\n    Ships.\n    """\n'],
)
def test_an_annotation_or_a_docstring_is_worth_no_reread(repo, new):
    before = {"a.py": "def pack_order(a):\n    'Packs.'\n"}
    assert reread(repo, "Call `pack_order()`.", before, {"a.py": new}) == []


@pytest.mark.parametrize(
    ("note", "text", "old", "new"),
    [
        ("Bump `CACHE_NAME` after an edit.", "CACHE_NAME = 'wiki-v¤'\n", "24", "25"),
        ("Keep `build()` cheap.", "def build(¤):\n    pass\n", "a", "a, b"),
        ("Tests wait 500ms.", "sleep('¤')\n", "500ms", "1s"),
    ],
)
def test_what_any_code_may_say_is_worth_no_reread(repo, note, text, old, new):
    before = {"a.py": text.replace("¤", old), "b.py": "def build():\n    pass\n"}
    assert reread(repo, note, before, {"a.py": text.replace("¤", new)}) == []


def test_a_line_that_only_lists_a_name_is_left_out(repo):
    note = "See `moor_boat`, `lock`.\n\n`moor_boat` waits.\n\n`moor_boat`, `lock` use `tide_table`.\n"
    code = "def moor_boat():\n    return {}\n".format
    repo.commit({"CLAUDE.md": note, "a.py": code("tide_table")}).stage({"a.py": code("1 + 2")})
    assert sorted(row["line"] for row in repo.run("cited-by", "--staged", "--json").json) == [3, 5]


@pytest.mark.parametrize(
    ("note", "path", "text", "old", "new"),
    [
        ("`yarn.lock` is kept.", "hashes.json", '{\n  "yarn.lock": "¤"\n}\n', "abc", "def"),
        (
            "See `org.acme.tools.cli`.",
            "org/acme/A.java",
            "class A {\n  int tools() {\n    ¤;\n  }\n}\n",
            "a()",
            "b()",
        ),
        ("`cell_no` counts from zero.", "a.rs", "struct A {\n    ¤ cell_no: i64,\n}\n", "pub(super)", "pub"),
        ("Run `otherctl --to 0.4.0`.", "a.json", '{\n  "signer": "¤"\n}\n', "0.4.0", "0.4.1"),
        ("Call `tapLogin()` first.", "src/androidTest/A.kt", "fun tapLogin() {\n    ¤\n}\n", "a()", "b()"),
    ],
)
def test_a_namesake_or_a_new_visibility_is_not_worth_it(repo, note, path, text, old, new):
    repo.commit({"CLAUDE.md": note + "\n", "yarn.lock": "\n", path: text.replace("¤", old)})
    assert repo.stage({path: text.replace("¤", new)}).run("cited-by", "--staged", "--json").json == []
