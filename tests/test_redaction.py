"""The redactor: what it masks, what it leaves, and what holds for any text."""

import base64
import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vglint.secrets.redaction import MASK, redact, redact_json


def made_up(length, seed=0):
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


TOKEN = "ghp_" + made_up(36)
RANDOM = made_up(32, 1)
BODY = base64.encodebytes(random.Random(2).randbytes(300)).decode().split()
KEY_LINES = [f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END")]
KEY_LINES[1:1] = BODY

# `§` is where the secret goes. These need nothing of it but to be there.
SETTINGS = """\
DB_PASSWORD=§
export PGPASSWORD='§'
     7\tSMTP_PASS="§"
.env:3:JWT_SECRET=§
+GITHUB_TOKEN=§ # for releases
      - POSTGRES_PASSWORD=§
ENV REDIS_PASSWORD §
PGPASSWORD=§ psql -h db
  password: §
  password: "§"
spring.datasource.password=§
{"user": "ann", "password": "§"}
{"body": "{\\"client_secret\\":\\"§\\"}"}
level=warn user=ann password=§ host=db
<password>§</password>
Server=db;User Id=ann;Password=§;Encrypt=true
https://shop.test/in?user=ann&password=§&next=home
postgres://ann:§@db.internal/shop
redis://:§@cache:6379
mysql --password § shop
mysql -u root -p§ shop
deploy --api-key=§ --force
["deploy", "--password", "§"]
curl -s -u ann:§ https://shop.test
sshpass -p '§' ssh box
docker login -u ann -p § registry.test
machine shop.test login ann password §
CREATE USER ann WITH PASSWORD '§';
> Authorization: Bearer §
curl -H "authorization: Basic §" shop.test
{"Authorization": "token §"}
Cookie: theme=dark; sessionid=§
Set-Cookie: sid=§; Path=/; HttpOnly
X-Api-Key: "§"
password = "§"
const DB_PASSWORD: &str = "§";
connect(user="ann", password='§')
os.environ.get("DB_PASSWORD", "§")""".splitlines()
SETTINGS.append('- name: DB_PASSWORD\n  value: "§"')

CODE = """\
password = request.form["password"]
password = getpass()
self.password = password
password = password2
connect(user=user, password=password)
connect(password=pw1, token=self.token)
    password=hashed
    api_key=settings.API_KEY,
token: string
  password: string;
  password?: string
  password: hashedPassword,
    password: SecretStr
    secret: Option<String>,
let token = input.parse::<Token![const]>()?;
token := os.Getenv("GITHUB_TOKEN")
const apiKey = process.env.API_KEY;
SECRET_KEY = os.environ["SECRET_KEY"]
API_KEY=os.getenv("API_KEY")
if password == "":
max_tokens = 4096
password = md5_hash
--- PASS: TestLogin2 (0.00s)
DB_PASSWORD_FILE=db_password1
token = "identifier"
PASSWORD_FIELD = "password"
RESET_PASSWORD = "reset_password"
{"password": "Password", "confirmPassword": "Confirm your password"}
print("password: " + typed + "!")
password: ${{ secrets.DB_PASSWORD }}
DB_PASSWORD=${DB_PASSWORD}
DB_PASSWORD=$(cat /run/secrets/db)
DB_PASSWORD=
API_KEY=<your key>
PWD=/srv/shop
postgres://user:password@localhost/shop
f"postgres://{user}:{password}@{host}"
headers = {"Authorization": f"Bearer {token}"}
Authorization: `Bearer ${token}`,
curl -u "$USER:$PASSWORD" shop.test
parser.add_argument("--password", help="the password")
  --password PASSWORD  the password
Give --password to skip the prompt, or use Bearer authentication.
fetch(url, { credentials: "include" })
cookie = response.cookies.get(name)
Set-Cookie: theme=dark; Path=/
mysql -P3306 -p shop
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
if line == "-----BEGIN PRIVATE KEY-----":""".splitlines()


pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("secret", ["swordfish", "hunter2", "Tr0ub4dor!3", RANDOM])
def test_a_secret_is_masked_and_nothing_around_it(secret):
    masked = [redact(line.replace("§", secret)) for line in SETTINGS]
    assert masked == [line.replace("§", MASK) for line in SETTINGS]


@pytest.mark.parametrize(
    "line",
    [
        "aws_secret_access_key = §",
        "_authToken=§",
        "STRIPE_KEY=§",
        "API_KEY_SHOP=§",
        "sent Bearer § twice",
    ],
)
def test_a_vaguer_place_needs_a_random_value(line):
    assert redact(line.replace("§", RANDOM)) == line.replace("§", MASK)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_whole_file_is_masked_as_its_lines_are(newline):
    text = "\ufeff" + newline.join(["# é", *SETTINGS, *CODE])
    assert redact(text.replace("§", "hunter2")) == text.replace("§", MASK)


def test_ordinary_code_is_left_intact():
    assert [redact(line) for line in CODE] == CODE


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(KEY_LINES),
        "\n".join(KEY_LINES[:-2]),
        "\n".join(KEY_LINES[3:]),
        "\r\n".join(f"{row:6}\t{line}" for row, line in enumerate(KEY_LINES)),
        "\n".join(f"deploy/id_rsa:{row}:{line}" for row, line in enumerate(KEY_LINES)),
        json.dumps({"private_key": "\n".join(KEY_LINES)}),
        json.dumps(json.dumps({"pem": "\n".join(KEY_LINES)})),
    ],
    ids=["plain", "head", "tail", "numbered", "grep", "json", "json twice"],
)
def test_a_private_key_goes_and_the_lines_stay(text):
    masked = redact(text)
    assert [line for line in BODY if line[:12] in masked] == []
    assert masked.count("\n") == text.count("\n")


def test_values_of_the_environment_are_masked_anywhere(monkeypatch):
    variables = {
        "SHOP_TOKEN": "plum/tree+9",
        "DB_PASSWORD": "postgres",
        "SSH_KEY": "/srv/keys/deploy",
        "EDITOR": "emacs29-nox",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    harmless = "postgres /srv/keys/deploy emacs29-nox"
    assert redact(f"xplum/tree+9 plum%2Ftree%2B9 {harmless}") == f"x{MASK} {MASK} {harmless}"


@pytest.mark.parametrize("folder", ["/srv/my shop/checkout", "/tmp/install-hosts/work_0/project"])
def test_the_working_directory_is_no_password(monkeypatch, folder):
    monkeypatch.setenv("PWD", folder)
    assert redact(f"{folder}/cart.py") == f"{folder}/cart.py"


def test_json_keeps_its_shape():
    def document(word, token, key):
        return {
            "type": "text",
            "count": 3,
            "rows": [{"password": word, token: None}, {"name": "DB_PASSWORD", "value": word}],
            "headers": {"Authorization": f"Bearer {word}", "set-cookie": [f"sid={word}; Path=/"]},
            "lines": ["a\nb", *key, "end"],
        }

    masked_key = [MASK] * (len(KEY_LINES) - 1) + KEY_LINES[-1:]
    assert redact_json(document("swordfish", TOKEN, KEY_LINES)) == document(MASK, MASK, masked_key)


def test_json_of_any_depth():
    value = [TOKEN, 1]
    for _ in range(5000):
        value = {"a": value}
    value = redact_json(value)
    for _ in range(5000):
        value = value["a"]
    assert value == [MASK, 1]


PIECES = st.sampled_from(
    [
        *(part for line in SETTINGS for part in line.split("§")),
        *(TOKEN, RANDOM, MASK, "hunter2", KEY_LINES[0], BODY[0], KEY_LINES[-1]),
        *"\n\r\t \"'\\=:;,&@(é\ud800\0İ",
    ]
)


@settings(max_examples=400)
@given(st.lists(PIECES | st.text(max_size=3), max_size=14).map("".join))
def test_masking_twice_changes_nothing_more(text):
    masked = redact(text)
    assert redact(masked) == masked
    assert masked.count("\n") == text.count("\n")
    assert made_up(36, 3) not in redact(f"{text} ghp_{made_up(36, 3)}")
