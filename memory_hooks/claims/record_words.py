"""The words that tell a record from a claim, in English and Chinese.

History cannot tell an example or a prohibition, so their commonest words are known in other languages too.
In the text that these patterns see, `§` stands for any other path or code span.
"""

from memory_hooks.core.patterns import Wording, regex, words

# Files
RECORD_FILE = regex(
    r"(?:^|/)(?:\.learnings|_?archived?|archives|journals?|dreaming|retrospectives?|episodes|sessions)/"
    r"|(?:^|[/_.-])(?:change_?-?log|decision_?-?log|history|completed?|done|post-?mortem|retrospective|archived?)\.\w+$"
    r"|(?:^|[/_-])(?:session|sprint|milestone|phase)[_-]?\d[^/]*$"
)
PLAN_FILE = regex(r"(?:^|[/_.-])(?:plans?|roadmap|proposal|ideas|template|examples?|research)[/_.-]")
# An agent obeys these, whatever they are called: `src/sessions/CLAUDE.md`, `.claude/commands/changelog.md`.
INSTRUCTION_FILE = regex(
    r"^(?!.*archive)(?:.*/)?(?:(?:claude|agents|gemini|skill)\.md$|(?:rules|commands|agents|instructions)/)"
)

# Headings
CURRENT = Wording(words("current(?:ly)?|as of|updated|verified|reviewed|since", "当前|目前|现状|截至|更新于"))
# A word is its heading's subject only if no other noun follows: "Completed work", but not "Completed orders".
_AS_THE_SUBJECT = (
    r"(?=(?:[ -](?:work|tasks?|items?|lists?|log|notes?|files?|paths?|features?|steps?|phases?|issues?|bugs?"
    r"|changes?|fixes|code|modules?|components?|summary|overview|details?|status|entries|report|analysis"
    r"|structure|layout|architecture|design|names?|approach|sessions?|milestones?|sprints?|decisions?|[a-z]|v?\d\S*))*"
    r"(?![ -]?[a-z])|(?:\W\w+)? (?:of|for|to|in|on|by|at|from|and|with|since|after|during|this|so|today)\b)"
)
_RECORD_WORD = words(
    r"change ?log|historical|release notes|completed|done(?<!of done)(?<!when done)(?<!is done)"
    r"|(?:(?<![a-z] )|(?:change|version|release|revision|project|decision|work|session|fix) )history"
    r"|resolved|archived?|superseded|obsolete"
    r"|deprecated|removed|deleted|renamed|retired|post-?mortem|previous(?:ly)?"
)
RECORD_TITLE = Wording(
    "(?<! is )(?<! are )"
    + _RECORD_WORD
    + _AS_THE_SUBJECT
    + "|"
    + words(
        r"what (?:was|we) (?:done|did|built|changed)|what changed"
        r"|recent(?:ly)? (?:changes?|work|updates?|fix\w*|added|activity|accomplishments?)|changes made"
        r"|files? (?:created|modified|changed|updated|added|touched|moved)|(?:created|modified|changed) files"
        r"|(?:session|work|decision|progress|activity|update|migration) log|session \d+"
        r"|(?:old|former|original) (?:structure|layout|architecture"
        r"|design|paths?|names?|approach)|^before(?= *$| *[(:（：])",
        "(?:完了|完成|완료)(?= *$)"
        "|变更(?:记录|日志|历史)|更新(?:记录|日志|历史)|历史|已完成|已解决|已删除|已移除|已废弃|已弃用|归档|最近(?:的)?(?:变更|更改|修改)",
    )
    + r"|^\[?v\d+\.\d+|^\[?\d+\.\d+\.\d+\]?(?: *$| +[-–(])"
)
# A plan, an example, or what may be a record.
EXAMPLE_TITLE = Wording(
    words("templates?|to-?dos?|plan|backlog|ideas|roadmap|proposal|wish ?list|(?<!git )history")
    + _AS_THE_SUBJECT
    + rf"|(?!history|archive\b){_RECORD_WORD}|"
    + words(
        "examples?|samples?|next steps|planned|proposed|future|files to (?:create|add|delete|remove)",
        "示例|例子|待办|下一步|(?:计划|规划|計画|予定|계획|план)(?!\\w)",
    )
)

# The start of a line, and lines that introduce a list, a block or a column
_MARKER = r"[\s>|]*(?:(?:[-*+]|\d+[.)])\s+)?"
DATED_ENTRY = regex(
    _MARKER + r"[*_\[(]*(?:On )?(?:20\d\d[-/.年]\d\d?[-/.月]\d\d?|[A-Z][a-z]{2,8}\.? \d\d?, 20\d\d)"
)
DONE_MARK = regex(
    _MARKER + r"(?:\[[xX]\]|`?(?=[a-f]*\d)[0-9a-f]{7,12}`?:? [-–—A-Za-z]|✅ *\**[A-Z][a-z]+ed\b"
    r"|\**[\[【](?:[Dd]one|DONE|已?完成|完了)[]】]|\*\*[^*]{1,60}\*\* \((?:completed?|done|merged|shipped)\b)"
)
EARLIER_ENTRY = regex(
    _MARKER + r"\**(?i:(?:previous|former|prior|earlier)(?: \w+){1,3}|(?:removed|deleted) \([^()]*\))\**[:：]"
)
TO_DO = regex(_MARKER + r"(?:\[ \]|\**TODO\b)")
RECORD_LEAD = Wording(
    r"^(?:(?:the|these|following|files?|folders?|modules?|scripts?|paths?|we|were|was|have|been|also) )*"
    r"(?:removed|deleted|renamed|moved|dropped|retired|superseded|deprecated|completed|done|changelog|history"
    r"|old|former(?:ly)?|previous(?:ly)?|(?:created|modified|changed)(?=[:*])|(?:before|was|from|wrong|bad|incorrect)(?=[:*]))"
    r"(?: (?:the|these|following|files?|folders?|modules?|scripts?"
    r"|paths?|names?|locations?|components?|structure|layout))*"
    r"(?: ?\([^()]*\))?\**(?:[:：]\**)?$|^(?:已删除|已移除|已完成|旧|原)[^:：]{0,6}[:：]$"
)
_FOR_EXAMPLE_ABROAD = (
    r"例如|比如|(?<=[（(])如(?!果)|示例|例えば|(?<!\w)[例예](?=[:：])|예를 들어|например"
    r"|exemples?|e[jx]emplos?|esempio|beispiel|z\. b\."
)
EXAMPLE_LEAD = Wording(
    words(r"examples?|e\.g\.|such as|planned|new files?|to create", _FOR_EXAMPLE_ABROAD)
    + r"[^.]{0,30}[:：]\**$"
)

# Sentences
_REMOVED = (
    "deleted|removed|dropped|retired|renamed|moved|relocated|replaced|superseded|deprecated|archived|eliminated"
    "|merged|folded|consolidated|absorbed|inlined|split|migrated|purged|killed|reverted|untracked"
)
_THING = (
    "files?|folders?|director(?:y|ies)|dirs?|packages?|pkg|modules?|scripts?|components?|paths?|tests?|docs?|class(?:es)?"
    "|functions?|methods?|commands?|targets?|workflows?|hooks?|skills?|helpers?|shims?|wrappers?|tree|layout|memory"
)
_QUALITY = (
    "the|an?|both|all|our|its|old|legacy|unused|dead|stale|obsolete|orphaned|duplicate|v\\d"
    "|redundant|entire|whole|empty|original|deprecated|separate|standalone|root|top-level"
)
_MORE = r"(?:§|[,、/+&]|and|or|和|与|及|以及| )"
_UP_TO_NAME = rf"[:：]? ?(?:(?:{_QUALITY}|{_THING})[: ]+){{0,4}}[(（\"']?{_MORE}*$"
GONE_BEFORE = Wording(
    words(
        rf"(?<!be )(?:{_REMOVED})|deleting|removing|delete|remove|drop|renaming"
        r"|rename|move|moving|replaces|replacing|replace|supersedes"
        r"|(?:removal|deletion|rename|replacement|successor) (?:of|for|to)|got rid of|git (?:rm|mv)"
        r"|former(?:ly)?(?: at| in| called| named)?"
        r"|previous(?:ly)?(?: at| in| called| named)?|prior|old|ex-|obsolete|defunct"
        r"|originally(?: at| in)?|(?:originally|formerly|previously) § in"
        r"|(?:was|were)(?: at| in| under| called| named)?"
        r"|used to (?:be|live|sit)(?: at| in| under)?"
        r"|lived (?:at|in|under)|no (?:longer|more)"
        r"(?: use[sd]?| ha(?:s|ve)| exists?| in| at| under| need)?|no|instead of|rather than"
        r"|(?:don't|do not|never) (?:re-?create|restore|bring back|re-?add|resurrect|reintroduce|look for)"
        rf"|(?:{_REMOVED})(?: [\w-]+){{1,3}} \+"
        r"|no longer \w+ed in|not(?<!does not)(?<!do not)|non-?existent|missing|stale|resurrected"
        rf"|(?:{_REMOVED}|rename|move|extracted|ported|copied|lifted|forked|promoted"
        rf"|hoisted|carried over)(?: [\w§]+){{0,3}}? (?:from|out of)(?<![dp]ed § from)",
        "(?:删除|删掉|移除|去掉|废弃|弃用|取代|替代|重命名|不再使?用|不再需要|停用|没有)了?|旧的?|原来的|原先的|之前的|以前的|曾经?(?:在|是|位于)|原为|原名",
    )
    + _UP_TO_NAME
)
GONE_AFTER = Wording(
    rf"[)）\"']?{_MORE}*(?:(?:{_THING}) ?)?(?:\([^()]{{0,60}}\) ?)?(?:"
    # "is gone", ": DELETED", "(removed in March)", "— replaced by"
    r"(?:(?:,? ?(?:which|that) )?"
    r"(?:(?:is|are|was|were|has|have|had|been|got|now|since|all"
    r"|both|also|then|later|long|already|fully|being|will|be) )*"
    r"|[:：(（—–|,-]+ ?(?:[❌✅⚠️🗑]+ ?)?"
    r"(?:(?:now|since|was|is|file|both|all|already|later|this|it|has|been) )*)"
    rf"(?:(?:{_REMOVED})(?! (?:the|an?|its|all|§|\w+s|\w+ (?:from|with))(?![a-z]))"
    r"|gone|obsolete|dead|missing|defunct|went away|became"
    r"|no longer (?:exists?|present|there|used|in use|needed|tracked)"
    r"|not (?:an? (?:dependency|part)|part of|in use)"
    r"|(?:does|do|did)(?: not|n't) exist|never existed|not found|no more)(?![a-z])"
    r"|(?:\w+ ){0,2}previously |(?:[§\w]+ )?(?:was|were) (?:also|the|an?|our|only|where|once) "
    r"|(?:§|[/ ]|and|the)*+\w+s (?:are gone|(?:were|have been) (?:removed|deleted))"
    r"|used to |\(now §|\(old\)"
    r"|[,，:：(（]? ?(?:文件|目录|脚本|模块)?(?:都|均)?(?:已经?|被|已被)"
    r"(?:删除|删掉|移除|废弃|弃用|停用|重命名|改名|更名|迁移|移动|移至|移到|合并|归档|取代|替代)"
    r"|[,，]? ?(?:已经?)?(?:不再(?:使用|存在)|不存在|删除了|删掉了|改名为|重命名为|迁移到|移动到|移到了)"
    r"|已?被.{1,20}(?:取代|替代)| ?[をは] ?(?:削除|廃止))"
)
_ARROW = r"(?:-+>|→|=>|⇒|➜) ?"
ARROW_AFTER = Wording(rf"[)）\"']?{_MORE}*(?:(?:{_THING}) ?)?(?:\([^()]{{0,60}}\) ?)?{_ARROW}§")
CHAIN_OF_ARROWS = Wording(rf"{_ARROW}[¤§][^,;]{{0,20}}{_ARROW}")
A_REMOVAL = Wording(
    words(
        r"(?<!is )(?<!are )(?<!be )(?<!-)(?:deleted|removed|retired)|previously|formerly|no longer exists?",
        "已删除|已移除",
    )
)
GONE_NEXT = Wording(  # the next sentence, straight after the name
    r"[`*]{0,3}\. (?:this|that|it)(?: \w+)? (?:was|is|has been) (?:now |since |later )?"
    r"(?:removed|deleted|gone|retired)(?![a-z])"
)
GONE_CELL = Wording(
    r"\| ?(?:[❌🗑] ?)?(?:deleted|removed|gone|renamed|moved|superseded|retired|obsolete|已删除|已移除)"
    r"(?: ?\||$| (?:to|by|in) | ?\()"
)
OPTIONAL = Wording(
    r"¤[^.|]{0,30}?(?:(?:if|when|where) (?:it |they |one )?"
    r"(?:exists?|present|available|any(?! \w)|needed|missing)|\(optional|\(planned"
    r"|not yet (?:created|written|exist)|to be (?:created|added|written)|如果?存在|若存在|如有)"
    r"|(?<![a-z])(?:if|whether|unless|optional(?:ly)?)(?: an?| the)? ?¤ ?"
    r"(?:\w+ )?(?:exists?|is present|is missing|does)|如果 ?¤ ?存在"
    r"|(?<![a-z])(?:plan(?:ning|s)? to|will|going to|intend to) "
    r"(?:add|create|write|introduce|build|live in)(?: an?| the| new)* ?¤"
    r"|(?:计划|打算|将)(?:要|会)?(?:新增|添加|创建|新建) ?¤"
)
FOR_EXAMPLE = Wording(
    words(r"e\.g\.?|for (?:example|instance)|such as|examples?(?=:)|like this", _FOR_EXAMPLE_ABROAD)
    + r"[^.;|()]{0,60}$"
)
TENTATIVE_BEFORE = Wording(
    words(
        r"e\.g\.?|for (?:example|instance)|such as|examples?|ex(?=:)|like"
        r"|say|imagine|suppose|would|could|might|todo|planned|upstream",
        _FOR_EXAMPLE_ABROAD,
    )
    + r"[^.;|()]{0,60}$|"
    + words(
        r"creates?|add|new(?: file)?|generates?|generated|writes?(?: to)?"
        r"|will be (?:in|at)|(?:place|put|document)(?: \w+){0,3} in|if (?:one|it|any) exists in"
        r"|saved? (?:to|as|in)|outputs?(?: to)?|produces?|touch|mkdir",
        "创建|新建|新增|生成",
    )
    + _UP_TO_NAME
)
# Words that ask for a thing to go, in languages whose grammar we cannot read.
REMOVAL_ABROAD = Wording(
    words(r"supprim\w+|retirer|enlever|eliminar\w*|borrar|quitar|remover|excluir|apagar|rimuov\w+|usu[nń]\w*")
    + r"(?: \w+){0,3}\W{0,3}¤"
    r"|(?:удали|убра|убер|видали|entferne|lösche|verwijder|xóa|hapus)\w*(?: \w+){0,3}\W{0,3}¤"
    r"|¤\W{0,3}(?:\w{1,8} ?){0,2}?(?<![a-z])(?:entfern|lösch|supprim|verwijder|kaldır|удали|删掉)"
    r"|¤\W{0,3}(?:\w{0,4} ?){0,2}?(?<!\w{5})(?:削除|廃止|제거|삭제)"
)
PLAN_ABROAD = Wording(r"plan|план|計画|계획|piano|kế hoạch|rencana|to-?do|roadmap")
STEP = regex(r"\s*(?:\d+[.)]|[-*+] \[ \]) (?![^`]*[:：])")
# What is written on demand: the output of a task, or the target of a shell command.
AN_OUTPUT = Wording(
    r"\b(?!(?:record|store)s? (?:is|are|lives?) )"  # as nouns, these two name no output
    r"(?:(?:create|write|save|generate|produce|store|dump|append|output|emit|export|put|record)s?"
    r"(?: (?!that |which |as |according |following |similar |\w+ed )[\w'-]+){0,6}? (?:at|to|in|into|as|under)"
    r"|(?:written|saved) to|into)(?: the| a)?(?: new)?(?: file| folder| directory)?:? ¤"
    r"|(?:(?<!-)>|\btee|\bmkdir(?: -p)?| -o| --out\w*|\b(?:cp|mv)(?: -\w+)* [^\s-]\S*)[ =]¤"
    r"|¤ (?:is|are|gets?) (?:\w+ )?(?:created|generated|written|made)\b|¤[^§]{0,30}on (?:demand|first)"
    r"|(?:写入|保存[到至]|输出[到至])\W?¤|¤ ?(?:に(?:保存|出力|書)|を(?:作成|生成)|에 저장)"
)
TENTATIVE_AFTER = Wording(
    r"[(（:—–-]+ ?(?:new|generated|created|todo|planned|future|example)(?![a-z])|(?:will|would) "
)
_CASES = "(?:pascal|camel|snake|kebab)[ _-]?case"
NAMING = Wording(words(f"suffix(?:es)?|prefix(?:es)?|naming|singular|plural|{_CASES}", "命名"))
A_CASE = Wording(f"`{_CASES}`")
OF_BRANCHES = Wording(words("branch(?:es|ing)?", "分支|ブランチ|브랜치"))
A_BRANCH = Wording(r"(?:\bbranch(?:es)?|分支|ブランチ)\b[^.§|]{0,15}¤|¤ ?(?:branch|label|分支|ブランチ)")
ANY_OF_THAT_NAME = Wording(
    words(r"each|every|any|an?|per(?=[ -]\w)|their|its own") + r"(?:[ -](?!(?:of|in|to|from) )[\w'-]+)? $"
)

# An account of something that happened. Its paths may be worth updating, but not worth stopping a commit.
_ACCOUNT = (
    "evidence|incidents?|timeline|root cause|origin|discovered|feedback|test results|what happened|applied in"
    r"|adr[- ]?\d+|real-world examples?|(?:iteration|attempt|round) \d+|session reference"
)
ACCOUNT_TITLE = Wording(words(_ACCOUNT, "经过|事故|复盘|根因"))
ACCOUNT_SENTENCE = Wording(
    rf"(?:\w+ )?(?:{_ACCOUNT}|validation|source)[:：]"
    r"|(?:(?:we|i) )?(?:added|created|fixed|updated|validated|verified"
    r"|tested|accepted|ran|wrote|found|reviewed|shipped|implemented"
    r"|refactored|edited|changed) (?!in |by |at |with |from |under |via |§ is )"
    r"|(?:measured|observed|reproduced) (?:in|on|with) "
    r"|(?:in )?(?:pr|issue|session|commit) #?\d+\W"
)
A_COMMIT = regex(r"\(`(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,10}`\)")
TICKET_FILE = regex(
    r"(?:^|/)(?:tasks|tickets|stories|issues|bugs)/|(?:^|/)[A-Z]{2,}(?:-[A-Z]+)?-?\d{2,}[^/]*$"
)
STATUS_LINE = regex(r"(?im)^[-*| ]{0,4}(?:status|状态)\**[:：]")
DATE_CELL = regex(r"\| *20\d\d-\d\d-\d\d *\|")
ACCOUNT_DATE = regex(r"(?im)^[-* ]{0,4}(?:date|session|日期)\**[:：][^\n]{0,30}20\d\d")

# What not to do. A thing that is marked as wrong need not exist; one that is not to be touched had better.
WRONG_WAY = Wording(
    r"(?:❌|✗|🚫|⛔)[^✅✓|]{0,200}¤|¤[^✅✓|]{0,40}(?:❌|✗|# ?(?:wrong|bad)\b)"
    r"|^\W*(?:wrong|bad|incorrect|forbidden|anti-?patterns?|(?:rejected|considered) alternatives?"
    r"|alternatives? (?:rejected|considered)|错误示例)(?:\W*¤| ?[:—–-].{0,200}¤)"
)
FORBIDDEN = Wording(
    words(
        "never|(?:do|does|must|should|can)(?: ?not|n't)|avoid(?:ing)?|without|rejected|considered|unlike"
        "|stop using|away from|prefer § (?:over|to)(?= $)|jamais|nunca|niemals|não use|no uses?",
        "不要|不是|禁止|不得|不应|避免|切勿|不能|别用|не (?:использ|вызыва)",
    )
    + r"(?:(?!bypass|skip|forget|always|, (?:use|call|run|prefer) )[^.;|—–()，]){0,50}$"
)
FORBIDDEN_AFTER = Wording(
    r"(?:is|are) (?:banned|forbidden|prohibited|discouraged|wrong|legacy)\b"
    r"|(?:must|should)(?: not|n't| never) be (?:used|called|imported|run)"
    r"|(?:nicht|nie(?:mals)?) (?:mehr )?(?:verwenden|benutzen|aufrufen)"
    r"|[はをの] ?(?:使用禁止|使わない|使用しない)"
)
FORBIDDING_LABEL = Wording(
    r"^\W*(?:banned|forbidden|prohibited|disallowed|avoid|never|don'?ts?|do not|禁止)"
    r"(?: (?:do|use|call|run))?(?: (?!forget|skip|edit|change|modify|touch|delete|remove)[\w-]+)?\W*$"
    r"|(?:to avoid|not to (?:do|use))\W*$"
)

# Reading a line as a claim
_AMONG_OTHERS = r"(?:[§,、/] ?|and |or )*$"
POINTS_AT = Wording(
    words(
        r"(?:is|are|lives?|sits?|defined|located|found|stored|kept|implemented|configured|documented|runs?"
        r"|go(?:es)?|starts?|called|used|imported|loaded) (?:in|at|under|from|by)"
        r"|see(?: also)?|run|read|edit|uses?|check|open|update|calls?",
        "位于|在|见|运行|使用",
    )
    + rf":? ?\(?{_AMONG_OTHERS}"
)
A_LABEL = Wording(rf"^[\w /-]{{1,30}}[:：] ?{_AMONG_OTHERS}")
DESCRIBES = Wording(
    r"(?:is|are|has|holds|contains|defines|handles|provides|exports|implements|runs|owns|manages) "
    r"|负责|包含|定义"
)
MAY_BE_PAST = Wording(
    r"(?<![a-z])(?!(?:defined|located|stored|implemented|configured|documented|shared|related|required|based"
    r"|generated|advanced|called|used(?! to)|imported|loaded|enforced|provided|handled|enabled"
    r"|embed|need|speed|seed)\b)[a-z]{2,}ed(?![a-z])"
    r"|"
    + words(
        "was|were|had|did|once|ex|no|not|gone|old|legacy|former|before|went|took|cut|lost|rip", "了|已|曾|旧"
    )
)
FOREIGN_WORD = regex(
    r" (?:le|la|les|des|une?|est|dans|pour|el|los|las|del|para|con|que|com|não|uma|em|der|das|und|ist|für"
    r"|mit|nicht|il|di|che|het|een|się|jest|và|yang|bir) "
)
_OTHER_SCRIPTS = r"\u0370-\u0e7f\u3040-\u30ff\uac00-\ud7af"
# It starts with one set of letters, which the matcher can skip ahead to.
FOREIGN_LETTERS = regex(rf"[à-ž{_OTHER_SCRIPTS}](?:(?<=[à-ž])\w*+|[{_OTHER_SCRIPTS}]+)")
MAY_BE_ABSENT = Wording(r" yet|exist|there(?: is|'s| are) (?:\w+ )?no |尚|还|まだ|아직")  # a quick first test
