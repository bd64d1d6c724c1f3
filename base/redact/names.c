/* The words that tell of a secret after them, and the values of names that hold one. */
#include "base/redact/rules.h"

#include <string.h>

enum syntax {
	SYNTAX_NAME,          /* the word is part of a name, and a value follows */
	SYNTAX_WORD,          /* likewise, but not as part of "bypass" or "monkey" */
	SYNTAX_AUTHORIZATION, /* an optional scheme, then credentials */
	SYNTAX_BEARER,
	SYNTAX_COOKIE,
	SYNTAX_URL,
	SYNTAX_USER_FLAG,     /* user:password */
	SYNTAX_PASSWORD_FLAG, /* -p, which to most commands means something else */
};

static const struct name {
	char word[14];
	uint8_t anchor; /* where the word's rarest three bytes begin */
	uint8_t syntax;
	uint8_t strength;
	char kind[15];
} names[] = {
	{"password", 2, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"passwd", 2, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"passphrase", 3, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"pass", 0, SYNTAX_WORD, STRENGTH_TOKEN, "password"},
	{"pwd", 0, SYNTAX_NAME, STRENGTH_PASSWORD, "password"},
	{"secret", 1, SYNTAX_NAME, STRENGTH_PASSWORD, "secret"},
	{"token", 0, SYNTAX_NAME, STRENGTH_TOKEN, "token"},
	{"key", 0, SYNTAX_NAME, STRENGTH_WEAK, "key"},
	{"credential", 3, SYNTAX_NAME, STRENGTH_TOKEN, "secret"},
	{"auth", 1, SYNTAX_WORD, STRENGTH_TOKEN, "secret"},
	{"sig=", 1, SYNTAX_WORD, STRENGTH_WEAK, "signature"},
	{"-signature", 0, SYNTAX_NAME, STRENGTH_TOKEN, "signature"},
	{"authorization", 6, SYNTAX_AUTHORIZATION, STRENGTH_KEY, "authorization"},
	{"bearer ", 0, SYNTAX_BEARER, STRENGTH_TOKEN, "token"},
	{"cookie", 2, SYNTAX_COOKIE, STRENGTH_KEY, "cookie"},
	{"://", 0, SYNTAX_URL, STRENGTH_PASSWORD, "password"},
	{":\\/\\/", 0, SYNTAX_URL, STRENGTH_PASSWORD, "password"},
	{" -u", 0, SYNTAX_USER_FLAG, STRENGTH_PASSWORD, "password"},
	{"-user", 0, SYNTAX_USER_FLAG, STRENGTH_PASSWORD, "password"},
	{" -p", 0, SYNTAX_PASSWORD_FLAG, STRENGTH_PASSWORD, "password"},
};

/* The word before "key", "token" or "pass" says whether it is a secret. */
static const char secret_qualifiers[] =
	"api access secret private auth master encryption signing license account client app "
	"refresh bearer session subscription admin db database mysql redis smtp mail ssh bot";
static const char public_qualifiers[] =
	"public pub publishable cache gpg primary foreign sort partition idempotency page next "
	"continuation cancellation websocket host no has is use max min num";
/* The word after it may leave it a secret. Any other, as in TOKEN_URL, says that it is not. */
static const char secret_suffixes[] =
	"base value prod production dev staging test live old new b64 base64 confirmation";

size_t name_count(void)
{
	return COUNT(names);
}

const char *name_anchor(size_t index)
{
	return names[index].word + names[index].anchor;
}

static bool has_lower(struct text name)
{
	for (size_t i = 0; i < name.len; i++)
		if (ascii_is_lower(name.data[i]))
			return true;
	return false;
}

static bool starts_part(struct window w, const char *at)
{
	return window_starts_word(w, at) || (ascii_is_upper(*at) && !ascii_is_upper(at[-1]));
}

static const char *name_start(struct window w, const char *word)
{
	const char *at = word;
	while (at > w.start && word - at < REDACT_NAME &&
	       (byte_in(at[-1], "_-.") || !window_starts_word(w, at)))
		at--;
	return at;
}

/* The part of the name before the word: "api" in x-api-key, myApiKey and APIKEY. */
static struct text qualifier(struct window w, const char *start, const char *word)
{
	const char *end = word > start && !ascii_is_alnum(word[-1]) ? word - 1 : word;
	const char *at = end > start ? end - 1 : end;
	while (at > start && !starts_part(w, at))
		at--;
	return between(at, end);
}

/* Whether only indentation, a list's dash, a diff sign or a line number comes before. */
static bool starts_line(struct window w, const char *at, bool may_indent)
{
	for (ptrdiff_t back = -1; back > -REDACT_NAME; back--) {
		int c = window_at(w, at, back);
		if (!c || c == '\n' || (c == 'n' && window_at(w, at, back - 1) == '\\'))
			return true;
		if (c == ' ' && back == -2 && !may_indent && at[-1] == ' ')
			return false;
		if (!byte_in(c, " \t+-:") && !ascii_is_digit(c) && c < 0x80)
			return false;
	}
	return false;
}

static enum setting setting_of(struct window w, struct text name, const char *after_operator)
{
	const char *end = name.data + name.len;
	int before = window_at(w, name.data, -1);
	bool tight = after_operator == end + 1 && window_at(w, after_operator, 0) != ' ';
	if (tight && *end == '=') {
		if (byte_in(before, "?&;"))
			return SETTING_FIELD;
		if (byte_in(name.data[0], "-_") || !has_lower(name))
			return SETTING_LITERAL;
		if (byte_in(before, "\"'"))
			return SETTING_FIELD;
	}
	bool member = text_starts_with(name, "self.") || text_starts_with(name, "this.");
	if (!member && starts_line(w, name.data, after_operator[-1] == ':'))
		return SETTING_CONFIG;
	return SETTING_CODE;
}

/* A value on the next line or under the next key: name: DB_PASSWORD, value: ... */
static const char *skip_to_value_key(struct window w, const char *at)
{
	at += window_quote(w, at);
	at += window_at(w, at, 0) == ',';
	at += window_break(w, at);
	at += window_break(w, at);
	at = window_skip_blanks(w, at + byte_in(window_at(w, at, 0), "+-")); /* in a diff */
	at += window_quote(w, at);
	return window_has(w, at, "value") ? window_skip_operator(w, at + strlen("value")) : NULL;
}

/* The value of a name that no "=" or ":" follows, or NULL. */
static const char *find_loose_value(struct window w, struct text name, enum setting *setting)
{
	const char *end = name.data + name.len;
	const char *next = window_skip_blanks(w, end);
	int before = window_at(w, name.data, -1);
	*setting = SETTING_FLAG;
	if (name.data[0] == '-' && next > end)
		return next;
	if (before == '<' && window_at(w, end, 0) == '>')
		return end + 1;
	const char *value = skip_to_value_key(w, end);
	if (value)
		return window_skip_blanks(w, value);

	/* define("DB_PASSWORD", "x") and ["--password", "x"] */
	size_t quote = window_quote(w, end);
	*setting = SETTING_CODE;
	if (quote && window_at(w, end + quote, 0) == ',') {
		bool call = window_at(w, name.data, -2) == '(' && !has_lower(name) &&
		            census_of(name).others;
		next = window_skip_blanks(w, end + quote + 1);
		return (call || name.data[0] == '-') && window_quote(w, next) ? next : NULL;
	}
	if (next == end || next == w.end)
		return NULL;
	/* #define API_KEY "x" and SQL's PASSWORD 'x' */
	if (window_quote(w, next))
		return has_lower(name) || *end != ' ' ? NULL : next;
	/* ENV API_KEY x, .netrc and prose: the value must speak for itself. */
	struct text word = between(next, window_skip_word(w, next, "+/_-", REDACT_JUDGED));
	struct census census = census_of(word);
	return census.digits && census.lower && census_is_random(census) &&
	                       (census.changes > 3 || ascii_is_alpha(end[-1]))
	               ? next
	               : NULL;
}

/* Passes the type in `password: str = "x"`. */
static const char *skip_annotation(struct window w, const char *at)
{
	const char *end = window_skip_word(w, at, "_&[]", REDACT_NAME);
	if (end == at || !window_has(w, end, " = "))
		return at;
	return window_quote(w, end + 3) ? end + 3 : at;
}

static enum strength strength_of(const struct name *rule, struct window w, struct text name,
                                 const char *word)
{
	if (rule->strength == STRENGTH_PASSWORD)
		return STRENGTH_PASSWORD;
	struct text before = qualifier(w, name.data, word);
	bool password = text_is(text_of(rule->kind), "password");
	if (before.len && words_include(secret_qualifiers, before))
		return password ? STRENGTH_PASSWORD : STRENGTH_KEY;
	bool environment = before.len && !has_lower(name);
	return environment ? MAX(rule->strength, STRENGTH_TOKEN) : rule->strength;
}

static bool colon_assigns_nothing(struct window w, struct text name, const char *value)
{
	bool path =
		window_at(w, name.data, -1) == '/' && name.data[0] != '_'; /* as grep prints it */
	/* user:pass:host, or a module's function */
	bool field = ascii_is_alpha(window_at(w, value, 0)) && text_ends_with(name, "pass");
	bool verdict = text_is(name, "PASS"); /* of a test runner */
	return path || field || verdict;
}

static bool named_match(const struct name *rule, struct window w, const char *word,
                        struct secret *secret)
{
	const char *word_end = word + strlen(rule->word);
	word_end -= word_end[-1] == '=';
	if (rule->syntax == SYNTAX_WORD && !starts_part(w, word))
		return false;
	word_end += window_has(w, word, "credentials");
	if (ascii_is_lower(window_at(w, word_end, 0)))
		return false;
	const char *end = window_skip_word(w, word_end, "_-", REDACT_NAME);
	if (!byte_in(window_at(w, end, 0), "=: \t\"'\\>?\r\n\033"))
		return false;
	struct text suffix = text_from(between(word_end, end), byte_in(*word_end, "_-"));
	if (census_of(suffix).digits < suffix.len && !words_include(secret_suffixes, suffix))
		return false;

	struct text name = between(name_start(w, word), end);
	enum setting setting;
	const char *value = window_skip_operator(w, end);
	bool spoken = false;
	if (value) {
		if (*end == ':' && colon_assigns_nothing(w, name, value))
			return false;
		setting = setting_of(w, name, value);
		if (setting < SETTING_LITERAL)
			value = skip_annotation(w, window_skip_blanks(w, value));
	} else {
		value = find_loose_value(w, name, &setting);
		if (!value)
			return false;
		spoken = setting == SETTING_CODE && !window_quote(w, value);
	}
	enum strength strength = strength_of(rule, w, name, word);
	if (spoken && strength < STRENGTH_KEY)
		strength = STRENGTH_WEAK;
	return value_match(w, value, strength, setting, NULL) &&
	       !words_occur_in("publickey public_key", name) &&
	       !words_include(public_qualifiers, qualifier(w, name.data, word)) &&
	       value_match(w, value, strength, setting, secret);
}

/* The kinds in our own marks are secret names too. */
static bool is_in_mark(struct window w, const char *word)
{
	const char *kind = name_start(w, word);
	ptrdiff_t len = (ptrdiff_t)strlen(REDACT_MARK);
	return kind - w.start >= len && window_has(w, kind - len, REDACT_MARK);
}

bool name_match(size_t index, struct window w, const char *anchor, struct secret *secret)
{
	const struct name *rule = &names[index];
	if (anchor - w.start < rule->anchor || !window_has(w, anchor - rule->anchor, rule->word))
		return false;
	const char *word = anchor - rule->anchor;
	const char *after = word + strlen(rule->word);
	if (window_at(w, after, 0) == ']' && is_in_mark(w, word))
		return false;
	secret->kind = rule->kind;
	switch (rule->syntax) {
	case SYNTAX_AUTHORIZATION:
		return authorization_match(w, after, secret);
	case SYNTAX_BEARER:
		return bearer_match(w, after, secret);
	case SYNTAX_COOKIE:
		return cookie_match(w, after, secret);
	case SYNTAX_URL:
		return url_match(w, after, secret);
	case SYNTAX_USER_FLAG:
		return user_flag_match(w, after, secret);
	case SYNTAX_PASSWORD_FLAG:
		return password_flag_match(w, after, secret);
	default:
		return named_match(rule, w, word, secret);
	}
}
