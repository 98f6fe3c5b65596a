"""The metrics that are compared, and the words around numbers. A new metric is one row."""

from collections.abc import Mapping
from typing import NamedTuple

from memory_hooks.core.patterns import Wording, regex, vocabulary, words

COUNT, PERCENT, PORT, VERSION = "count", "percent", "port", "version"
HOSTS = ("localhost", "127.0.0.1", "0.0.0.0", "lsof")
UPGRADES = ("upgraded", "downgraded", "updated", "bumped", "moved", "rolled back", "now", "升级", "更新")

_KEPT_COUNT = regex(
    r"(?m)^[-*] \**([A-Za-z]{3,}s)[:*]+ \d[\d,]*$|(?:\bhas|\bhave|(?<=s) and) \d[\d,]* ([a-z]{3,}s)\b"
)
_MOST_KEPT = 20


class Metric(NamedTuple):
    name: str
    words: tuple[str, ...]  # in lower case
    shape: str = COUNT
    grows: bool = False  # it hardly ever falls, so a larger value is a later one

    @property
    def hints(self) -> tuple[str, ...]:
        """A line that gives this metric a value says one of these."""
        return self.words + {PORT: HOSTS, VERSION: UPGRADES}.get(self.shape, ())


METRICS = (
    Metric(
        "downloads",
        ("downloads", "download count", "installs", "下载量", "下载次数", "下载数", "次下载", "下载"),
        grows=True,
    ),
    Metric(
        "stars",
        ("stars", "star count", "stargazers", "⭐", "星标", "star 数", "star数", "个 star", "个star", "颗星"),
        grows=True,
    ),
    Metric("users", ("users", "user count", "用户数量", "用户数", "用户量", "用户"), grows=True),
    Metric(
        "tests",
        ("tests", "test cases", "test count", "passed", "passing", "测试用例", "测试数量", "测试数", "测试"),
    ),
    Metric("test files", ("test files", "测试文件")),
    Metric("coverage", ("coverage", "覆盖率"), PERCENT),
    Metric("port", ("port", "端口号", "端口"), PORT),
    Metric("version", ("version", "release", "版本号", "版本"), VERSION),
)


def all_metrics(own: Mapping[str, tuple[str, ...]]) -> tuple[Metric, ...]:
    """The user's come first, and add their words to a built-in metric of the same name."""
    mine = {name: tuple(word.lower() for word in spellings or (name,)) for name, spellings in own.items()}
    built_in = [metric._replace(words=metric.words + mine.pop(metric.name, ())) for metric in METRICS]
    return (*(Metric(name, spellings) for name, spellings in mine.items()), *built_in)


def counted_in(profile: str) -> dict[str, tuple[str, ...]]:
    """Returns the things of which an assistant's `MEMORY.md` keeps a count, where no row has them."""
    known = {word for metric in METRICS for word in metric.words}
    nouns = dict.fromkeys("".join(match).lower() for match in _KEPT_COUNT.findall(profile))
    return {noun: (noun,) for noun in list(nouns)[:_MOST_KEPT] if noun not in known}


# A sentence with one of these does not report a measurement.
NOT_A_MEASUREMENT = Wording(
    words(
        r"goals?|targets?|targeting|aim(?:s|ing)?|should|must|shall|will|would|could|might|needs?|wants?|hope|plan(?:s|ned)?"
        r"|expect(?:s|ed)?|estimated?|projected|forecast|requir\w+|enforce[sd]?|maintain|keep|ensure|achieve|thresholds?|gate"
        r"|min(?:imum)?|max(?:imum)?|limit(?:s|ed)?|caps?|quota|at least"
        r"|at most|up to|fewer|less than|below|under|above|floor"
        r"|if|when|unless|until|once|e\.g\.|example|such as"
        r"|suppose|per|each|every|not|never|instead|or|vs\.?|versus"
        r"|claims?|claimed|says?|said|wrong(?:ly)?|incorrect(?:ly)?|supports?|handles?|fallback",
        "目标|计划|预计|预期|希望|争取|至少|最少|最多|上限|不超过|不低于|要求|需要|应该|必须|如果|例如|比如|每|不是",
    )
    + r"|[≥≤]|[<>]=? ?\d"
)
# Nor is a change in the number the number itself.
A_DIFFERENCE = Wording(
    words(
        r"add(?:s|ed|ing)?|new|more(?! than)|additional|extra|another|wrote|removed|deleted"
        r"|gained|lost|fixed|by|only|remaining|first|last|top|other|these|those|ran|run",
        "新增|增加了?|减少了?|添加了?",
    )
    + r" ?(?:[a-z]+ )?$|\+ ?$"
)
PARTIAL = Wording(
    r" ?(?:(?:are|were|have|still) )*"
    r"(?:fail|skip|add|remov|delet|flak|broke|remain|left"
    r"|chang|updat|affect|miss|today|this week|yesterday|失败|跳过)"
)
# A value that is given only to say that it no longer holds.
OUTDATED = Wording(
    words(
        "superseded|outdated|obsolete|stale|previous(?:ly)?|formerly"
        "|originally|initially|used to|had|were|was|old|at launch|back then|ago",
        "之前|以前|曾经?|原来|过时|作废|旧",
    )
)
HAS_CHANGED = Wording(r" ?\(?(?:->|→|=>|to |到|至|[-–~] ?\d)")

# Words that never tell one subject from another.
GENERIC = vocabulary("""
    a about across active after again all almost already also an and approx approximately are around
    as at available be been being both build but by cargo check ci clean climbed code complete
    comprehensive count counts cumulative current currently date default did does done down far
    finally for framework from full fully got green grew grown had has have her his hit holds i in is it its
    jest just latest listen listening listens live local localhost locally moved nearly note now npm
    number of ok on our over overall pass passed passes passing pytest rc reached reaches result
    results rose roughly run running runs s serve served serves sits so start started starts state
    stats status still suite tally test testing tests than that the their there this time to today
    total totals unittest up update updated use uses using v verified via vitest we went which whole
    with yet entire exposes exposed binds github changed stable shipped released published bumped
    contains includes jumped dropped stands line statement statements
""")
GENERIC_CHINESE = regex(
    "目前|当前|现在|最新|今天|今日|截至|已经|累计|总共|一共|共有|全部|所有|我们|达到|突破|超过|大约|通过|运行在|监听|使用|默认|[的已共总有为是约达了个在]"
)
# Subjects so plain that a number with no subject probably means the same thing.
OWN_PRODUCT = vocabulary("""
    plugin project app repo repository package skill extension product library tool site codebase 插件
    项目 应用 仓库 技能 产品
""")
WHOLE_SUITE = Wording(words("suite|total|overall|entire|whole", "总共|一共|共有|全部|总计|累计"))
# Names and titles of notes that are about the project as a whole, rather than one topic.
GENERAL_NOTE = vocabulary("""
    active activecontext agent agents architecture brief changelog checklist claude commands
    completion context conventions core current daily dev development environment facts gemini guide
    guidelines heartbeat identity index info instructions journal learnings log long md memory
    metrics notes numbers overview patterns product progress project projects readme repository
    rules session setup soul stack state stats status structure suggested summary system task tech
    technical term testing tests tools user copilot 记忆 日志 项目 概览
""")
