/* Secrets known by the name, header, flag or URL that holds them. */
#include "base/redact/rules.h"

#include <string.h>

enum {
	NAME_LIMIT = 64,      /* on each side of the telling word */
	USERINFO_LIMIT = 400, /* a URL's user and password, where the password is a token */
	SHORTEST_CREDENTIAL = 8,
};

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

static struct text between(const char *start, const char *end)
{
	return (struct text){start, (size_t)(end - start)};
}

static bool starts_part(struct window w, const char *at)
{
	return window_starts_word(w, at) || (ascii_is_upper(*at) && !ascii_is_upper(at[-1]));
}

static const char *name_start(struct window w, const char *word)
{
	const char *at = word;
	while (at > w.start && word - at < NAME_LIMIT &&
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

/* Passes the quote and bracket after a name, and then "=", ":", ":=" or "=>". NULL if none. */
static const char *skip_operator(struct window w, const char *at)
{
	at += window_quote(w, at);
	at = window_skip_blanks(w, at + (window_at(w, at, 0) == ']'));
	if (window_has(w, at, ":=") || window_has(w, at, "=>") || window_has(w, at, "?="))
		return at + 2;
	int c = window_at(w, at, 0);
	return byte_in(c, "=:") && window_at(w, at, 1) != c ? at + 1 : NULL;
}

/* Whether only indentation, a list's dash, a diff sign or a line number comes before. */
static bool starts_line(struct window w, const char *at, bool may_indent)
{
	for (ptrdiff_t back = -1; back > -NAME_LIMIT; back--) {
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
		if (byte_in(name.data[0], "-_") || !census_of(name).lower)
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
	return window_has(w, at, "value") ? skip_operator(w, at + strlen("value")) : NULL;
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
	struct census census = census_of(name);
	size_t quote = window_quote(w, end);
	*setting = SETTING_CODE;
	if (quote && window_at(w, end + quote, 0) == ',') {
		bool call = window_at(w, name.data, -2) == '(' && !census.lower && census.others;
		next = window_skip_blanks(w, end + quote + 1);
		return (call || name.data[0] == '-') && window_quote(w, next) ? next : NULL;
	}
	if (next == end || next == w.end)
		return NULL;
	/* #define API_KEY "x" and SQL's PASSWORD 'x' */
	if (window_quote(w, next))
		return census.lower || *end != ' ' ? NULL : next;
	/* ENV API_KEY x, .netrc and prose: the value must speak for itself. */
	struct text word = between(next, window_skip_word(w, next, "+/_-", REDACT_JUDGED));
	census = census_of(word);
	return census.digits && census.lower && census_is_random(census) &&
	                       (census.changes > 3 || ascii_is_alpha(end[-1]))
	               ? next
	               : NULL;
}

/* Passes the type in `password: str = "x"`. */
static const char *skip_annotation(struct window w, const char *at)
{
	const char *end = window_skip_word(w, at, "_&[]", NAME_LIMIT);
	if (end == at || !window_has(w, end, " = "))
		return at;
	return window_quote(w, end + 3) ? end + 3 : at;
}

static enum strength strength_of(const struct name *rule, struct window w, struct text name,
                                 const char *word)
{
	struct text before = qualifier(w, name.data, word);
	bool password = rule->kind[0] == 'p';
	if (rule->strength == STRENGTH_PASSWORD)
		return STRENGTH_PASSWORD;
	if (before.len && words_include(secret_qualifiers, before))
		return password ? STRENGTH_PASSWORD : STRENGTH_KEY;
	bool environment = before.len && !census_of(name).lower;
	return environment ? MAX(rule->strength, STRENGTH_TOKEN) : rule->strength;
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
	const char *end = window_skip_word(w, word_end, "_-", NAME_LIMIT);
	if (!byte_in(window_at(w, end, 0), "=: \t\"'\\>?\r\n\033"))
		return false;
	struct text suffix = text_from(between(word_end, end), byte_in(*word_end, "_-"));
	if (census_of(suffix).digits < suffix.len && !words_include(secret_suffixes, suffix))
		return false;

	struct text name = between(name_start(w, word), end);
	enum setting setting;
	const char *value = skip_operator(w, end);
	bool spoken = false;
	if (value) {
		if (window_at(w, name.data, -1) == '/' && *end == ':' && name.data[0] != '_')
			return false; /* a path, as grep prints it */
		if (*end == ':' && ascii_is_alpha(window_at(w, value, 0)) &&
		    text_ends_with(name, "pass"))
			return false; /* user:pass:host, or a module's function */
		if (text_is(name, "PASS") && *end == ':')
			return false; /* a test runner's verdict */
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

/* The start of a header's value, inside its quotes if it has any, or NULL. */
static const char *header_value(struct window w, const char *at, bool *quoted)
{
	at = window_has(w, at, "\",") || window_has(w, at, "',") ? at + 2 : skip_operator(w, at);
	if (!at)
		return NULL;
	at = window_skip_blanks(w, at);
	*quoted = window_quote(w, at) != 0;
	return at + window_quote(w, at);
}

/* The rest of a header's line, or of the string that holds it. Quotes after "=" are inner. */
static const char *header_end(struct window w, const char *at, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	bool inner = false;
	while (at < end && (unsigned char)*at >= ' ' && !window_break(w, at)) {
		size_t quote = window_quote(w, at);
		if (quote && !inner &&
		    (at[-1] != '=' || at[-2] == '=' ||
		     !ascii_is_alnum(window_at(w, at + quote, 0))))
			break;
		inner ^= quote != 0;
		at += MAX(quote, 1);
	}
	return at;
}

/* A list of name=value pairs, replaced as a whole. */
static bool pairs_match(struct window w, const char *at, struct secret *secret)
{
	const char *equals = window_skip_word(w, at, "_-.", NAME_LIMIT);
	if (equals == at || window_at(w, equals, 0) != '=')
		return false;
	struct text values = between(equals + 1, header_end(w, equals + 1, REDACT_JUDGED));
	if (values.len < 3 || byte_in(values.data[0], " =>$<{"))
		return false;
	if (!text_contains(values, "=") && value_is_placeholder(values))
		return false;
	secret->start = at;
	secret->end = header_end(w, equals + 1, REDACT_AHEAD);
	return true;
}

static bool authorization_match(struct window w, const char *after, struct secret *secret)
{
	bool quoted;
	const char *at = header_value(w, after, &quoted);
	if (!at)
		return false;
	struct text scheme = between(at, window_skip_word(w, at, "-", NAME_LIMIT));
	if (window_at(w, at + scheme.len, 0) == ' ') {
		const char *rest = window_skip_blanks(w, at + scheme.len);
		if (words_include("digest oauth aws4-hmac-sha256 hawk signature", scheme) &&
		    pairs_match(w, rest, secret))
			return true;
		if (words_include(
			    "bearer basic token bot apikey api-key key oauth negotiate ntlm ssws",
			    scheme))
			return !window_quote(w, rest) &&
			       value_match(w, rest, STRENGTH_KEY, SETTING_FLAG, secret);
	}
	return value_match(w, at, STRENGTH_TOKEN, quoted ? SETTING_FLAG : SETTING_CODE, secret);
}

static bool cookie_match(struct window w, const char *after, struct secret *secret)
{
	bool quoted = false;
	const char *at = header_value(w, after, &quoted);
	return at && (quoted || *after == ':') && pairs_match(w, at, secret);
}

static bool url_match(struct window w, const char *user, struct secret *secret)
{
	const char *end = user + window_text(w, user, USERINFO_LIMIT).len;
	const char *colon = NULL;
	const char *at_sign = NULL;
	for (const char *at = user; at < end; at++) {
		if (ascii_is_alnum(*at))
			continue;
		if ((unsigned char)*at <= ' ' || byte_in(*at, "\"'`\\<>["))
			break;
		/* Passwords hold these unescaped. After a host or a port, they begin the path. */
		if (byte_in(*at, "/?#,") &&
		    (!colon || at_sign || at == colon + 1 || window_at(w, at, 1) == '/' ||
		     census_of(between(colon + 1, at)).digits == (size_t)(at - colon - 1)))
			break;
		if (*at == ':' && !colon)
			colon = at;
		else if (*at == '@')
			at_sign = at;
	}
	if (!at_sign)
		return false;
	bool has_password = colon && colon < at_sign;
	secret->start = has_password ? colon + 1 : user;
	secret->end = at_sign;
	struct text value = between(secret->start, at_sign);
	if (!has_password && (value.len < 20 || !census_is_random(census_of(value))))
		return false;
	return !value_is_placeholder(value);
}

/* The command so far, with the lines that it continues. */
static struct text command_before(struct window w, const char *flag)
{
	const char *at = flag;
	for (; at > w.start; at--) {
		if (at[-1] == '\n' && window_at(w, at, -2) != '\\' && window_at(w, at, -3) != '\\')
			break;
		if (byte_in(at[-1], "|&;") && window_at(w, at, 0) == ' ' &&
		    byte_in(window_at(w, at, -2), " |&"))
			break;
	}
	return between(at, flag);
}

/* The first test is only the quicker one. */
static bool command_has(struct window w, const char *flag, const char *word)
{
	return text_contains(between(w.start, flag), word) &&
	       text_contains(command_before(w, flag), word);
}

static bool user_flag_match(struct window w, const char *after, struct secret *secret)
{
	const char *user = window_skip_blanks(w, after + (window_at(w, after, 0) == '='));
	user += window_quote(w, user);
	const char *colon = window_skip_word(w, user, "_-.@+/${}", REDACT_JUDGED);
	if (window_at(w, colon, 0) != ':' || window_quote(w, colon + 1) > 1)
		return false;
	return command_has(w, after, "curl") &&
	       value_match(w, colon + 1, STRENGTH_PASSWORD, SETTING_LITERAL, secret);
}

static bool password_flag_match(struct window w, const char *after, struct secret *secret)
{
	if (after[-1] != 'p')
		return false;
	const char *value = window_skip_blanks(w, after);
	bool known = value == after
	                     ? command_has(w, after, "mysql") || command_has(w, after, "mariadb")
	                     : text_ends_with(between(w.start, after), "sshpass -p") ||
	                               command_has(w, after, " login ");
	return known && value_match(w, value, STRENGTH_PASSWORD, SETTING_LITERAL, secret);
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
		return value_match(w, after, rule->strength, SETTING_CODE, secret) &&
		       secret->end - secret->start >= SHORTEST_CREDENTIAL;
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
