"""The ways in which the contents of a folder can be counted."""

from collections import Counter
from fnmatch import fnmatchcase
from functools import cache

from memory_hooks.core.paths import basename
from memory_hooks.core.patterns import regex, vocabulary
from memory_hooks.facts.languages import SOURCE_SUFFIXES, is_test_or_sample

_TEST = regex(
    r"(?m)^\s*(?:(?:async )?def test|func Test|(?:it|test|testWidgets)(?:\.\w+)?[( ]['\"`]|@Test\b|@test "
    r"|#\[(?:\w+::)?test\b|\[(?:Fact|Theory|Test|TestMethod)\b|(?:public )?func(?:tion)? test)"
)
_BOILERPLATE = regex(
    r"(?i)[._]|index\.|(?:mod|lib)\.rs|readme|doc\.go|(?:claude|agents)\.md|package-info|.*(?-i:Test)\."
)
_PACKAGE_FILES = vocabulary("""
    package.json Cargo.toml pyproject.toml go.mod pom.xml build.gradle build.gradle.kts pubspec.yaml mix.exs
    SKILL.md
""")
FOLDERS, FILES, ALL_FILES, PACKAGES = "folders", "files", "files in all", "packages"
_BARE = " but for indexes and tests"


def is_boilerplate(path: str) -> bool:
    """What a folder has besides its contents: an index, a README, a hidden file, a test."""
    return bool(_BOILERPLATE.match(basename(path))) or is_test_or_sample(basename(path))


def tests_in(text: str) -> int:
    return len(_TEST.findall(text))


def tallies(inside: list[str], glob: str = "") -> dict[str, int]:
    """`inside` holds the files under a folder, from that folder. With a glob, only its matches count."""
    if glob:
        return Counter("matches" for path in inside if _matches(path, glob))
    found = Counter(name for path in inside for name in _measures_of(basename(path), "/" in path))
    if folders := {path.partition("/")[0] for path in inside if "/" in path and path[0] not in "._"}:
        found[FOLDERS] = len(folders)
        found["modules"] = len(folders) + found[FILES + _BARE]
    return found


def _matches(path: str, glob: str) -> bool:
    is_at_its_depth = "**" in glob or path.count("/") == glob.count("/")
    return is_at_its_depth and fnmatchcase(path, glob.replace("**/", ""))


@cache
def _measures_of(name: str, is_deeper: bool) -> list[str]:
    """Returns the measures to which a file adds one. Its extension counts only in the folder itself."""
    kinds = ["", *["source "] * name.endswith(SOURCE_SUFFIXES), *["test "] * is_test_or_sample(name)]
    measures = [kind + ALL_FILES for kind in kinds]
    if not is_deeper:
        kinds += [f".{name.rpartition('.')[2]} "] if "." in name[1:] else []
        measures += [kind + FILES for kind in kinds]
    elif name in _PACKAGE_FILES or name.endswith((".csproj", ".fsproj")):
        measures.append(PACKAGES)
    return measures if is_boilerplate(name) else [*measures, *(measure + _BARE for measure in measures)]
