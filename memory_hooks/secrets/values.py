"""Whether a value is a real credential, or only stands in for one."""

import re
from itertools import pairwise

from memory_hooks.core.patterns import regex

_STAND_IN = regex(
    r"example|placeholder|redacted|change_?-?me|dummy|xxxx|\*\*\*|\.\.\.|…|•|not_?-?a?_?-?real"
    r"|(?<![a-z])(?:your|fake|sample|insert|replace|todo|here)[_-]|[_-]here\b|^your[a-z]|^<|^\{|^\[.*\]$|\[a-z|0-9\]|\{\d+,?\d*\}",
    re.IGNORECASE,
)
_REFERENCE = regex(
    r"\$\{|\$\(|\{\{|^\$[A-Z_][A-Z_0-9]*$|^\$[A-Za-z_]+\d?$|^\$env:|^%\w+%$|^%\(?\w*\)?s$|^#\{"  # variables
    r"|^[\\\"]\$[A-Za-z_]+$|^\$[A-Za-z_]+(?:\[\w+\]$|,[A-Z_]+=)|^&[a-z_]+(?:\.[a-z_]+)+$"
    r"|^&quot;|^\[[\w.]+\]::|\[\^"  # shell, Rust, HTML, PowerShell and patterns
    r"|^[A-Z]+\d*(?:_[A-Z]+\d*|_\d{1,3})+$"  # the name of one
    r"|^\w{2,20}://|^[~.]{1,2}/|^/[a-z]+/|^api/|^[A-Za-z]:\\|^(?:arn|env|file):|^\[\[|\]\("  # places
    r"|^[\w./-]+\.(?:md|txt|json|ya?ml|toml|env|ini|conf|cfg|pem|key|gpg|age|kdbx|py|[jt]sx?|go|rs|sh|ps1)\b"
    r"|^[\w.+-]+@[\w-]+\.[a-z]{2,}$"
    r"|(?:^|,)#[0-9A-Fa-f]{6}(?:,|$)"  # colours
    r"|^[A-Za-z_]{2,}\w?(?:(?:\.|::|->)[A-Za-z_]{2,}\w?)+!?$"
    r"|^[A-Za-z_][\w.]*[(\[<](?:[\w.,'\"]*[)\]>]+!?|['\"].*|)$"  # code
    r"|^[&*]?[a-z]{1,20}\d?(?:(?:alpha|beta)\d)?\.(?:[A-Z][a-z]{2,})+(?:\{\}?)?$"  # a Go type
    r"|^&(?:[A-Z][a-z]{2,})+(?:<\w+>)?$"  # a parameter's type, by reference
    r"|^[A-Za-z_][\w.]*\(\)\."  # a chain of calls
    r"|^\$(?:2[abxy]|argon2\w*|[156y]|pbkdf2[\w-]*|scrypt)\$|^(?i:sha\d+|md5)[:-]|^ENC\["  # hashes
    r"|^v?\d+(?:\.\d+)+\S{0,8}$|^\d{4}-\d\d-\d\d|^\d+(?:-\d+|\+)?-?[A-Za-z]{1,10}(?:-[a-z]+)*$"  # measures
)
# Words that follow "password" when it is being talked about, and the values of tutorials.
_ORDINARY = regex(
    r"(?:my|the|a|db|new|old|test|admin|user|root|some|super|strong|secure|top|very|dev|app|wrong|valid|bad"
    r"|pass(?:word|wd|phrase)?|p[a@]ssw[o0]rd|pwd|secrets?|tokens?|keys?|string|str|text|value|varchar\d*|postgres"
    r"|mysql|guest|foo|bar|baz|abc|none|null|nil|true|false|required|optional|empty|blank|unset|hidden|masked"
    r"|unknown|default|same|hash|hashed|encrypted|[ab]?e?crypt|argon2(?:id|i|d)?|pbkdf2|sha\d*|md5|aes\d*|hmac"
    r"|base64|utf\d*|oauth2?|jwt|[12]password|bitwarden|keepass|lastpass|keychain|keyring|vault|env|stdin|file"
    r"|prompt|input|field|reset|manager|stored|in|see|ask|via|from|not|no|n/a|tbd|k8s|auth0|[2m]fa|t?otp|protected"
    r"|based|less|only|auth|generated|random|auto|name|api|access|client|encoded|ci"
    r"|123(?:4(?:56?)?)?|[-_ !./])+",
    re.IGNORECASE,
)
_KEY = regex(r"[A-Za-z0-9_+/=.~:%-]{16,}")
_WORDS = regex(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_PHRASE = regex(r"[A-Za-z]{3,}\d?(?:[-_.][A-Za-z]{3,}\d?){3,}")
_COINED = regex("[a-z]{12,40}")
_WORD_ENDING = regex(
    r"(?:ed|ly|ing|[ts]ions?|ments?|[ai]ble|al|ive|[ae]nt|[oa]ry|ity|ess|[ae]nce|ic|ous|ures?|[eo]rs?"
    r"|ate|i[sz]e|where|words?|phrase)$"
)
_GLUE = regex(r"(?<![a-z])(?:the|and|for|from|with|not|stored|see|per|file|vault|secret|password)(?![a-z])")
_WALKS = ("abc123", "def456", "xyz789", "123456", "abcdef", "a1b2c3d4", "c3d4e5f6", "1a2b3c4d", "deadbeef")
# Four letters that English could spell a word with.
_SAYABLE = regex(
    r"(?:[^aeiou]|[bcfgps]l|[bcdfgptw]r|[cpstw]h|s[ckmnptw]|tw|kn|qu)?[aeiouy]{1,2}"
    r"(?:[^aeiou]?[aeiouy]|[^aeiou][aeiouy][^aeiou]|[^aeiou]s?|[lnrs][^aeiou]|[cst]h|c[kt]|[fpx]t|m[bp]|w[ln]|ff)?"
)


def is_stand_in(value: str) -> bool:
    """Whether it is a placeholder, a repeated character, or a walk along the alphabet."""
    head = value[:200].lower()
    if head.isdigit() and len(head) <= 12:  # people do choose 88886666
        return len(set(head)) < 2
    steps = sum(0 <= ord(b) - ord(a) <= 1 for a, b in pairwise(head))
    return bool(_STAND_IN.search(head)) or len(set(head)) < 4 or (len(head) > 12 and steps > len(head) * 0.6)


def is_made_up(token: str) -> bool:
    """Whether it is a stand-in, or keys typed in a row for a sample, which a real password may hold."""
    head = token[:200].lower()
    return is_stand_in(token) or sum(len(walk) for walk in _WALKS if walk in head) * 4 > len(head)


def is_random(value: str) -> bool:
    """Whether it was made by a machine, and not of words."""
    head = value[:200]
    digit_flips = sum(a.isdigit() != b.isdigit() and a.isalnum() and b.isalnum() for a, b in pairwise(head))
    if head in (head.lower(), head.upper()):
        return digit_flips >= max(3, len(head) // 8)
    in_words, letters = sum(map(len, _WORDS.findall(head))), sum(map(str.isalpha, head))
    flips = sum(a.isupper() != b.isupper() or a.isdigit() != b.isdigit() for a, b in pairwise(head))
    return in_words < letters * 0.8 or flips > len(head) * 0.4 or digit_flips >= max(8, len(head) // 5)


def is_coined(value: str) -> bool:
    """Whether it has small letters only, yet by its length and ending is no word such as "required"."""
    return bool(_COINED.fullmatch(value)) and not _WORD_ENDING.search(value)


def is_mixed(value: str) -> bool:
    """Whether it has letters and digits, and either both cases or a symbol that names do not use."""
    has_both = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    has_two_cases = value.lower() != value != value.upper() and "/" not in value
    return len(value) >= 8 and has_both and (has_symbol(value) or value.isalnum() or has_two_cases)


def has_symbol(value: str) -> bool:
    return any(char in "!@$%^&*" for char in value.strip("*"))


def is_app_password(value: str) -> bool:
    """Whether it is groups of four characters, as Google and WordPress hand out, and not short words."""
    groups = value.split(" ")
    if len(groups) < 4 or any(len(group) != 4 for group in groups) or is_stand_in("".join(groups)):
        return False
    if value.islower() and "".join(groups).isalpha():
        return sum(not _SAYABLE.fullmatch(group) for group in groups) >= 2
    return len(groups) == 6 and is_random("".join(groups))


def is_key(value: str) -> bool:
    """Whether what follows a word such as "token" or "API key" is one."""
    plain = bool(_KEY.fullmatch(value)) and not is_made_up(value)
    return plain and is_random(value) and not _REFERENCE.search(value)


def is_password(value: str, certain: bool) -> bool:
    """`certain` means that the setting leaves no doubt that a password goes here, so a plain word counts."""
    if len(value) < (5 if certain else 6) or not value.isascii() or is_stand_in(value):
        return False
    if _REFERENCE.search(value) or (len(value) <= 40 and _ORDINARY.fullmatch(value)):
        return False
    if certain or value.isdigit():
        return True
    if _PHRASE.fullmatch(value):
        return not _GLUE.search(value.lower())
    if not any(map(str.isalpha, value)):
        return False
    has_marks = any(char in "!@#$%^&*+?~" for char in value.strip("*~?").removeprefix("@").removesuffix("!"))
    if has_marks or any(map(str.isdigit, value)):
        return True
    return len(value) >= 10 and not value.islower() and is_random(value) and "password" not in value.lower()
