"""Token formats. A new one is one row.

A row's `sample` must match and its `decoy` must not. In both, `{alphabet:N}` stands for N random
characters, so that this file holds nothing that looks like a token.
"""

from typing import NamedTuple

B62, URL64, STD64, HEX = "[A-Za-z0-9]", "[A-Za-z0-9_-]", "[A-Za-z0-9+/]", "[0-9a-f]"


class Format(NamedTuple):
    kind: str  # shown as <REDACTED:KIND>, and selected by SECRET-KIND
    name: str
    hints: str  # the pattern is tried only on text that holds one of these
    pattern: str  # group 1 is the secret part; what precedes it is public
    sample: str
    decoy: str
    glued: bool = False  # distinctive enough to count straight after a letter or digit


def _prefixed(kind: str, name: str, prefixes: str, body: str, sample: str, glued: bool = False) -> Format:
    """A fixed prefix, then a body of at least some length. Its decoy is too short."""
    first = prefixes.split()[0]
    pattern = f"(?:{'|'.join(prefixes.replace('.', '[.]').split())})({body})"
    return Format(kind, name, prefixes, pattern, first + sample, first + "{b62:7}", glued)


# fmt: off
FORMATS = (
    Format("GHP", "GitHub installation token", "ghs_", rf"ghs_(\d{{1,20}}_eyJ{URL64}{{10,}}(?:\.{URL64}+){{0,2}})", "ghs_{digit:7}_{jwt:0}", "ghs_{digit:7}_", True),
    _prefixed("GHP", "GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", B62 + "{36,}", "{b62:36}", True),
    _prefixed("PAT", "GitHub fine-grained token", "github_pat_", "[A-Za-z0-9_]{60,}", "{b62:22}_{b62:59}", True),
    _prefixed("ANTHROPIC", "Anthropic key", "sk-ant-", URL64 + "{60,}", "api03-{url64:93}AA", True),
    _prefixed("OPENROUTER", "OpenRouter key", "sk-or-v1-", HEX + "{48,}", "{hex:64}", True),
    _prefixed("OAI", "OpenAI key", "sk-proj- sk-svcacct- sk-admin-", URL64 + "{40,}", "{url64:74}T3BlbkFJ{url64:74}", True),
    _prefixed("CEREBRAS", "Cerebras key", "csk-", B62 + "{48,}", "{b62:48}"),
    _prefixed("OAI", "OpenAI-style key", "sk-", B62 + "{32,}", "{b62:20}T3BlbkFJ{b62:20}"),
    _prefixed("GROQ", "Groq key", "gsk_", B62 + "{48,}", "{b62:52}"),
    _prefixed("XAI", "xAI key", "xai-", "[A-Za-z0-9_]{70,}", "{b62:80}"),
    _prefixed("HUGGINGFACE", "Hugging Face token", "hf_ api_org_", B62 + "{34,}", "{b62:34}"),
    _prefixed("PERPLEXITY", "Perplexity key", "pplx-", B62 + "{48,}", "{b62:48}", True),
    _prefixed("REPLICATE", "Replicate token", "r8_", B62 + "{37,}", "{b62:37}"),
    _prefixed("NVIDIA", "NVIDIA key", "nvapi-", URL64 + "{60,}", "{url64:64}", True),
    _prefixed("ELEVENLABS", "ElevenLabs key", "sk_", HEX + "{48,}", "{hex:48}"),
    _prefixed("LANGSMITH", "LangSmith key", "lsv2_pt_ lsv2_sk_", f"{HEX}{{32}}_{HEX}{{10,}}", "{hex:32}_{hex:10}", True),
    _prefixed("GOOGLE", "Google API key", "AIza", URL64 + "{35,}", "{url64:35}"),
    _prefixed("GOOGLE", "Gemini key", "AQ.Ab8RN6", URL64 + "{40,}", "{url64:44}", True),
    _prefixed("GOOGLE", "Google access token", "ya29.", "[A-Za-z0-9_.-]{29,}" + URL64, "{url64:120}"),
    _prefixed("GOOGLE", "Google client secret", "GOCSPX-", URL64 + "{28,}", "{url64:28}", True),
    _prefixed("AWS", "AWS access key id", "AKIA ASIA ABIA ACCA", "[A-Z2-7]{16}(?![A-Za-z0-9])", "{base32:16}"),
    _prefixed("AWS", "AWS Bedrock key", "ABSK bedrock-api-key-", STD64 + "{80,}={0,2}", "{std64:120}"),
    _prefixed("SLACK", "Slack token", "xoxb- xoxp- xoxa- xoxr- xoxs- xoxc- xoxe- xapp-", r"\d[A-Za-z0-9-]{23,}", "{digit:11}-{digit:13}-{b62:24}", True),
    _prefixed("SLACK", "Slack cookie", "xoxd-", "[A-Za-z0-9%+/=]{40,}", "{b62:90}", True),
    Format("SLACK", "Slack webhook", "hooks.slack.com", rf"hooks\.slack\.com/(?:services|workflows|triggers)/(?:[A-Z0-9]{{1,20}}/){{1,3}}({B62}{{23,}})", "https://hooks.slack.com/services/T{base32:9}/B{base32:10}/{b62:24}", "https://hooks.slack.com/services/T000/B000/XXXX", True),
    Format("TELEGRAM", "Telegram bot token", ":A", rf"(?<!\d)\d{{5,16}}(?::|%3A)(A{URL64}{{34}})(?!{B62})", "{digit:10}:AA{url64:33}", "{digit:10}:A{b62:12}", True),
    Format("DISCORD", "Discord bot token", ".", rf"([MNO]{URL64}{{23,27}}\.{URL64}{{6}}\.{URL64}{{27,}})", "MT{b62:22}.{url64:6}.{url64:38}", "M{b62:23}.{b62:6}"),
    Format("DISCORD", "Discord webhook", "/api/webhooks/", rf"discord(?:app)?\.com/api/webhooks/\d{{17,20}}/({URL64}{{60,}})", "https://discord.com/api/webhooks/{digit:19}/{url64:68}", "https://discord.com/api/webhooks/{digit:19}/token", True),
    Format("FEISHU", "Feishu webhook", "/bot/v2/hook/", r"open-apis/bot/v2/hook/([0-9a-f-]{32,})", "https://open.feishu.cn/open-apis/bot/v2/hook/{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}", "https://open.feishu.cn/open-apis/bot/v2/hook/xxxx", True),
    _prefixed("NOTION", "Notion token", "ntn_ secret_", B62 + "{43,}", "{digit:11}{b62:35}"),
    _prefixed("STRIPE", "Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", B62 + "{10,}", "{b62:24}"),
    _prefixed("STRIPE", "Stripe webhook secret", "whsec_", B62 + "{32,}", "{b62:32}"),
    _prefixed("NPM", "npm token", "npm_", B62 + "{36,}", "{b62:36}"),
    _prefixed("PYPI", "PyPI token", "pypi-AgE", URL64 + "{50,}", "IcHlwaS5vcmc{url64:70}", True),
    _prefixed("GITLAB", "GitLab token", "glpat- gldt- glrt- glptt- gloas- glcbt-", URL64 + r"{20,}(?:\.[0-9a-z]{2})?(?:\.[0-9a-z]{9})?", "{url64:20}", True),
    _prefixed("SUPABASE", "Supabase token", "sbp_", "[a-z0-9]{40,}", "{hex:40}"),
    _prefixed("SUPABASE", "Supabase secret key", "sb_secret_", URL64 + "{31,}", "{b62:22}_{b62:8}", True),
    _prefixed("VERCEL", "Vercel token", "vcp_ vci_ vca_ vcr_ vck_", URL64 + "{56,}", "{url64:56}"),
    _prefixed("CLOUDFLARE", "Cloudflare token", "cfut_ cfat_ cfk_ cfoat_", URL64 + "{40,}", "{b62:40}{hex:8}"),
    _prefixed("TAILSCALE", "Tailscale key", "tskey-", "[A-Za-z0-9_-]{24,}", "auth-{b62:12}-{b62:32}", True),
    _prefixed("BRAVE", "Brave Search key", "BSA", f"{URL64}{{24,40}}(?!{URL64})", "{b62:28}"),
    _prefixed("TAVILY", "Tavily key", "tvly-", "[A-Za-z0-9-]{32,}", "dev-{b62:32}", True),
    _prefixed("LINEAR", "Linear key", "lin_api_", B62 + "{40,}", "{b62:40}", True),
    _prefixed("DOCKER", "Docker Hub token", "dckr_pat_", URL64 + "{27,}", "{url64:27}", True),
    _prefixed("SENDGRID", "SendGrid key", "SG.", rf"{URL64}{{20,24}}\.{URL64}{{39,}}", "{url64:22}.{url64:43}"),
    Format("JWT", "JSON Web Token", "eyJ", rf"(eyJ{URL64}{{8,}}+(?:\.{URL64}++){{0,2}})", "{jwt:0}", "eyJ{b62:20}.{b62:20}.{b62:20}", True),
    Format("BEARER", "bearer token", "Bearer bearer BEARER", r"(?:Bearer|bearer|BEARER)[ \t`]{1,3}([A-Za-z0-9._~+/-]{19,}[A-Za-z0-9_-]=*)", "Bearer {b62:40}", "Bearer your-access-token-goes-right-here"),
    Format("BASIC", "HTTP Basic credential", "Basic", rf"(?i:authorization)\W{{1,4}}Basic ({STD64}{{16,}}={{0,2}})", "Authorization: Basic {b62:32}", "Authorization: Basic credentials"),
)
# fmt: on

# Kinds that are told by their setting and not by a prefix; see `written.py` and `scan.py`.
OTHER_KINDS = ("PEM", "PASSWORD", "KEY", "URL", "CUSTOM")
KINDS = frozenset({row.kind for row in FORMATS} | set(OTHER_KINDS))
