/* Secrets that announce themselves by a prefix. */
#include "base/redact/rules.h"

#include <string.h>

enum form {
	FORM_PLAIN,    /* the prefix, then at least `length` bytes */
	FORM_RANDOM,   /* likewise, but names begin this way too, so the rest must look random */
	FORM_EXACT,    /* exactly `length` bytes, with no lower case */
	FORM_HEX,      /* exactly `length` hex digits */
	FORM_URL,      /* the prefix is an address, and stays */
	FORM_JWT,      /* three or five parts with dots between */
	FORM_ARMOUR,   /* a PEM file in base64, which must be of a private key */
	FORM_TELEGRAM, /* follows the bot's number, which stays */
};

/* The strings are inline, so that the loader has no pointer to relocate. */
static const struct redact_token {
	char prefix[28];
	char kind[20];
	char extra[5]; /* what the rest may hold besides letters and digits */
	uint8_t length;
	uint8_t form;
} tokens[] = {
	{"ghp_", "github-token", "", 20, FORM_PLAIN},
	{"gho_", "github-token", "", 20, FORM_PLAIN},
	{"ghu_", "github-token", "", 20, FORM_PLAIN},
	{"ghs_", "github-token", "_.-", 20, FORM_RANDOM},
	{"ghr_", "github-token", "", 20, FORM_PLAIN},
	{"github_pat_", "github-token", "_", 30, FORM_PLAIN},
	{"glpat-", "gitlab-token", "_-.", 20, FORM_PLAIN},
	{"glptt-", "gitlab-token", "_-", 20, FORM_PLAIN},
	{"gldt-", "gitlab-token", "_-", 20, FORM_PLAIN},
	{"glrt-", "gitlab-token", "_-.", 20, FORM_PLAIN},
	{"glcbt-", "gitlab-token", "_-", 20, FORM_PLAIN},
	{"gloas-", "gitlab-token", "_-", 20, FORM_PLAIN},
	{"sk-ant-", "anthropic-key", "_-", 20, FORM_PLAIN},
	{"sk-or-v1-", "openrouter-key", "", 32, FORM_PLAIN},
	{"sk-proj-", "openai-key", "_-", 20, FORM_PLAIN},
	{"sk-svcacct-", "openai-key", "_-", 20, FORM_PLAIN},
	{"sk-", "openai-key", "_-", 20, FORM_RANDOM},
	{"gsk_", "groq-key", "", 40, FORM_PLAIN},
	{"xai-", "xai-key", "", 40, FORM_PLAIN},
	{"pplx-", "perplexity-key", "", 40, FORM_PLAIN},
	{"r8_", "replicate-token", "", 30, FORM_PLAIN},
	{"hf_", "huggingface-token", "", 30, FORM_PLAIN},
	{"AKIA", "aws-key", "", 16, FORM_EXACT},
	{"ASIA", "aws-key", "", 16, FORM_EXACT},
	{"AIza", "google-key", "_-", 30, FORM_PLAIN},
	{"ya29.", "google-token", "_-.", 20, FORM_PLAIN},
	{"GOCSPX-", "google-secret", "_-", 20, FORM_PLAIN},
	{"xoxb-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxp-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxa-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxc-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxe-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxr-", "slack-token", "-", 16, FORM_PLAIN},
	{"xoxs-", "slack-token", "-", 16, FORM_PLAIN},
	{"xapp-", "slack-token", "-", 24, FORM_RANDOM},
	{"sk_live_", "stripe-key", "", 16, FORM_PLAIN},
	{"sk_test_", "stripe-key", "", 16, FORM_PLAIN},
	{"rk_live_", "stripe-key", "", 16, FORM_PLAIN},
	{"rk_test_", "stripe-key", "", 16, FORM_PLAIN},
	{"whsec_", "webhook-secret", "+/=", 24, FORM_PLAIN},
	{"sq0atp-", "square-token", "_-", 22, FORM_PLAIN},
	{"sq0csp-", "square-token", "_-", 22, FORM_PLAIN},
	{"npm_", "npm-token", "", 32, FORM_PLAIN},
	{"pypi-", "pypi-token", "_-", 50, FORM_RANDOM},
	{"rubygems_", "rubygems-key", "", 48, FORM_HEX},
	{"dckr_pat_", "docker-token", "_-", 20, FORM_PLAIN},
	{"SG.", "sendgrid-key", "_-.", 50, FORM_RANDOM},
	{"key-", "mailgun-key", "", 32, FORM_HEX},
	{"dop_v1_", "digitalocean-token", "", 40, FORM_PLAIN},
	{"doo_v1_", "digitalocean-token", "", 40, FORM_PLAIN},
	{"dor_v1_", "digitalocean-token", "", 40, FORM_PLAIN},
	{"shpat_", "shopify-token", "", 32, FORM_PLAIN},
	{"shpca_", "shopify-token", "", 32, FORM_PLAIN},
	{"shppa_", "shopify-token", "", 32, FORM_PLAIN},
	{"shpss_", "shopify-token", "", 32, FORM_PLAIN},
	{"hvs.", "vault-token", "_-", 24, FORM_RANDOM},
	{"hvb.", "vault-token", "_-", 24, FORM_RANDOM},
	{"AGE-SECRET-KEY-1", "age-key", "", 50, FORM_PLAIN},
	{"dapi", "databricks-token", "", 32, FORM_HEX},
	{"dp.pt.", "doppler-token", "", 40, FORM_PLAIN},
	{"dp.st.", "doppler-token", "_-.", 40, FORM_PLAIN},
	{"glsa_", "grafana-token", "_", 32, FORM_PLAIN},
	{"lin_api_", "linear-key", "", 32, FORM_PLAIN},
	{"ntn_", "notion-token", "", 40, FORM_PLAIN},
	{"PMAK-", "postman-key", "-", 50, FORM_PLAIN},
	{"sbp_", "supabase-token", "", 40, FORM_PLAIN},
	{"sb_secret_", "supabase-token", "_-", 24, FORM_PLAIN},
	{"sntrys_", "sentry-token", "_+/=", 40, FORM_PLAIN},
	{"sntryu_", "sentry-token", "", 40, FORM_PLAIN},
	{"tskey-", "tailscale-key", "-", 24, FORM_RANDOM},
	{"ATATT3", "atlassian-token", "_-=", 40, FORM_PLAIN},
	{"LS0tLS1CRUdJTi", "private-key", "+/=", 40, FORM_ARMOUR},
	{"hooks.slack.com/services/", "webhook", "/", 24, FORM_URL},
	{"hooks.slack.com/workflows/", "webhook", "/", 24, FORM_URL},
	{"hooks.slack.com/triggers/", "webhook", "/", 24, FORM_URL},
	{"/api/webhooks/", "webhook", "/_-", 60, FORM_URL},
	{"/webhookb2/", "webhook", "/@_-", 60, FORM_URL},
	{"eyJ", "jwt", "_-", 7, FORM_JWT},
	{":AA", "telegram-token", "_-", 32, FORM_TELEGRAM},
#define TWILIO(digit)                                                                              \
	{                                                                                          \
		"SK" digit, "twilio-key", "", 31, FORM_HEX                                         \
	}
	/* A prefix has three bytes at least, so this one takes in its first digit. */
	TWILIO("0"),
	TWILIO("1"),
	TWILIO("2"),
	TWILIO("3"),
	TWILIO("4"),
	TWILIO("5"),
	TWILIO("6"),
	TWILIO("7"),
	TWILIO("8"),
	TWILIO("9"),
	TWILIO("a"),
	TWILIO("b"),
	TWILIO("c"),
	TWILIO("d"),
	TWILIO("e"),
	TWILIO("f"),
};

_Static_assert(COUNT(tokens) < 128, "tokens and words share the scanner's 256 rule numbers");

size_t token_count(void)
{
	return COUNT(tokens);
}

/* The three bytes that end with the first sign, since "lin" and "git" are everywhere. */
const char *token_anchor(size_t index)
{
	const char *prefix = tokens[index].prefix, *at = prefix;
	while (ascii_is_lower(at[REDACT_ANCHOR - 1]) && at[REDACT_ANCHOR])
		at++;
	return at;
}

static bool is_hex(struct text text)
{
	for (size_t i = 0; i < text.len; i++)
		if (!byte_in(text.data[i], "0123456789abcdef"))
			return false;
	return true;
}

/* Documentation fills a token with x or 0, or with words such as your-key-here. */
static bool is_filler(struct text body, struct census census)
{
	return (census.changes == 0 && census.others >= 2) ||
	       (census.changes < 3 && (text_contains(body, "00000000") ||
	                               text_find_folded(body, TEXT("xxxxxxxx")) != TEXT_NOT_FOUND));
}

static bool body_fits(const struct redact_token *token, struct text body)
{
	if (body.len < token->length)
		return false;
	struct census census = census_of(body);
	if (is_filler(body, census))
		return false;
	switch (token->form) {
	case FORM_RANDOM:
		return census_is_random(census) ||
		       (!census.others && MIN(census.upper, census.lower) * 4 > body.len);
	case FORM_EXACT:
		return body.len == token->length && !census.lower;
	case FORM_HEX:
		return body.len == token->length && is_hex(body);
	case FORM_ARMOUR: /* "PRIVATE", at each of the three offsets that base64 has */
		return words_occur_in("ufjjvkfur bssvzbve quklwqvrf", text_slice(body, 0, 32));
	default:
		return true;
	}
}

static const char *skip_body(const struct redact_token *token, struct window w, const char *at,
                             size_t limit)
{
	/* A set of fixed size is compared without a loop. A digit fills it, and passes anyway. */
	char set[sizeof(token->extra) - 1];
	for (size_t i = 0; i < sizeof(set); i++)
		set[i] = (char)(token->extra[i] ? token->extra[i] : '0');
	return window_skip_set(w, at, (struct text){set, sizeof(set)}, limit);
}

static bool jwt_match(const struct redact_token *token, struct window w, struct secret *secret)
{
	/* Not within another's header, which would then be read again and again. */
	for (ptrdiff_t back = -1; back > -REDACT_JUDGED; back--) {
		int c = window_at(w, secret->start, back);
		if (!ascii_is_alnum(c) && !byte_in(c, "_-"))
			break;
		if (c == 'e' && memcmp(secret->start + back, "eyJ", REDACT_ANCHOR) == 0)
			return false;
	}
	const char *dot = skip_body(token, w, secret->start, REDACT_REACH / 2);
	if (dot - secret->start < REDACT_ANCHOR + token->length || window_at(w, dot, 0) != '.')
		return false;
	const char *next = skip_body(token, w, dot + 1, SIZE_MAX);
	bool claims = window_has(w, dot, ".ey") && next - dot > token->length;
	if (!claims && window_at(w, next, 0) != '.')
		return false;
	secret->end = window_skip_word(w, next, "_-.", SIZE_MAX);
	return true;
}

static bool find_token(const struct findings *found, struct window w, const char *at, size_t index,
                       struct secret *secret)
{
	const struct redact_token *token = &tokens[index];
	const char *body = at;
	for (const char *expected = token->prefix; *expected; expected++, body++)
		if (body == w.end || *body != *expected)
			return false;
	*secret = (struct secret){.start = at, .end = body, .kind = token->kind};
	if (token->form == FORM_URL) {
		secret->start = body;
	} else if (token->form == FORM_TELEGRAM) {
		secret->start++;
		if (at - w.start < 8 || census_of((struct text){at - 8, 8}).digits < 8)
			return false;
	} else if (!window_starts_word(w, at) && !layers_had_escape(found, at)) {
		return false;
	}

	if (token->form == FORM_JWT) {
		if (!jwt_match(token, w, secret))
			return false;
	} else {
		const char *end = skip_body(token, w, body, REDACT_JUDGED);
		if (!body_fits(token, (struct text){body, (size_t)(end - body)}))
			return false;
		secret->end = skip_body(token, w, end, SIZE_MAX);
	}
	while (secret->end[-1] == '.')
		secret->end--; /* the sentence's full stop */
	return true;
}

void token_match(struct findings *found, struct window w, const char *anchor, size_t index)
{
	struct secret secret;
	ptrdiff_t offset = token_anchor(index) - tokens[index].prefix;
	if (anchor - w.start >= offset && find_token(found, w, anchor - offset, index, &secret))
		findings_add(found, between(secret.start, secret.end), secret.kind);
}
