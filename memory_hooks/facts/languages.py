"""Kinds of file, and in each language what is a comment, a string or a definition."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from memory_hooks.core.patterns import compiled, regex, vocabulary

_SLASHES = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_HASH = r"#(?<![\w$\{]#)[^\n]*+"
_DOUBLE = r'"(?:[^"\\\n]++|\\.)*+"?'
_SINGLE = r"'(?:[^'\\\n]++|\\.)*+'?"
_CHAR = r"'(?:[^'\\\n]|\\.[^'\n]{0,8})'"
_TRIPLE = r'"""(?:[^"]++|"(?!""))*+(?:""")?'
_SINGLE_LINE = r"(?<!\w)'(?:[^'\\\n]|\\.)*+'"
_TICKS = r"`(?:[^`\\]++|\\[\s\S])*+`"
_HEREDOC = r"<<[<~-]?['\"]?(?P<mark>[A-Z_]{2,30})\b[^\n]*+\n(?:(?![ \t]*+(?P=mark)\b)[^\n]*+\n){0,400}+(?=[ \t]*+(?P=mark)\b)"
_REGEX = r"/(?:(?<=[(=,:&|?>\s]\s/)|(?<=[(\[!\t]/)|(?<=return /))(?![/*])(?:[^/\\\n]|\\.){1,200}+/"

_ID = r"(?<![\w$])([A-Za-z_$][\w$]*+)"
_PARAMETERS = r"\((?:[^()]|\((?:[^()]|\([^()]{0,500}+\)){0,500}+\)){0,2000}+\)"
_GENERICS = r"(?:<(?:[^<>;]|<[^<>;]{0,200}+>){0,200}+>)?"
_NOT_A_TYPE = r"(?!(?:return|new|else|throw|await|yield|case|goto|in|is|as|do|delete|sizeof|co_return|co_await|import|using)\b)"
# A name after a type: a function, a method, a field, a property or a variable.
_TYPED = rf"(?:(?<![\w.$]){_NOT_A_TYPE}\w++|(?<![=\-\s])>|\])\??(?:\s++|\s*+[*&]{{1,3}}(?<!&&)\s*+)(?:\w++{_GENERICS}::)*+~?{_ID}{_GENERICS}\s*+(?:[(;,\[{{]|=(?!=))"
_WITH_BODY = (
    rf"(?<![.\w$]){_ID}\??{_GENERICS}\s*+{_PARAMETERS}(?::[^;\n]|\s*+(?:\{{|const\b|noexcept\b|throws\b))"
)
_MEMBERS = r"\benum\b[^{};]{0,200}+\{([^{}]{0,20000}+)"


def _after(keywords: str) -> str:
    return rf"(?<![\w.$])(?:{keywords})(?=[\s*]++{_ID})"


def names_several(pattern: str) -> bool:
    """Whether a pattern of definitions may capture a long list of names, as the body of an enum is."""
    return pattern.endswith("000}+)")


class Language(NamedTuple):
    suffixes: str
    noise: str  # comments and strings
    definitions: tuple[str, ...]  # in each, the names are in group 1
    bindings: tuple[str, ...] = ()  # what is only given a value, such as a field, a key or an argument
    any_case: bool = False


_C_NOISE = "|".join((_SLASHES, _TRIPLE, _DOUBLE, _CHAR))
# fmt: off
_LANGUAGES = (
    Language(".py .pyi .pyx", "|".join((r"#[^\n]*+", _TRIPLE, _TRIPLE.replace('"', "'"), _DOUBLE, _SINGLE)),
             (_after("def|class|type"), rf"^(?:[ \t]++(?=[A-Z_]{{3}}))?{_ID}[ \t]*+(?::|=(?!=))"), (rf"^[ \t]*+(?:self\.)?{_ID}[ \t]*+(?::|=(?!=))",)),
    Language(".js .jsx .mjs .cjs .ts .tsx .mts .cts", "|".join((_SLASHES, _REGEX, _TICKS, _DOUBLE, r"(?<!\w)" + _SINGLE)),
             (_after("function|class|interface|type|enum|namespace|module|const|let|var|get|set"), _WITH_BODY, _MEMBERS,
              rf"{_ID} = (?:async )?(?:function\b|{_PARAMETERS}[^=\n]*+=>)", rf"\bexport\s++(?:default|\*\s++as)\s++{_ID}(?![(.])"),
             (rf"{_ID}[?!]?[ \t]*+(?::|=(?![=>]))", r"\b(?:const|let|var|export(?: type)?)\s*+[{\[]([^{}\[\]]{0,4000}+)")),
    Language(".go", "|".join((_SLASHES, r"`[^`]*+`", _DOUBLE, _CHAR)),
             (_after("func|type|var|const|package"), rf"\bfunc\s*+\([^()]{{0,200}}+\)\s*+{_ID}", r"^(?:var|const)[ \t]++([\w, ]++)",
              r"^\t((?:\w++, )*+\w++)(?:[ \t]++[\w*\[=<:(]|[ \t]*+$|\[\w++ )",
              r"\binterface\s*+\{((?:[^{}]|\{\}){0,20000}+)")),
    Language(".rs", "|".join((_SLASHES, r'\br#++"(?:[^"]|"(?!#))*+"', r'"(?:[^"\\]|\\[\s\S])*+"', _CHAR)),
             (_after("fn|struct|enum|union|trait|type|const|static|mod|mut|macro_rules!"), rf"^[ \t]*+(?:pub(?:\([\w :]++\))? )?{_ID}:(?!:)",
              r"\benum\b[^{};]{0,200}+\{((?:[^{}]|\{[^{}]{0,2000}+\}){0,20000}+)", r"\bpub use ([^;]{0,2000}+)")),
    Language(".java .cs .c .h .cc .cpp .cxx .hh .hpp .hxx", _C_NOISE,
             (_after("class|interface|record|namespace|define|concept|using"), rf"\b(?:struct|union|enum)\s++{_ID}(?![\s*&]++\w++\s*+[;=,)])", _TYPED, _WITH_BODY, _MEMBERS,
              rf"\}}\s*+\*?{_ID}\s*+[;,]", rf"\(\s*+\*\s*+{_ID}\s*+\)\s*+\(", rf"^(?:\w[^\n(=;]{{0,100}}?[ *&])?{_ID}::~?\w++\(",
              rf"\b(?:public|private|internal|protected|static)\s++(?:\w++\s++)*+\([^()\n]{{0,200}}+\)\s++{_ID}")),
    Language(".kt .kts", _C_NOISE,
             (_after("class|interface|object|typealias"), rf"\b(?:fun|val|var)\s++{_GENERICS}\s*+(?:\w++{_GENERICS}\??\.)*+{_ID}", _MEMBERS)),
    Language(".rb .rake", "|".join((r"^=begin[^\n]*+(?:\n(?!=end)[^\n]*+)*+", _HEREDOC, _HASH, _DOUBLE, _SINGLE)),
             (r"\b(?:class|module)[ \t]++([\w:]++)", r"\bdef[ \t]++(?:\w++\.)?(\w++)", rf"^[ \t]*+{_ID}[ \t]*+=(?!=)",
              r"\b(?:attr_\w++|alias(?:_method)?|define_method|scope|delegate|has_many|has_one|belongs_to|task)\b([^\n]*+)")),
    Language(".php", "|".join((_SLASHES, r"#(?!\[)[^\n]*+", _HEREDOC, _DOUBLE, _SINGLE)),
             (_after("class|interface|trait|enum|case"), r"\bfunction\s++&?(\w++)", r"\bconst\s++([\w ]++)=",
              r"\b(?:public|private|protected|var|static)\b[^$;(]{0,100}+\$(\w++)"), any_case=True),
    Language(".sh .bash .zsh", "|".join((_HEREDOC, _HASH, _DOUBLE, _SINGLE)),
             (r"\bfunction[ \t]++([\w:.-]++)", r"(?<![\w:.-])([\w:.-]++)[ \t]*+\([ \t]*+\)"), (rf"{_ID}=",)),
    Language(".ps1 .psm1", "|".join((r"<#(?:[^#]++|#(?!>))*+", _HASH, r"@[\"']\n(?:(?![\"']@)[^\n]*+\n)*+[\"']?@?", _DOUBLE, _SINGLE)),
             (r"\b(?:function|filter|class|enum|workflow)[ \t]++(?:\w++:)?([\w-]++)", r"\$(?:\w++:)?(\w++)[ \t]*+=", rf"\][ \t]*+\$?{_ID}", _WITH_BODY), any_case=True),
    # Of these, only what is code is known. `ANY_DEFINITION` finds most of what they define.
    Language(".swift .dart .scala .groovy .gradle .zig .m .mm .sol .proto .fs .cu .ino", _C_NOISE + "|" + _SINGLE_LINE, ()),
    Language(".vue .svelte .astro", "|".join((_SLASHES, r"<!--(?:[^-]|-(?!->))*+")), ()),
    Language(".ex .exs .r .jl .pl .pm .nim .cr .gd .nix .tf .fish", "|".join((_HASH, _TRIPLE, _DOUBLE)), ()),
    Language(".lua .hs .elm .sql", "|".join((r"--[^\n]*+", _DOUBLE)), ()),
    Language(".clj .cljs .el .erl .ml", _DOUBLE, ()),
)
# fmt: on
ANY_DEFINITION = (
    _after("def|defp|defn|defmacro|class|func|fun|fn|function|sub|proc|interface|struct|enum|protocol|actor"),
    _after("object|trait|type|const|let|var|message|service|rpc|contract|FUNCTION|TABLE"),
    r"\bdefmodule ([\w.]++)",
    rf"{_ID} <- function",
    rf"\bfunction \w++[.:]{_ID}",
    rf"(?:^[ \t]*+|\w ){_ID} = \d++ ?[;\[]",  # a field or a member with its number, as in protobuf
    _WITH_BODY.replace(r"const\b", r"async\b"),
)
_BY_SUFFIX = {suffix: language for language in _LANGUAGES for suffix in language.suffixes.split()}
LONGEST_LINE = 1000  # characters that are read of a line of code. A longer one was made by a program
SOURCE_SUFFIXES = (*_BY_SUFFIX, ".R")
# Prose, data and media, which say nothing of what the code has.
_NOT_CODE = tuple(
    "." + suffix
    for suffix in vocabulary("""
        md mdc mdx markdown rst adoc txt rd org tex csv tsv jsonl ndjson log snap golden lock lockb sum map
        patch diff po pot svg png jpg jpeg gif webp ico icns pdf mp3 mp4 wav ogg mov ttf otf woff woff2 zip gz
        jar db sqlite parquet bin dll exe so a wasm pyc
    """)
)
_GENERATED = ("lock.json", "lock.yaml", ".min.js", ".min.css", "baseline.json")
_PROSE = (
    "LICEN",
    "README",
    "CHANGE",
    "NEWS",
    "NOTICE",
    "AUTHORS",
    ".memory-",
    ".cursorrules",
    ".clinerules",
    ".windsurfrules",
    ".roorules",
)
_BUILD_FOLDERS = vocabulary("""
    dist Pods __pycache__ .angular .next .nuxt .yarn .cache .vite .svelte-kit .gradle .dart_tool .output
""")
_BUILD_FOLDERS_AT_THE_ROOT = ("coverage/", "target/", "out/")
_TRACE = regex(
    r"(?i)(?:^|/)(?:migrations?|migrate|alembic/versions|_*generated_*)/|[._](?:pb2?|pb2_grpc|gen|g|generated)\."
    r"|(?:^|/)v?\d+_[^/]*\.(?:sql|json)$"
)
COMMENT = regex(r"\s*+(?:#(?!\[|define|if|elif|include|import|pragma)|//|/\*|\* |-- |<!--|;)")
# Libraries that name a program's commands and options after its functions, fields and variants.
DERIVES_NAMES = regex(
    r"(?:import|from|use|derive\() ?(?:clap|argh|structopt|typer|click|cyclopts|fire)\b|@\w+\.command\("
)
_DATED = regex(r"20\d\d-\d\d-\d\d")
_MANUAL = regex(r"(?:docs?/(?:\D[^/]*/)?(?!\d))?[^/]*$|.*README\.md$")
_NOT_THE_PRODUCT = regex(
    r"(?i)(?:^|/)(?:tests?|(?-i:[a-z]+Test)|testdata|__[a-z]+s__|spec|fixtures?|examples?|samples?|templates?|third_party)/|(?:^|/)test_|[_.](?:tests?|spec)\."
)


@cache
def is_test_or_sample(path: str) -> bool:
    return bool(_NOT_THE_PRODUCT.search(path))


def _is_generated(path: str) -> bool:
    is_built = path.startswith(_BUILD_FOLDERS_AT_THE_ROOT) or not _BUILD_FOLDERS.isdisjoint(
        path.split("/")[:-1]
    )
    return is_built or path.endswith(_GENERATED)


@cache
def is_searched(path: str) -> bool:
    """Code in any language, or what configures or builds it. Not prose, a dated record, or what a program wrote."""
    if _is_generated(path):
        return False
    name = path[path.rfind("/") + 1 :]
    if name.endswith((".json", ".yaml", ".yml")) and _DATED.search(path):
        return False
    if name.endswith(".txt"):
        return "requirements" in path or name == "CMakeLists.txt"
    return name.endswith(SOURCE_SUFFIXES) or not (
        name.lower().endswith(_NOT_CODE) or name.startswith(_PROSE) or ".md." in name
    )


@cache
def is_trace(path: str) -> bool:
    """A migration or generated code, in which old names stay."""
    return bool(_TRACE.search(path))


@cache
def is_manual(path: str) -> bool:
    """A document whose counts and section numbers others copy: one at the root or in `docs/`, or a README."""
    return path.endswith(".md") and bool(_MANUAL.match(path)) and "CHANGE" not in path


def is_of_the_product(path: str) -> bool:
    return is_searched(path) and not is_test_or_sample(path)


def is_product_source(path: str) -> bool:
    return path.endswith(SOURCE_SUFFIXES) and is_of_the_product(path)


def is_a_comment(start_of_line: str) -> bool:
    return bool(COMMENT.match(start_of_line))


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get("." + path.rpartition(".")[2].lower())


def without_noise(path: str, text: str) -> str:
    """The text with comments and strings blanked. Lines keep their numbers."""
    language = language_of(path)
    if language is None:
        return text
    noise = compiled(language.noise, re.MULTILINE)
    return noise.sub(lambda found: '""' * (found[0][0] in "\"'`") + "\n" * found[0].count("\n"), text)


code_of = lru_cache(maxsize=512)(without_noise)  # for whole files
