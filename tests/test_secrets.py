import random

import pytest

from benchmarks.made_up import fill, samples
from memory_hooks.secrets.formats import FORMATS
from memory_hooks.secrets.scan import find_secrets
from tests.harness import leaks, token

PASSWORD = token(1, "Zq{b62:8}7!")


def values(text):
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@pytest.mark.parametrize("row", FORMATS, ids=lambda row: row.name)
def test_each_format_has_a_true_and_a_false_sample(row):
    rng = random.Random(row.name)
    for setting in ("note ¤ here", "见¤。", "x_¤"):
        (secret,) = find_secrets(setting.replace("¤", fill(row.sample, rng)))
        assert (secret.kind, secret.name) == (row.kind, row.name)
    assert find_secrets(f"note {fill(row.decoy, rng)} here") == []


def test_rates_on_the_generator():
    cases = list(samples(seed=5, rounds=6))

    def rate(group):
        ours = [case for case in cases if case.group == group]
        return sum(bool(find_secrets(case.text + "\n")) for case in ours) / len(ours)

    assert rate("tokens") >= 0.98
    assert rate("passwords") >= 0.90
    assert rate("harmless") == 0


@pytest.mark.parametrize(
    "setting",
    [
        "The password is ¤.",
        "The password for the old staging box is ¤",
        "The password was reset to `¤` today",
        "I changed the password to ¤ yesterday",
        "Use ¤ as the sudo password.",
        "**Password:** ¤",
        "Password:\n```\n¤\n```",
        "| User | Password |\n|---|---|\n| root | ¤ |",
        "root 密码改成了 ¤，别忘了",
        "<password>¤</password>",
        "sshpass -p ¤ ssh box",
        "curl -u root:¤ https://box.test",
        "redis://:¤@cache.acme.test",
        "SMTP_PASS=¤",
        "Login: root / ¤",
    ],
)
def test_a_written_password_is_found_whole(setting):
    assert values(setting.replace("¤", PASSWORD)) == [PASSWORD]


@pytest.mark.parametrize(
    ("label", "value"),
    [
        ("Wifi password: ", "sunny" + "hillside"),
        ("密码：", "8" * 4 + "6" * 4),
        ("授权码：", "qwhd" + "kzplmnbv"),
    ],
)
def test_a_plain_password_after_a_label(label, value):
    assert values(f"- {label}{value}\n") == [value]


@pytest.mark.parametrize(
    "text",
    [
        "The password is base64-encoded.",
        "The password for user1 is different.",
        "Use argon2id as the password hash.",
        "`LoginForm2` is the new password form.",
        "| password | VARCHAR255 |",
        "password: z.string().min(8)",
        'password: "admin"',
        "--password $DB_PASS",
        "A light pass on its face: **RFC-123 says so**",
        "pass: 218/218",
        "Password: confidential",
        "password: unauthenticated\n",
        "password: keychainaccess holds it",
        "密码：00000000",
        "密码使用bcrypt加密",
        "ghp_" + "x" * 36,
        "AKIA" + "IOSFODNN7" + "EXAMPLE",
        "-----BEGIN RSA PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----",
        "task-runner-configuration-and-deployment-handbook-notes",
    ],
)
def test_talk_and_placeholders(text):
    assert values(text) == []


def test_the_message_says_kind_rotation_and_suppression(folder):
    folder.write({"MEMORY.md": f"---\nkey: {token(1)}\n---\n```\n{token(2)} {token(3)}\n```\n"})
    result = folder.run("--fail-on", "critical")
    assert result.code == 2
    assert folder.found() == [f"SECRET-LEAK MEMORY.md:{line}" for line in (2, 5, 5)]
    for words in ("GitHub token", "rotate", "<REDACTED:GHP>", "memory-hooks: ignore SECRET-LEAK"):
        assert words in result.out


def test_the_users_own_pattern(folder):
    secret = token(1, "acme-{hex:20}")
    folder.write(
        {"MEMORY.md": secret, ".memory-hooks.yaml": "secret-patterns: {acme: 'acme-([0-9a-f]{20})'}"}
    )
    result = folder.run()
    assert (result.code, leaks(secret[5:], result.text)) == (2, [])


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github", "markdown"])
def test_no_redact_affects_text_and_json_only(folder, form):
    result = folder.write({"MEMORY.md": token()}).run("--no-redact", "--format", form)
    assert (token() in result.out) == (form in ("text", "json"))


def test_a_touched_file_answers_for_its_old_secret(repo):
    repo.commit({"MEMORY.md": token() + "\n", "AGENTS.md": token(2) + "\n"})
    assert repo.stage({"MEMORY.md": token() + "\nMore.\n"}).found("--staged") == ["SECRET-LEAK MEMORY.md:1"]


def test_a_secret_added_and_removed_within_a_range(repo):
    repo.commit({"MEMORY.md": "A.\n"}, {"memory/tmp.md": token()})
    added = repo.head
    repo.commit({"memory/tmp.md": None})
    (finding,) = repo.findings("--since", "HEAD~2")
    assert finding["code"] == "SECRET-LEAK"
    assert added[:7] in finding["message"]
    assert repo.found("--since", "HEAD~1") == []


def test_a_secret_in_an_unreadable_file_is_still_found(folder):
    folder.write({"MEMORY.md": b"\0\1\2\3\xff" * 99 + b" " + token().encode()})
    assert folder.codes() == ["SECRET-LEAK", "UNREADABLE"]
