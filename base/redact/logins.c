/* Passwords in URLs, and after the flags of commands. */
#include "base/redact/rules.h"

enum {
	USERINFO_LIMIT = 400, /* a URL's user and password, where the password is a token */
	/* No command has one flag so often in so few bytes. */
	CROWD = 4,
	CROWD_REACH = 64,
};

bool url_match(struct window w, const char *user, struct secret *secret)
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

/* Looking far back from each of a crowd of flags would read every byte hundreds of times. */
static struct window narrowed_in_crowd(struct window w, const char *after)
{
	struct text flag = between(after - REDACT_ANCHOR, after);
	struct window near = {after - MIN(after - w.start, CROWD_REACH), w.end};
	int count = 0;
	for (const char *at = near.start; at < flag.data; at++)
		count += at[0] == flag.data[0] && at[1] == flag.data[1] && at[2] == flag.data[2];
	return count >= CROWD ? near : w;
}

/* The first test is only the quicker one. */
static bool command_has(struct window w, const char *flag, const char *word)
{
	return text_contains(between(w.start, flag), word) &&
	       text_contains(command_before(w, flag), word);
}

bool user_flag_match(struct window w, const char *after, struct secret *secret)
{
	const char *user = window_skip_blanks(w, after + (window_at(w, after, 0) == '='));
	user += window_quote(w, user);
	const char *colon = window_skip_word(w, user, "_-.@+/${}", REDACT_JUDGED);
	if (window_at(w, colon, 0) != ':' || window_quote(w, colon + 1) > 1)
		return false;
	return command_has(narrowed_in_crowd(w, after), after, "curl") &&
	       value_match(w, colon + 1, STRENGTH_PASSWORD, SETTING_LITERAL, secret);
}

bool password_flag_match(struct window w, const char *after, struct secret *secret)
{
	if (after[-1] != 'p')
		return false;
	const char *value = window_skip_blanks(w, after);
	struct window near = narrowed_in_crowd(w, after);
	bool known;
	if (value == after)
		known = command_has(near, after, "mysql") || command_has(near, after, "mariadb");
	else
		known = text_ends_with(between(w.start, after), "sshpass -p") ||
		        command_has(near, after, " login ");
	return known && value_match(w, value, STRENGTH_PASSWORD, SETTING_LITERAL, secret);
}
