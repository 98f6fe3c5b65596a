"""The ways in which people write a package's name."""

import re
from collections.abc import Iterable

from memory_hooks.core.patterns import vocabulary

# For these, a new second number is a major step.
_RELEASED_BY_MINOR = vocabulary("python go rust ruby php dart flutter elixir lua terraform")
ALSO_ENGLISH = vocabulary("""
    next go express click rich requests time log image test build path open http request debug yaml
    json url uuid process color table text form motion sharp three coverage black packaging regex
    config base core client server cli tools sys net sync term api app
""")
_ALIASES = {
    "nodejs": "node", "golang": "go", "nextjs": "next", "vuejs": "vue", "reactjs": "react",
    "tailwind": "tailwindcss", "ts": "typescript", "msrv": "rust",
}  # fmt: skip


def plain_name(name: str) -> str:
    """Return one spelling for `Node.js`, `node` and `NodeJS`."""
    plain = "".join(filter(str.isalnum, name.lower()))
    return _ALIASES.get(plain, plain)


def major_parts(first: int, names: Iterable[str]) -> slice:
    """Return the parts of a version that a major step changes, given its first part and what it is called."""
    return slice(1 if first and _RELEASED_BY_MINOR.isdisjoint(map(plain_name, names)) else 2)


def product_name(package: str) -> str:
    """Drop where a package is kept: `@angular/core` is angular, and `example.com/a/chi/v5` is chi."""
    owner, _, last = re.sub(r"/v\d+$", "", package).rpartition("/")
    if owner and last in ("core", "framework", "client", "test"):
        return owner.rpartition("/")[2].lstrip("@")
    return package if owner.startswith("@") else last


def spellings(package: str) -> set[str]:
    """Return what to search for, in lower case. "Tailwind CSS" shows that a space may come anywhere."""
    product = product_name(package).lower()
    words, plain = re.findall(r"[^\W_]+", product), plain_name(product)
    with_its_owner = "/".join(package.lower().split("/")[-2:])
    found = {package.lower(), with_its_owner, product, *(sign.join(words) for sign in ("", " ", "-", "_"))}
    found |= {f"{product[:at]} {product[at:]}" for at in range(3, len(product) - 1) if product.isalpha()}
    aliases = {alias for alias, name in _ALIASES.items() if name == plain} | {plain}
    return found | aliases | {f"{alias[:-2]}.js" for alias in aliases if alias.endswith("js")}
