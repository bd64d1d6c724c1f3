/* Where the value of a secret name ends, and whether it is a secret or code. */
#include "base/redact/rules.h"

#include <string.h>

enum {
	SHORTEST_PASSWORD = 3,
	SHORTEST_KEY = 6,     /* also of a plain word that might be a variable */
	SHORTEST_RANDOM = 16, /* from here on, randomness tells a secret from a name */
};

static const char keywords[] =
	"true false null nil none undefined yes no on off empty unset optional required string "
	"str text bytes int integer number bool boolean any object unknown varchar value "
	"default hidden masked secret password passwd pass pwd token key include omit "
	"same-origin inherit read write bearer basic todo utf8 utf-8 base64 sha256 uint8 uint16 "
	"uint32 uint64 int32 int64 n/a";

/* What follows a name in a sentence or a message. */
static const char prose[] =
	"option options argument arguments parameter instead before should without cannot "
	"missing invalid incorrect expired failed denied changed updated enabled disabled "
	"provided specified prompt please something switch together";

static const char placeholder_parts[] =
	"redacted placeholder changeme change-me change_me replace-me replace_me replaceme "
	"your- your_ yourpass yourtoken yourkey yourapi -here _here xxxx *** ... \u2026 \u2022 "
	"${ $( {{ #{ %( {}";

static const char secret_words[] = "pass pwd secret token key auth cred";

/* $TOKEN, $1 and $env:X, but not $2b$10$ or $3cr3t */
static bool is_variable(struct text value)
{
	struct window w = {value.data, value.data + value.len};
	const char *end = window_skip_word(w, value.data + 1, "_", value.len);
	struct census name = census_of(between(value.data, end));
	return name.changes < 2 ? window_at(w, end, 0) != '$' : !name.digits;
}

static bool is_reference(struct text value)
{
	char last = value.data[value.len - 1];
	if (value.data[0] == '$')
		return is_variable(value);
	if (value.data[0] == '%')
		return value.len <= 4 || last == '%';
	return byte_in(value.data[0], "<{[(") &&
	       (byte_in(last, ">}])") || !census_of(value).digits);
}

bool value_is_placeholder(struct text value)
{
	if (value.len == 0 || is_reference(value))
		return true;
	bool one_byte = memcmp(value.data, value.data + 1, value.len - 1) == 0;
	return one_byte || words_include(keywords, value) ||
	       words_occur_in(placeholder_parts, value);
}

static bool is_location(struct text value, struct census census)
{
	static const char starts[][8] = {
		"./", "../", "~/", "http:", "https:", "file:", "op://", "arn:"};
	for (size_t i = 0; i < COUNT(starts); i++)
		if (value.data[0] == starts[i][0] && text_starts_with(value, starts[i]))
			return true;
	return value.data[0] == '/' && !census_is_random(census);
}

/* Whether the value has only letters, digits and these. */
static bool is_made_of(struct text value, const char *extra)
{
	struct window w = {value.data, value.data + value.len};
	return window_skip_word(w, w.start, extra, value.len) == w.end;
}

/* Such as DB_PASSWORD, "access_token" or settings.apiKey: it names a secret, and is none. */
static bool is_name(struct text value, struct census census, enum setting setting)
{
	if (!is_made_of(value, "_.-:") || census.digits > 2 || census_is_random(census))
		return false;
	if (!census.lower && text_contains(value, "_"))
		return true;
	return setting < SETTING_LITERAL && !census.digits && words_occur_in(secret_words, value);
}

static bool is_hash_or_uuid(struct text value)
{
	for (size_t i = 0; i < value.len; i++)
		if (!byte_in(ascii_lower(value.data[i]), "0123456789abcdef-"))
			return false;
	return true;
}

/* Whether a secret of this strength could look so. */
static bool suits(struct text value, struct census census, enum strength strength,
                  enum setting setting)
{
	bool random = value.len >= SHORTEST_RANDOM && census_is_random(census);
	if (strength == STRENGTH_WEAK)
		return random && census.upper && census.lower && census.digits &&
		       census.others * 12 < value.len + 24 && is_made_of(value, "+/=_-%") &&
		       !is_hash_or_uuid(value);
	if (text_contains(value, " "))
		return strength == STRENGTH_PASSWORD && !byte_in(value.data[0], " ,)+") &&
		       !byte_in(value.data[value.len - 1], " .:") &&
		       !words_occur_in(secret_words, value) &&
		       (setting >= SETTING_LITERAL || !ascii_is_upper(value.data[0]) ||
		        census.digits);
	return strength != STRENGTH_TOKEN || random ||
	       (census.digits && census.upper + census.lower && is_made_of(value, "+/=_-.%!@#~")) ||
	       (setting >= SETTING_LITERAL && value.len >= SHORTEST_RANDOM);
}

/* All of the judgement but value_is_placeholder(), which costs most and so comes last. */
static bool could_be_secret(struct text value, struct census census, enum strength strength,
                            enum setting setting)
{
	if (value.len < (strength == STRENGTH_PASSWORD ? SHORTEST_PASSWORD : SHORTEST_KEY))
		return false;
	return census.others < value.len && suits(value, census, strength, setting) &&
	       !is_location(value, census) && !is_name(value, census, setting);
}

static bool is_expression(struct text value, struct census census)
{
	if (byte_in(value.data[0], "&*!~-+@:.=>|?/\\") && !census_is_random(census))
		return true;
	return words_occur_in("( [ < -> :: ?.", value) &&
	       !(value.len >= SHORTEST_RANDOM && is_made_of(value, "+/=_-"));
}

/* Whether an unquoted value is text, and not a variable, a type or the next word of a sentence. */
static bool is_text(struct window w, struct text value, struct census census, enum setting setting)
{
	if (text_starts_with(value, "0x") && value.len < SHORTEST_RANDOM)
		return false;
	if (setting >= SETTING_LITERAL)
		return !text_contains(value, "(") || census.digits;
	if (is_expression(value, census))
		return false;
	if (census.digits && census_is_random(census) && !text_contains(value, "."))
		return true;
	const char *next = window_skip_blanks(w, value.data + value.len);
	bool ends_line = next == w.end || window_break(w, next) || *next == '#';
	if (!is_made_of(value, "_."))
		return ends_line || setting == SETTING_FLAG || (census.digits && census.lower);
	if (!is_made_of(value, ""))
		return (census.digits >= 3 && census_is_random(census)) ||
		       (census.digits && setting != SETTING_CODE && !text_contains(value, "."));
	if (census.digits == value.len)
		return setting != SETTING_CODE && value.len >= 4;
	if (census.digits)
		return setting != SETTING_CODE ||
		       (value.len >= SHORTEST_KEY && !words_occur_in(secret_words, value));
	if (value.len >= SHORTEST_RANDOM && census.changes * 4 > value.len)
		return true;
	return (setting == SETTING_FLAG || (setting == SETTING_CONFIG && ends_line)) &&
	       !census.upper && value.len >= SHORTEST_KEY && !words_include(prose, value);
}

static const char *bare_end(struct window w, const char *at, enum setting setting, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	for (at = window_skip_plain(w, at, limit); at < end; at++) {
		if (ascii_is_alnum(*at))
			continue;
		if ((unsigned char)*at <= ' ' || byte_in(*at, "\"'`\\"))
			break;
		if (setting == SETTING_FIELD && byte_in(*at, "&;<#"))
			break;
		/* Punctuation belongs to a password only if more of it follows. */
		int next = window_at(w, at, 1);
		if (byte_in(*at, ",;)]}") &&
		    (setting == SETTING_CODE || next <= ' ' || byte_in(next, ",;)]}\"'\\.")))
			break;
		if ((*at == '&' && next == '&') || (*at == '<' && next == '/'))
			break;
	}
	return at;
}

/* The closing quotation mark is escaped as deeply as the opening one. A line's end closes too. */
static const char *quoted_end(struct window w, const char *at, struct text quote, size_t limit)
{
	const char *end = at + window_text(w, at, limit).len;
	while (at < end && *at != '\n' && *at != '\r') {
		size_t len = ascii_is_alnum(*at) ? 0 : window_quote(w, at);
		if (len && at[len - 1] == quote.data[quote.len - 1]) {
			if (len <= quote.len)
				break;
			if ((len - quote.len) % (2 * quote.len) == 0)
				return at + len - quote.len; /* after an escaped backslash */
		}
		at += MAX(len, 1);
	}
	return at;
}

static bool quoted_match(struct window w, struct text quote, enum strength strength,
                         enum setting setting, struct secret *secret)
{
	const char *start = quote.data + quote.len;
	const char *end = quoted_end(w, start, quote, REDACT_JUDGED);
	struct text value = {start, (size_t)(end - start)};
	/* In log("token=", x), the mark closes a string. */
	if (value.len && byte_in(*start, ",);+.") && !is_made_of(value, "+/=._-"))
		return false;
	if (end < w.end && !window_quote(w, end) && text_contains(value, " "))
		return false;
	/* A private key has its own rule, which keeps the armour. */
	if (text_starts_with(value, "-----") ||
	    !could_be_secret(value, census_of(value), strength, setting) ||
	    value_is_placeholder(value))
		return false;
	if (secret)
		*secret = (struct secret){start, quoted_end(w, start, quote, REDACT_AHEAD),
		                          secret->kind};
	return true;
}

bool value_match(struct window w, const char *at, enum strength strength, enum setting setting,
                 struct secret *secret)
{
	if (byte_in(window_at(w, at, 0), "brufL@") && byte_in(window_at(w, at, 1), "\"'"))
		at++; /* a string literal's prefix */
	struct text quote = {at, window_quote(w, at)};
	if (quote.len)
		return quoted_match(w, quote, strength, setting, secret);

	struct text value = {at, (size_t)(bare_end(w, at, setting, REDACT_JUDGED) - at)};
	if (value.len < SHORTEST_PASSWORD || text_starts_with(value, "--"))
		return false;
	struct census census = census_of(value);
	if (!could_be_secret(value, census, strength, setting) ||
	    !is_text(w, value, census, setting) || value_is_placeholder(value))
		return false;
	if (secret)
		*secret = (struct secret){at, bare_end(w, at, setting, REDACT_AHEAD), secret->kind};
	return true;
}
