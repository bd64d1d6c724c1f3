/* Secrets in HTTP headers. */
#include "base/redact/rules.h"

#define SHORTEST_CREDENTIAL 8

/* The start of a header's value, inside its quotes if it has any, or NULL. */
static const char *header_value(struct window w, const char *at, bool *quoted)
{
	at = window_has(w, at, "\",") || window_has(w, at, "',") ? at + 2
	                                                         : window_skip_operator(w, at);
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
	const char *equals = window_skip_word(w, at, "_-.", REDACT_NAME);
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

bool authorization_match(struct window w, const char *after, struct secret *secret)
{
	bool quoted;
	const char *at = header_value(w, after, &quoted);
	if (!at)
		return false;
	struct text scheme = between(at, window_skip_word(w, at, "-", REDACT_NAME));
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

bool bearer_match(struct window w, const char *after, struct secret *secret)
{
	return value_match(w, after, STRENGTH_TOKEN, SETTING_CODE, secret) &&
	       secret->end - secret->start >= SHORTEST_CREDENTIAL;
}

bool cookie_match(struct window w, const char *after, struct secret *secret)
{
	bool quoted = false;
	const char *at = header_value(w, after, &quoted);
	return at && (quoted || *after == ':') && pairs_match(w, at, secret);
}
