"""Made-up secrets and ordinary text. Secrets are assembled here, so no scanner finds one."""

import json
import string

ALNUM = string.ascii_letters + string.digits
HEX = "0123456789abcdef"
UPPER = string.ascii_uppercase + "234567"

# Kind, prefix with a bar to break it up, alphabet, length.
TOKENS = [
    ("github-token", "gh|p_", ALNUM, 36),
    ("github-token", "gh|s_", ALNUM, 36),
    ("github-token", "github|_pat_", ALNUM, 82),
    ("gitlab-token", "gl|pat-", ALNUM, 20),
    ("anthropic-key", "sk|-ant-api03-", ALNUM, 95),
    ("openai-key", "sk|-proj-", ALNUM, 120),
    ("openai-key", "s|k-", ALNUM, 48),
    ("groq-key", "gs|k_", ALNUM, 52),
    ("huggingface-token", "h|f_", string.ascii_letters, 34),
    ("aws-key", "AK|IA", UPPER, 16),
    ("google-key", "AI|za", ALNUM, 35),
    ("google-token", "ya|29.", ALNUM, 90),
    ("google-secret", "GOC|SPX-", ALNUM, 28),
    ("slack-token", "xo|xb-", ALNUM, 50),
    ("stripe-key", "sk|_live_", ALNUM, 24),
    ("webhook-secret", "wh|sec_", ALNUM, 32),
    ("npm-token", "np|m_", ALNUM, 36),
    ("pypi-token", "py|pi-", ALNUM, 150),
    ("rubygems-key", "ruby|gems_", HEX, 48),
    ("docker-token", "dckr|_pat_", ALNUM, 27),
    ("sendgrid-key", "S|G.", ALNUM, 66),
    ("twilio-key", "S|K", HEX, 32),
    ("digitalocean-token", "dop|_v1_", HEX, 64),
    ("shopify-token", "shp|at_", HEX, 32),
    ("vault-token", "hv|s.", ALNUM, 90),
    ("age-key", "AGE-SECRET|-KEY-1", UPPER, 58),
    ("databricks-token", "da|pi", HEX, 32),
    ("linear-key", "lin|_api_", ALNUM, 40),
    ("notion-token", "nt|n_", ALNUM, 46),
    ("tailscale-key", "ts|key-auth-", ALNUM, 45),
]

# Kind, and a text with @@ where the value goes.
PLACES = [
    ("password", "DB_PASSWORD=@@"),
    ("password", "export PGPASSWORD='@@' && psql"),
    ("password", "  password: @@"),
    ("password", 'password: str = "@@"'),
    ("password", "tool --password @@ --verbose"),
    ("password", "Server=db;User Id=sa;Password=@@;Encrypt=true"),
    ("password", "postgres://app:@@@db.example/app"),
    ("password", "curl -s -u admin:@@ https://example.com"),
    ("password", "mysql -u root -p@@ app"),
    ("password", "<password>@@</password>"),
    ("password", "- name: DB_PASSWORD\n  value: @@"),
    ("password", "ALTER USER app PASSWORD '@@';"),
    ("secret", 'clientSecret := "@@"'),
    ("key", '{"api_key": "@@", "page": 2}'),
    ("key", r'"{\"apiKey\":\"@@\"}"'),
    ("key", "aws_secret_access_key = @@"),
    ("key", 'curl -H "X-Api-Key: @@" https://example.com'),
    ("token", "tool --token=@@"),
    ("token", "https://example.com/cb?access_token=@@&state=1"),
    ("token", 'os.environ["SERVICE_TOKEN"] = "@@"'),
    ("token", "//registry.example/:_authToken=@@"),
    ("authorization", "Authorization: Bearer @@"),
    ("authorization", '{"Proxy-Authorization": "Basic @@"}'),
    ("webhook", "https://hooks.slack.com/" "services/@@"),
]

ORDINARY = """\
token = lexer.next()
password: str
connect(user=user, password=password)
key = value
max_tokens=100
TOKEN=$TOKEN
#define TOKEN_MAX 5
API_KEY=your-api-key-here
password: ${{ secrets.DB_PASSWORD }}
"api_key": "<key>"
self.password = config.password
const apiKey = process.env.API_KEY;
if (token == "identifier") return;
print("password: " + masked + " given")
TOKEN_URL=https://example.com/oauth
PWD=/home/dev/app
--- PASS: TestOauth2/case#01 (0.00s)
Use the --password option, and keep the token safe.
docker run -u 1000:1000 -p 8080:80 app
git@example.com:team/app.git https://example.com:8443/a@b
commit 9fceb02d0ae598e95dc970b74767f19372d61af8
key: 123e4567-e89b-42d3-a456-426614174000
task-runner-with-a-long-name-2 risk-assessment-of-the-whole-system
Authorization: Bearer $TOKEN
"""


def draw(rng, alphabet, length):
    return "".join(rng.choices(alphabet, k=length))


def private_key(rng):
    """The lines of a key, and the lines that redaction should leave."""
    label = rng.choice(["RSA ", "OPENSSH ", "EC ", ""]) + "PRIVATE" + " KEY-----"
    body = [draw(rng, ALNUM, 64) for _ in range(4)] + [draw(rng, ALNUM, 10) + "=="]
    begin, end = "-----BEGIN " + label, "-----END " + label
    return [begin, *body, end], [begin, *["[redacted:private-key]"] * len(body), end]


KEY_LAYOUTS = [
    "\n".join,
    "\r\n".join,
    " ".join,
    lambda lines: json.dumps({"private_key": "\n".join(lines)}),
    lambda lines: json.dumps(json.dumps("\n".join(lines))),
    lambda lines: "\n".join("+" + line for line in lines),
    lambda lines: "\n".join("-" + line for line in lines),
    lambda lines: "\n".join(f"{n:6}\t{line}" for n, line in enumerate(lines, 98)),
    lambda lines: "\n".join(f"keys/id.pem:{n}:{line}" for n, line in enumerate(lines, 1)),
    lambda lines: "\n".join(f"\x1b[32m{line}\x1b[0m" for line in lines),
    lambda lines: "\n".join(lines[:3]) + "\n\n\nthe output ends here",
]


def samples(rng):
    """One of every shape, each as (text, redacted text, a part that must be gone)."""
    found = []
    for kind, prefix, alphabet, length in TOKENS:
        body = draw(rng, alphabet, length)
        lead = rng.choice(["got ", '"', "line\\n", "\x1b[1;31m", "x%3D"])
        found.append((lead + prefix.replace("|", "") + body, f"{lead}[redacted:{kind}]", body))
    for kind, place in PLACES:
        value = "q7Z" + draw(rng, ALNUM, 29)
        marked = place.replace("@@", f"[redacted:{kind}]", 1)
        found.append((place.replace("@@", value, 1), marked, value))
    for layout in KEY_LAYOUTS:
        lines, redacted = private_key(rng)
        found.append((layout(lines), layout(redacted), lines[1]))
    parts = ["ey" + "J" + draw(rng, ALNUM, 30) for _ in range(2)] + [draw(rng, ALNUM, 43)]
    found.append(("got " + ".".join(parts) + ".", "got [redacted:jwt].", parts[2]))
    value = draw(rng, ALNUM, 24)
    found.append((f"Cookie: theme=dark; sid={value}", "Cookie: [redacted:cookie]", value))
    return found
