"""A route that the code puts together from parts is stale when one of the parts is replaced."""

import pytest

from tests.support.drift import after, grades, replaced
from tests.support.harness import Moved, source


@pytest.mark.parametrize(
    ("route", "path", "text", "old", "new", "mended"),
    [
        (
            "/api/v1/boats",
            "a.go",
            'g := r.Group("¤")\ng.GET("/boats", list)\n',
            "/api/v1",
            "/api/v2",
            "/api/v2/boats",
        ),
        (
            "/boats/{id}/moor",
            "A.kt",
            '@Path("/boats")\n@Post("/{id}/¤")\nfun moor() {}\n',
            "moor",
            "dock",
            "/boats/{id}/dock",
        ),
        (
            "/boats/moor",
            "a.ts",
            "@Controller('¤')\nclass A {\n  @Post('moor')\n}\n",
            "boats",
            "ships",
            "/ships/moor",
        ),
        ("/hooks/tide/", "urls.py", 'path("¤/", views.tide)\n', "hooks/tide", "feeds/sea", "/feeds/sea/"),
    ],
)
def test_a_part_is_told_in_a_commit_and_in_an_audit(repo, route, path, text, old, new, mended):
    (staged,) = replaced(repo, f"Clients call `POST {route}`.", path, text, old, new)
    (audited,) = repo.commit({}).findings()
    assert (grades([staged]), audited["fingerprint"]) == (["low DEAD-NAME"], staged["fingerprint"])
    repo.run("--fix", "--unsafe-fixes")
    assert f"`POST {mended}`" in repo.read("CLAUDE.md")


@pytest.mark.parametrize(
    ("before", "change"),
    [
        ('r.GET("/api/v1/boats", list)\n', 'r.Group("/api").Group("/v1").GET("/boats", list)\n'),
        ('table := "boats"\n', 'table := "ships"\n'),
        ('client.get("/api/v1")\n', 'client.get("/api/v2")\n'),
    ],
)
def test_a_route_that_may_still_be_served_or_never_was_holds(repo, before, change):
    assert after(repo, "Call `GET /api/v1/boats`.", {"a.go": before}, {"a.go": change}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [("pages/api/moor.ts", "pages/api/dock.ts"), ("server/api/moor.post.ts", "server/api/dock.post.ts")],
)
def test_a_route_that_is_a_files_name(repo, old, new):
    (found,) = after(repo, "The form posts to `/api/moor`.", {old: source("a")}, {new: Moved(old)})
    assert (grades([found]), found["suggestion"]) == (["medium DEAD-NAME"], "did you mean `/api/dock`?")


def test_a_parameter_may_have_another_name_in_the_note(repo):
    note = "Call `POST /api/boats/{id}/moor`."
    found = replaced(repo, note, "a.py", '@router.post("/{boat_id}/¤")\ndef moor(): ...\n', "moor", "dock")
    assert (grades(found), found[0]["suggestion"]) == (["low DEAD-NAME"], "did you mean `dock`?")


def test_cited_by_takes_no_longer_route_for_the_one_asked(repo):
    repo.commit({"CLAUDE.md": "Call `/api/boat-types`.\n\nCall `/api/boat`.\n"})
    assert [row["line"] for row in repo.run("cited-by", "/api/boat", "--json").json] == [3]
