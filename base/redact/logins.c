/* Passwords that stand beside a user's name: in URLs, DSNs, .pgpass, SQL and Redis. */
#include "base/redact/rules.h"

#include <string.h>

enum {
	USERINFO_LIMIT = 400, /* a URL's user and password, where the password is a token */
	SHORTEST_TOKEN = 20,  /* in place of a user */
	PGPASS_FIELDS = 4,    /* before the password */
};

static void add_password(struct findings *found, struct text value)
{
	if (!shape_is_placeholder(value))
		findings_add(found, value, "password");
}

/* After a host, digits and a path follow the colon. */
static bool is_port(struct window w, const char *at)
{
	const char *end = at;
	while (ascii_is_digit(window_at(w, end, 0)))
		end++;
	return end - at >= 2 && end - at <= 5 && byte_in(window_at(w, end, 0), "/?#,;\"')");
}

void url_match(struct findings *found, struct window w, struct text word)
{
	const char *user = word.data + word.len;
	/* Most addresses have no login, and this is the quickest way to see it. */
	struct text ahead = window_text(w, user, USERINFO_LIMIT);
	if (!memchr(user, '@', ahead.len))
		return;
	const char *colon = window_skip_word(w, user, "._-%+~$@{}", USERINFO_LIMIT);
	const char *at_sign = memchr(user, '@', (size_t)(colon - user));
	if (at_sign) {
		struct text token = between(user, at_sign);
		if (token.len >= SHORTEST_TOKEN && census_is_random(census_of(token)))
			add_password(found, token);
	}
	if (window_at(w, colon, 0) != ':' || is_port(w, colon + 1))
		return;
	/* People leave any sign in a password unescaped. It ends at the last @ before a path. */
	const char *end = window_skip_run(w, colon, USERINFO_LIMIT);
	int quote = window_at(w, window_word_before(w, word.data, "").data, -1);
	at_sign = NULL;
	for (const char *at = colon + 1; at < end; at++) {
		if ((*at == quote && byte_in(quote, "\"'`")) || window_has(w, at, "://"))
			break;
		if (*at != '@')
			continue;
		const char *host_end = window_skip_word(w, at + 1, "._-", REDACT_JUDGED);
		at_sign = at;
		if (host_end - at > 6 && host_end < end && byte_in(*host_end, "/:\"',") &&
		    !shape_is_random(between(at + 1, host_end)))
			break;
	}
	if (at_sign)
		add_password(found, between(colon + 1, at_sign));
}

/* The password of user:password, which ends at an @. */
static void add_login_before(struct findings *found, struct window w, const char *end)
{
	const char *start = end;
	while (start > w.start && end - start < REDACT_JUDGED && (unsigned char)start[-1] > ' ' &&
	       !(*start == '@' && start < end && window_has(w, start, "@tcp(")))
		start--;
	if (end - start == REDACT_JUDGED)
		return;
	const char *key_end = window_skip_word(w, start + byte_in(*start, "{\"'") + (*start == '{'),
	                                       "_", REDACT_NAME);
	if (window_quote(w, key_end) && window_at(w, key_end, 1) == ':')
		start = MIN(key_end + 2, end); /* "dsn":"user:password */
	const char *colon = memchr(start, ':', (size_t)(end - start));
	if (colon && !text_contains(between(colon, end), "://"))
		add_password(found, between(colon + 1, end));
}

/* user:password@tcp(host) of Go, and jdbc:oracle:thin:user/password@host */
void dsn_match(struct findings *found, struct window w, struct text word)
{
	if (word.data[0] == '@') {
		add_login_before(found, w, word.data);
		return;
	}
	const char *start = word.data + word.len, *end = window_skip_run(w, start, REDACT_JUDGED);
	while (end > start && *--end != '@')
		continue;
	const char *slash = memchr(start, '/', (size_t)(end - start));
	if (slash)
		add_password(found, between(slash + 1, end));
}

/* host:port:database:user:password */
static void add_pgpass(struct findings *found, struct window w, const char *host, bool usual_port)
{
	const char *at = host;
	for (int field = 0; field < PGPASS_FIELDS; field++) {
		const char *end = window_skip_word(w, at, "._-*@", REDACT_JUDGED);
		bool number = census_of(between(at, end)).digits == (size_t)(end - at);
		if (end == at || window_at(w, end, 0) != ':' ||
		    (field == 1 ? !number && *at != '*' : number))
			return;
		at = end + 1;
	}
	const char *end = window_skip_run(w, at, REDACT_JUDGED);
	if (window_at(w, host, -1) && window_quote(w, host - 1) && end > at && end[-1] == host[-1])
		end--;
	else if (!window_ends_line(w, end) ||
	         (window_has(w, at, "*") && !census_of(between(at, end)).changes))
		return;
	if (usual_port || value_suits(between(at, end), STRENGTH_TOKEN))
		add_password(found, between(at, end));
}

/* A port in .pgpass or in a DSN with no scheme: a database's, or the last digit of any. */
void port_match(struct findings *found, struct window w, struct text word)
{
	const char *colon = word.data;
	while (colon > w.start && word.data - colon < 5 && ascii_is_digit(*colon))
		colon--;
	bool usual = word.len > 1;
	if (!usual && word.data - colon < 4)
		return;
	const char *host = window_skip_word_back(w, colon, "._-*", REDACT_JUDGED);
	host = line_without_gutter(w, host, colon);
	if (*colon != ':' || host == colon || window_at(w, host, -1) == '/')
		return;
	const char *login_end = host - (window_at(w, host, -1) == '(');
	if (usual && window_at(w, login_end, -1) == '@')
		add_login_before(found, w, login_end - 1);
	else
		add_pgpass(found, w, host, usual);
}

/* IDENTIFIED [WITH plugin] BY 'password' */
void identified_match(struct findings *found, struct window w, struct text word)
{
	const char *at = word.data + word.len;
	if (window_has(w, at, "with "))
		at = window_skip_blanks(w, window_skip_run(w, at + strlen("with "), REDACT_NAME));
	if (!window_has(w, at, "by ") && !window_has(w, at, "as '"))
		return;
	at = window_skip_blanks(w, at + 2);
	/* The same words are English, where SQL names a user first. */
	struct text before = between(word.data - MIN(word.data - w.start, REDACT_NAME), word.data);
	if (ascii_is_upper(word.data[1]) || words_occur_in("'@' '@\" `@`", before) ||
	    text_find_folded(before, TEXT("create user ")) != TEXT_NOT_FOUND ||
	    text_find_folded(before, TEXT("alter user ")) != TEXT_NOT_FOUND ||
	    text_find_folded(before, TEXT("grant ")) != TEXT_NOT_FOUND)
		value_match(found, w, at,
		            (struct claim){.kind = "password",
		                           .strength = STRENGTH_PASSWORD,
		                           .setting = SETTING_ARGUMENT});
}

/* A user's rules in Redis: user app on >password ~* +@all */
void acl_match(struct findings *found, struct window w, struct text word)
{
	struct redact_line line;
	if (!line_around(w, word.data, &line))
		return;
	struct text rules = text_slice(between(line.body, line.end), 0, USERINFO_LIMIT);
	size_t user = text_find_folded(rules, TEXT("user "));
	for (size_t i = user; i < rules.len; i++) {
		const char *at = rules.data + i;
		if (*at != '>' || !byte_in(at[-1], " \"'\\"))
			continue;
		struct text value =
			window_quote(w, at - 1)
				? text_from(window_string(w, at - 1, REDACT_JUDGED), 1)
				: between(at + 1, window_skip_run(w, at, REDACT_JUDGED));
		if (value_suits(value, STRENGTH_PASSWORD) && !text_starts_with(value, "/dev/"))
			findings_add(found, value, "password");
		i += value.len;
	}
}
