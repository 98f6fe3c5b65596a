import json
import random
import re
import sys
import time

import pytest

from benchmarks.made_up import fill, samples
from memory_hooks.secrets.formats import KINDS
from memory_hooks.secrets.scan import find_secrets
from memory_hooks.secrets.vendors import FORMATS
from tests.support.harness import PROJECT, execute, leaks, token

PASSWORD = token(1, "Zq{b62:8}7!")


def values(text):
    return [text[secret.start : secret.end] for secret in find_secrets(text)]


@pytest.mark.parametrize("row", FORMATS, ids=lambda row: row.name)
def test_each_format_has_a_true_and_a_false_sample(row):
    rng = random.Random(row.name)
    alone = row.decoy.startswith("build-")  # such a format does not count inside a longer name
    for setting in ("note ¤ here", "见¤。", "_¤_" if alone else "x_¤"):
        (secret,) = find_secrets(setting.replace("¤", fill(row.sample, rng)))
        assert (secret.kind, secret.name) == (row.kind, row.name)
    assert find_secrets(f"note {fill(row.decoy, rng)} here") == []


def test_the_kinds_are_those_of_the_table():
    assert {row.kind for row in FORMATS} | {"CUSTOM", "PASSWORD", "PEM", "URL"} == KINDS


@pytest.mark.parametrize(
    ("setting", "kind", "name"),
    [
        ("¤", "KEY", "Doppler token"),
        ("DOPPLER_TOKEN=¤", "KEY", "Doppler token"),
        ("Bearer ¤", "BEARER", "bearer token"),
        ("password: ¤", "PASSWORD", "password"),
        ("https://me:¤@git.acme.test", "URL", "password in a URL"),
    ],
)
def test_a_row_leaves_the_kind_that_a_setting_gives(setting, kind, name):
    (secret,) = find_secrets(setting.replace("¤", token(1, "dp.pt.{b62:43}")))
    assert (secret.kind, secret.name) == (kind, name)


@pytest.mark.parametrize(
    "setting",
    [
        "<key>NOTIFY_API_KEY</key>\n\t\t<string>¤</string>",
        "<key>Password</key><string>¤</string>",
        '<add key="ApiKey" value="¤" />',
        "<property name='db.password' value='¤'/>",
        '<env name="AUTH_TOKEN" type="text" value="¤"/>',
        '<meta-data android:name="maps.API_KEY"\n    android:value="¤"/>',
        "<name>fs.secret.key</name>\n<value>¤</value>",
        '<string name="api_key" translatable="false">¤</string>',
        '<setting name="ClientSecret" serializeAs="String">\n  <value>¤</value>',
        "<apiKey>\n  ¤\n</apiKey>",
        "<password><![CDATA[¤]]></password>",
        "- name: API_TOKEN\n  value: ¤\n",
        '{"name": "API_KEY", "value": "¤"}',
    ],
)
def test_a_name_and_its_value_in_two_fields(setting):
    key = token(3, "{b62:32}")
    assert values(setting.replace("¤", key)) == [key]
    assert values(setting.replace("¤", "YOUR_KEY_HERE")) == values(setting.replace("¤", "${KEY}")) == []


@pytest.mark.parametrize("name", ["CFBundleIdentifier", "SUPublicEDKey", "CacheKey"])
def test_other_keys_of_a_plist_are_no_secrets(name):
    assert values(f"<key>{name}</key>\n<string>{token(3, '{b62:32}')}</string>") == []


@pytest.mark.parametrize(
    "setting",
    [
        "Camera: user=pi pass=¤",
        "NAS (user=admin, password=¤) is in the attic",
        "`DB_PASS=¤`",
        "wifi pwd=¤.",
        "mysql --password=¤ shop",
        "http://cam.lan/login?user=pi&pass=¤&next=1",
        "[db]\npassword = ¤\n",
        'pass="¤"',
        "<password>¤</password>",
    ],
)
@pytest.mark.parametrize("word", ["gooseberry", "hunter"])
def test_a_plain_word_that_is_assigned(setting, word):
    assert values(setting.replace("¤", word)) == [word]


@pytest.mark.parametrize(
    "text",
    [
        "connect(host=host, password=given)",
        "connect(\n    password=given,\n)",
        "given = input()\npassword = given\n",
        "password=required pass=true password=mypassword password=changed",
        "pass=green fail=red",
        "render_pass=shadow bypass=always",
        "password=settings.value",
    ],
)
def test_a_variable_or_a_state_is_no_password(text):
    assert values(text) == []


def test_encoded_data_holds_no_token():
    for alphabet in ("std64", "url64"):
        found = find_secrets(token(1, f"![](data:image/png;base64,{{{alphabet}:300000}})"))
        assert found == []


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
        "I got a new password for the NAS today, it is ¤ and it works.",
        "Password for the NAS in the attic, valid until May: ¤",
        "Grafana on localhost:3000, password: ¤",
        "Contraseña del servidor: ¤",
        "La clave del wifi es ¤.",
        "A senha do banco de dados é `¤`",
        "Mot de passe du serveur de test : « ¤ »",
        "Das Datenbankpasswort für Staging lautet ¤",
        "Password del server: ¤",
        "Wachtwoord van de router: ¤",
        "Hasło do bazy danych: ¤",
        "Пароль от сервера — ¤",
        "Sunucu ŞİFRESİ: ¤",
        "Mật khẩu máy chủ là ¤",
        "كلمة المرور للخادم: ¤",
        "सर्वर का पासवर्ड ¤ है",
        "サーバーのパスワードは¤です",
        "서버 비밀번호는 ¤ 입니다",
        "密码（测试环境的）：¤",
        "数据库的密码我已经换成 ¤ 了",
        "| Usuario | Contraseña |\n|---|---|\n| root | ¤ |",
        "Server=tcp:db.acme.test,1433;User ID=app;Password=¤;Encrypt=True;",
        "Driver={ODBC Driver 18};Server=db.acme.test;Uid=app;Pwd={¤};",
        "jdbc:postgresql://db.acme.test/shop?user=app&password=¤&ssl=true",
        "jdbc:oracle:thin:app/¤@db.acme.test:1521/shop",
        "host=db.acme.test user=app password=¤ sslmode=require",
        "cache.acme.test:6380,password=¤,ssl=True",
        "app:¤@tcp(db.acme.test:3306)/shop",
        "sqlcmd -S db -U sa -P '¤'",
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
        ("Senha do painel: ", "walnut" + "_4071"),
        ("Server=db.acme.test;Uid=app;Pwd=", "sun" + "flower"),
        ("Gmail app password: ", token(1, "{letter:4} {letter:4} {letter:4} {letter:4}")),
        ("SMTP_PASS=", token(2, "{letter:4} {letter:4} {letter:4} {letter:4}")),
        ("WordPress application password is ", token(3, " ".join(["{b62:4}"] * 6))),
    ],
)
def test_a_plain_password_after_a_label(label, value):
    assert values(f"- {label}{value}\n") == [value]


@pytest.mark.parametrize(
    ("setting", "shape"),
    [
        ("A new Mistral token came today, it is ¤ and it works.", "{b62:32}"),
        ("Rotated the API key. The new one is `¤`.", "{hex:32}"),
        ("The secret that Ann sent for the billing app: ¤", "{b62:40}"),
        ("The webhook secret has been replaced with ¤", "{b62:32}"),
        ("Clave de API del proveedor: ¤", "{b62:32}"),
        ("Токен для бота: ¤", "{b62:32}"),
        ("AccountName=acme;AccountKey=¤;EndpointSuffix=core.windows.net", "{std64:86}=="),
        ("Endpoint=sb://acme.test/;SharedAccessKeyName=Root;SharedAccessKey=¤", "{std64:43}="),
        ("https://acme.test/b/db.zip?sv=2022-11-02&sp=r&sig=¤&se=2030-01-01", "{b62:43}%3D"),
        ("https://acme.test/a.zip?X-Amz-Expires=600&X-Amz-Signature=¤", "{hex:64}"),
        ("[a](https://acme.test/a.zip?X-Goog-Expires=600&amp;X-Goog-Signature=¤)", "{hex:512}"),
        ("https://acme.test/a.mp4?Expires=1900000000&Signature=¤&Key-Pair-Id=K2", "{b62:90}~{b62:90}__"),
        ("https://acme.azurewebsites.net/api/run?code=¤", "{b62:54}=="),
        ("Cookie: theme=dark; sid=¤; lang=en", "{b62:32}"),
        ("Set-Cookie: auth=¤; Path=/; HttpOnly", "{hex:40}"),
        ("curl -b 'sid=¤' https://acme.test", "s%3A{b62:32}.{b62:43}"),
        ("Send PHPSESSID=¤ with it.", "{lower:26}"),
        ("The session cookie is `¤`.", "{b62:32}"),
        ("Wallet private key: ¤", "0x{hex:64}"),
        ("PrivateKey = ¤", "{std64:43}="),
        ("HEROKU_API_KEY=¤", "{uuid:0}"),
    ],
)
def test_a_key_is_found_whole(setting, shape):
    key = token(1, shape)
    assert values(setting.replace("¤", key)) == [key]


@pytest.mark.parametrize(
    "template",
    [
        "Host key: SHA256:{std64:43}",
        "TLS key: " + ":".join(["{HEX:2}"] * 20),
        "GPG signing key: {HEX:40}",
        "The token for the image has the digest: {b62:32}",
        "USDC token: 0x{hex:40}",
        "Solana token: {b58:44}",
        "BONK token: {b58:44}",
        "Pinned key: sha256/{std64:43}=",
        "Seeded user alice@example.com, password: alice2024",
        "Deploy key: AAAAC3NzaC1lZDI1NTE5{b62:48}",
        "Encryption key: age1{bech32:58}",
        "NOSTR_KEY=npub1{bech32:58}",
        "WireGuard peer key: {std64:43}=",
        "Server key (public): {std64:43}=",
        "Public signing key: {std64:43}=",
        "Clave pública del servidor: {std64:43}=",
        "STRIPE_KEY=pk_live_{b62:24}",
        "NEXT_PUBLIC_MAPS_KEY={b62:32}",
        "Turnstile site key: 0x4{b62:21}",
        "The token for the app has the client id: {b62:32}",
        "Account key: acct_{b62:16}",
        "Idempotency key: {uuid:0}",
        "PROJECT_KEY={uuid:0}",
        "The token expired, and the request was {b62:24}",
        "Token refresh is in {b62:24}",
        "cache-key-{hex:32}",
        "fn check(user: &str, password: &Secret) -> bool",
        "secret := &corev1.Secret{",
        "var secret *v1beta1.SecretList",
        "password := corev1.SecretKeySelector{}",
        "7,Password Manager,#1E3A5F,#FFFFFF,#334155,Vault blue",
        "![](https://files.acme.test/a.png?alt=media&token={uuid:0})",
        "claude --resume sessionid={uuid:0}",
        "Cookie: _ga={b62:24}; csrftoken=<token>",
        "https://acme.test/a?sig=<signature>&X-Amz-Signature={hex:24}...",
        "The app is at http://localhost:8080 (login: `shop4all`/`shop4all`).",
        "Open http://localhost:3000.\n\n- User: demo\n- Password: demo2024",
        "Server=localhost;User Id=sa;Password=changeit;",
        "Server=db.acme.test;User Id=app;Password={password};",
        "AccountName=devstoreaccount1;AccountKey=Eby8vdM02xNO{std64:74}==",
        "sk_test_" + "4eC39HqLyjWD{b62:12}",
        "sk_test_" + "abc123def456",
    ],
)
def test_what_is_public_is_no_secret(template):
    assert values(token(1, template)) == []


@pytest.mark.parametrize(
    "text",
    [
        "Password: must have more than eight characters",
        "Password hashing: Argon2id19",
        "Palabra clave: OAuth2Client",
        "La contraseña del servidor está en el gestor.",
        "Passwort: erforderlich",
        "$env:PGPASSWORD = $Matches[1]",
        "$password = [Convert]::ToBase64String($bytes)",
        "password: &config.runtime.database_pass,",
        "postgres://root:${POSTGRES_PASSWORD:-password}@db/shop",
        "Admin credentials: arn:aws:secretsmanager:us-east-1:4:secret:shop",
        r"sed 's|https://[^:]*:\([^@]*\)@.*|\1|'",
        "connect(host=host, password=given)",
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


def test_time_is_linear():
    """Each of these would take minutes if a pattern went back over its line."""
    noise = token(1, " {b62:20} ")
    pieces = ["token is ", "password, ", "Cookie: a=", "?sig=", "Server=a;Pwd=", "пароль - ", "login: a/"]
    texts = [noise + piece * (100_000 // len(piece)) for piece in pieces]
    started = time.process_time()
    for text in texts:
        find_secrets(text)
    for row in FORMATS:
        for hint in row.hints.split():
            re.findall(row.pattern, hint * (100_000 // len(hint)))
    assert time.process_time() - started < 30


def test_an_ordinary_note_loads_no_table():
    code = (
        "import json, sys; from memory_hooks.secrets.scan import find_secrets;"
        "find_secrets('The key is in `src/components/UIButton.tsx`, under MAX_TOKEN_COUNT_LIMIT.');"
        "print(json.dumps(list(sys.modules)))"
    )
    modules = json.loads(execute(sys.executable, "-c", code, cwd=PROJECT).out)
    assert not {"memory_hooks.secrets.vendors", "memory_hooks.secrets.keys"} & set(modules)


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
