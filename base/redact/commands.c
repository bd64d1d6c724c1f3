/*
 * Passwords among the arguments of clients whose flag does not say so, as -p does not. A flag
 * such as --password is a name, and needs no row here. Each command's word is also in scan.c.
 *
 * First the client is found by its name. Then the command's words are read in turn, until one is
 * a flag of that client. Last, the flag's row says where the password stands.
 */
#include "base/redact/rules.h"

#include <string.h>

enum {
	COMMAND_LIMIT = 1024, /* from a command to its flag */
};

enum client_place {
	PLACE_NEXT,   /* the word after the flag */
	PLACE_JOINED, /* the rest of the flag's word */
	PLACE_EITHER,
	PLACE_USER,   /* either, after a user's name and a sign */
	PLACE_SECOND, /* the second word after the flag, which a user's name follows */
	PLACE_LAST,   /* the command's last word, if the flag came before */
	PLACE_LOGIN,  /* user/password@host, with no flag */
	PLACE_PAIR,   /* after the = of name=value, at each use of the flag */
	PLACE_INPUT,  /* what is echoed into the command */
};

static const struct client {
	char command[14]; /* how its name starts */
	char flag[20];
	uint8_t place;
} clients[] = {
	{"curl", "-u", PLACE_USER},
	{"curl", "-su", PLACE_USER},
	{"curl", "-U", PLACE_USER},
	{"curl", "--user", PLACE_USER},
	{"curl", "--proxy-user", PLACE_USER},
	{"curl", "-b", PLACE_PAIR},
	{"curl", "--cookie", PLACE_PAIR},
	{"smbclient", "-U", PLACE_USER},
	{"lftp", "-u", PLACE_USER},
	{"http", "-a", PLACE_USER},
	{"http", "--auth", PLACE_USER},
	{"vault", "login", PLACE_NEXT},
	{"mysql", "-p", PLACE_JOINED},
	{"mariadb", "-p", PLACE_JOINED},
	{"7z", "-p", PLACE_JOINED},
	{"mongo", "-p", PLACE_NEXT},
	{"redis-cli", "-a", PLACE_NEXT},
	{"redis-cli", "AUTH", PLACE_LAST},
	{"valkey-cli", "-a", PLACE_NEXT},
	{"sqlcmd", "-P", PLACE_EITHER},
	{"sqlplus", "", PLACE_LOGIN},
	{"cqlsh", "-p", PLACE_NEXT},
	{"sshpass", "-p", PLACE_EITHER},
	{"htpasswd", "-b", PLACE_LAST},
	{"chpasswd", "", PLACE_INPUT},
	{"ldap", "-w", PLACE_NEXT},
	{"mosquitto_", "-P", PLACE_NEXT},
	{"rabbitmqctl", "add_user", PLACE_SECOND},
	{"rabbitmqctl", "change_password", PLACE_SECOND},
	{"ipmitool", "-P", PLACE_NEXT},
	{"ssh-keygen", "-N", PLACE_NEXT},
	{"ssh-keygen", "-P", PLACE_NEXT},
	{"openssl", "-k", PLACE_NEXT},
	{"openssl", "-pass", PLACE_USER},
	{"openssl", "-passin", PLACE_USER},
	{"openssl", "-passout", PLACE_USER},
	{"openssl", "-password", PLACE_USER},
	{"zip", "-P", PLACE_NEXT},
	{"login", "-p", PLACE_NEXT},
	{"login", "--password-stdin", PLACE_INPUT},
	{"login", "--with-token", PLACE_INPUT},
	{"secret", "-b", PLACE_NEXT},
	{"secret", "--body", PLACE_NEXT},
	{"secret", "--value", PLACE_NEXT},
	{"secret", "--from-literal", PLACE_PAIR},
	{"secret", "--data-file=-", PLACE_INPUT},
	{"user-secrets", "set", PLACE_SECOND},
	{"sudo", "-S", PLACE_INPUT},
	{"nuget", "-k", PLACE_NEXT},
	{"mc", "set", PLACE_LAST},
	{"put-parameter", "--value", PLACE_NEXT},
};

/* The next word, of a shell or of a list of strings, without its quotes. False at the end. */
static bool next_word(struct window w, const char **at, struct text *word)
{
	const char *start = window_skip_blanks(w, *at + (window_at(w, *at, 0) == ','));
	while (window_has(w, start, "\\\n") || window_has(w, start, "\\\r\n"))
		start = window_skip_blanks(w, start + 2 + (start[1] == '\r'));
	const char *end = window_skip_run(w, start, REDACT_JUDGED);
	*word = between(start, end);
	*at = end;
	if (window_quote(w, start)) {
		*word = window_string(w, start, REDACT_JUDGED);
		*at = MIN(word->data + word->len + 1, w.end);
		return true;
	}
	return end > start && !(word->len <= 2 && byte_in(*start, "|&;]"));
}

static void add_word(struct findings *found, struct window w, struct text word)
{
	/* The quotation mark of a command within a command, or the end of a statement. */
	if (!byte_in(window_at(w, word.data, -1), "\"'") && word.len)
		word.len -= byte_in(word.data[word.len - 1], "\"'`;");
	bool flag = text_starts_with(word, "-") && (word.len <= 3 || !shape_is_random(word));
	if (!flag && value_suits(word, STRENGTH_PASSWORD))
		findings_add(found, word, "password");
}

/* The part of a word that starts at `at`, which may be quoted by itself: -p'x y' */
static void add_rest(struct findings *found, struct window w, struct text word, const char *at)
{
	const char *end = word.data + word.len;
	add_word(found, w,
	         at < end && window_quote(w, at) ? window_string(w, at, REDACT_JUDGED)
	                                         : between(at, end));
}

static void add_after_user(struct findings *found, struct window w, struct text word)
{
	struct window within = window_of(word);
	const char *user = word.data + window_quote(within, word.data);
	const char *sign = window_skip_word(within, user, "_-.@+/\\${}=", word.len);
	if (byte_in(window_at(within, sign, 0), ":%,") &&
	    !words_include("env file fd", between(user, sign)))
		add_rest(found, w, word, sign + 1);
}

static void add_pair(struct findings *found, struct window w, struct text word)
{
	size_t sign = text_find(word, TEXT("="));
	if (sign < word.len)
		add_rest(found, w, word, word.data + sign + 1);
}

/* echo password | command */
static void add_input(struct findings *found, struct window w, const char *command, bool with_user)
{
	const char *at = command, *floor = at - MIN(at - w.start, REDACT_JUDGED);
	while (at > floor && *at != '\n' && !window_has(w, at, "echo "))
		at--;
	struct text word, last = {at, 0};
	if (!window_has(w, at, "echo "))
		return;
	while (next_word(w, &at, &word) && at < command)
		last = word;
	if (!text_is(word, "|") || text_is(last, "echo"))
		return;
	if (with_user)
		add_after_user(found, w, last);
	else
		add_word(found, w, last);
}

static void add_login(struct findings *found, struct window w, struct text word)
{
	size_t slash = text_find(word, TEXT("/"));
	while (text_contains(word, "@") && word.data[--word.len] != '@')
		continue;
	if (slash && slash < word.len && is_made_of(text_slice(word, 0, slash), "_"))
		add_rest(found, w, word, word.data + slash + 1);
}

/* What other commands mean by -p and more: published ports, and options of find and compilers. */
static bool is_other_option(struct text word)
{
	struct census census = census_of(word);
	return words_include("-print -print0 -printf -prune -path -perm -pthread -pipe -pedantic "
	                     "-pie",
	                     word) ||
	       (text_contains(word, ":") && census.lower + census.upper == 1);
}

/* True if this argument was the client's flag. `at` is after the argument. */
static bool match_argument(struct findings *found, struct window w, const struct client *client,
                           struct text word, const char *at)
{
	if (!text_starts_with(word, client->flag) &&
	    !(client->place == PLACE_LAST && text_starts_with(word, "-") &&
	      text_contains(word, "b")))
		return false;
	struct text rest = text_from(word, strlen(client->flag)), next;
	bool joins = client->flag[1] && !client->flag[2];
	switch (client->place) {
	case PLACE_LOGIN:
		add_login(found, w, word);
		return !text_starts_with(word, "-");
	case PLACE_LAST:
		for (int i = 0; i < 4 && next_word(w, &at, &next) && !text_starts_with(next, ">");
		     i++)
			rest = next;
		add_word(found, w, rest);
		return true;
	case PLACE_PAIR:
		if (text_starts_with(rest, "=") || (!rest.len && next_word(w, &at, &rest)))
			add_pair(found, w, text_from(rest, text_starts_with(rest, "=")));
		return false;
	case PLACE_INPUT:
		add_input(found, w, word.data, false);
		return true;
	case PLACE_USER:
		if (rest.len && !joins && rest.data[0] != '=')
			return false;
		if (rest.len || next_word(w, &at, &rest))
			add_after_user(found, w, rest);
		return true;
	default:
		if (rest.len &&
		    (client->place == PLACE_NEXT ? rest.data[0] != '=' : is_other_option(word)))
			return false;
		if (rest.len)
			add_rest(found, w, word, rest.data + (client->place == PLACE_NEXT));
		else if (client->place != PLACE_JOINED && next_word(w, &at, &next) &&
		         (client->place != PLACE_SECOND || next_word(w, &at, &next)) &&
		         !(text_contains(next, ":") &&
		           census_of(next).others + census_of(next).digits == next.len))
			add_word(found, w, next);
		return true;
	}
}

/* Any command's -u user -p password. To many, -p is a port or a database, so it is doubted. */
void user_flag_match(struct findings *found, struct window w, struct text word)
{
	const char *at = window_skip_run(w, word.data + word.len, REDACT_NAME);
	if (window_has(w, at, " -p "))
		value_match(found, w, at + strlen(" -p "),
		            (struct claim){.kind = "password",
		                           .strength = STRENGTH_DOUBTFUL,
		                           .setting = SETTING_ARGUMENT});
}

void command_match(struct findings *found, struct window w, struct text word)
{
	word = text_trim(word);
	const char *at = window_skip_word(w, word.data, "_-", REDACT_NAME);
	struct text name = between(word.data, at), argument;
	struct redact_line line;
	int before = window_at(w, word.data, -1);
	if (before == '-' && ascii_is_digit(window_at(w, word.data, -2)) &&
	    line_led_by(w, word.data, &line))
		before = '\n';
	at += window_has(w, at, ".exe") ? strlen(".exe") : 0;
	at += window_quote(w, at) && window_at(w, at, 1) == ',';
	if ((!window_ends_line(w, at) && !byte_in(*at, " ,\"'")) ||
	    (ascii_is_alnum(before) && before != 'n') ||
	    (byte_in(before, "-_.") && window_at(w, word.data, -2) > ' ' &&
	     window_at(w, word.data, -2) != ':') ||
	    (before == '/' && !words_include("bin sbin", window_word_before(w, word.data, "/"))))
		return;
	const struct client *first = clients, *end = clients + COUNT(clients);
	while (first < end &&
	       (first->command[0] != *name.data || !text_starts_with(name, first->command)))
		first++;
	if (first == end)
		return;
	if (first->place == PLACE_INPUT && !first->flag[0]) {
		add_input(found, w, word.data, true);
		return;
	}
	const struct client *last = first;
	while (last + 1 < end &&
	       memcmp(last[1].command, first->command, sizeof(first->command)) == 0)
		last++;
	int uses = 0; /* of its name, which may also be a host's and a user's */
	while (at - word.data < COMMAND_LIMIT && next_word(w, &at, &argument)) {
		/* A later use has its own turn. */
		if (text_find(argument, text_of(first->command)) != TEXT_NOT_FOUND && ++uses > 2)
			return;
		for (const struct client *client = first; client <= last; client++)
			if (match_argument(found, w, client, argument, at))
				return;
		if (text_ends_with(argument, ";") && at[-1] == ';')
			return;
	}
}
