"""The one reader of manifests: the files that declare packages, versions and scripts. A format is one row."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from memory_hooks.core.encoding import LFS_POINTER
from memory_hooks.core.memo import remembered
from memory_hooks.core.paths import NO_MANIFEST, basename
from memory_hooks.core.patterns import regex
from memory_hooks.facts import Facts
from memory_hooks.facts.manifests import formats
from memory_hooks.facts.manifests.model import Manifest, Table


class Format(NamedTuple):
    names: str  # of its files, with spaces between them
    read: formats.Reader
    runner: str = ""  # the family of tools that run its scripts
    variants: str = ""  # a pattern for the lower-case paths of its other files
    has_packages: bool = True


_MISE_TASK = regex(r"mise[-/]tasks/(.+?)(?:\.\w+)?$")
# fmt: off
FORMATS = (
    Format("package.json", formats.package_json, "package"),
    Format("composer.json", formats.composer_json, "composer"),
    Format("deno.json deno.jsonc", formats.deno_json, "deno", has_packages=False),
    Format("pyproject.toml Pipfile pixi.toml hatch.toml poe_tasks.toml", formats.pyproject, "python"),
    Format("Makefile makefile GNUmakefile", formats.makefile, "make",
           r"\.ma?k$|makefile(?<!\wmakefile)(?:[.-][^/]*)?$", False),
    Format("justfile Justfile .justfile", formats.justfile, "just", r"\.just$|justfile$", False),
    Format("Taskfile.yml Taskfile.yaml", formats.taskfile, "task", r"taskfile[^/]*\.ya?ml$", False),
    Format("mise.toml .mise.toml .config/mise.toml .mise/config.toml mise/config.toml",
           formats.mise_toml, "mise", r"mise(?:(?<!\wmise)(?:[./].*)?\.toml$|[-/]tasks/)"),
    Format("requirements.txt requirements-dev.txt", formats.requirements_txt,
           variants=r"requirements[^/]*(?:/[^/]+)?\.(?:txt|in)$"),
    Format("Cargo.toml", formats.cargo_toml),
    Format("go.mod", formats.go_mod),
    Format("pubspec.yaml", formats.pubspec),
    Format("Gemfile", formats.by_pattern(r"""(?m)^\s*gem[ (]+["']([\w-]+)""")),
    Format("mix.exs", formats.by_pattern(r"\{:(\w+),")),
    Format("DESCRIPTION", formats.by_pattern(r"(?m)^ +([A-Za-z][\w.]*)(?: \(.*\))?,?$")),
    Format("Directory.Packages.props", formats.by_pattern(r"""Package\w+ Include=["']([\w.-]+)"""),
           variants=r"\.[cf]sproj$"),
    Format("pom.xml", formats.by_pattern(r"<artifactId>([\w.-]+)<", module=r"<module>([^<]+)<")),
    Format("build.gradle build.gradle.kts libs.versions.toml",
           formats.by_pattern(r"""["'][\w.-]+:([\w.-]+)[:"']""")),
    Format("settings.gradle settings.gradle.kts", formats.by_pattern(module=r"""["']:?([\w:-]+)["']""")),
    Format("go.work", formats.by_pattern(module=r"(?m)^\s*(?:use )?\./(\S+)")),
    Format(".tool-versions", formats.tool_versions),
    Format("VERSION version.txt", formats.version_of()),
    Format(".nvmrc", formats.version_of("node")),
    Format("rust-toolchain", formats.version_of("rust")),
    *(Format(f".{tool}-version", formats.version_of(tool))
      for tool in ("node", "python", "ruby", "go", "java", "terraform")),
)
ARRAY_FILES = (
    "package.json", "Cargo.toml", "pyproject.toml", "pom.xml", "settings.gradle", "settings.gradle.kts",
    "go.work",
)
# fmt: on
_BY_NAME = {name: row for row in FORMATS for name in row.names.split()}
_VARIANTS = [(regex(row.variants), row) for row in FORMATS if row.variants]
_TABLES_OF_NAMES = ("dependencies", "features", "optional-dependencies")
_NAME = regex(r"[\w@./:-]*")


def format_of(path: str) -> Format | None:
    if row := _BY_NAME.get(basename(path)):
        return row
    rows = _VARIANTS if not path.endswith(NO_MANIFEST) or "tasks/" in path else ()
    return next((row for variant, row in rows if variant.search(path.lower())), None)


@lru_cache(2048)
def read(path: str, text: str) -> Manifest | None:
    """Parse one version of a file. None means that nobody can tell what it declares."""
    row = format_of(path)
    if row is None or not text.strip():
        return Manifest()
    if text.startswith(LFS_POINTER):
        return None
    if task := _MISE_TASK.search(path):
        return formats.mise_task(task[1], text)
    try:
        return row.read(text)
    except (ValueError, RecursionError):
        return None


def manifest(facts: Facts, path: str) -> Manifest | None:
    """Return what a file declares in this state. One that is not there declares nothing."""
    real = facts.files.find(path)
    if real is None:
        return Manifest()
    return None if facts.files.document(real).problem else read(path, facts.files.text(real))


@remembered
def manifest_paths(facts: Facts) -> dict[str, Format]:
    """Return the repository's own manifests, the shallowest first."""
    rows = {path: row for path in (*facts.files.all(), *facts.files.links) if (row := format_of(path))}
    ours = (path for path in rows if not facts.files.is_foreign(path))
    return {path: rows[path] for path in sorted(ours, key=lambda path: (path.count("/"), path))}


@remembered
def package_manifests(facts: Facts) -> dict[str, Manifest | None]:
    """Read all the manifests that may declare a package or a version."""
    paths = [path for path, row in manifest_paths(facts).items() if row.has_packages]
    facts.files.load(paths)
    return {path: manifest(facts, path) for path in paths}


def arrays(path: str, text: str) -> dict[str, list[str]]:
    """Return the lists of names by key. A path or a requirement gives its name, and a glob is left out."""
    lists = _lists((read(path, text) or Manifest()).data, "")
    return {key: [_short(item) for item in items if "*" not in item] for key, items in lists}


def _lists(table: Table, above: str) -> Iterator[tuple[str, list[str]]]:
    for key, value in table.items():
        if isinstance(value, list):
            yield above + key, [item for item in value if isinstance(item, str)]
        elif isinstance(value, dict) and key in _TABLES_OF_NAMES:
            yield above + key, [name for name in value if name != "default"]
        elif isinstance(value, dict) and above.count(".") < 3:
            yield from _lists(value, f"{above}{key}.")


def _short(item: str) -> str:
    name = _NAME.findall(item)[0]
    return name if name.startswith("@") else basename(name.rstrip("/")).rpartition(":")[2]
