/*
 * Whether a name is a secret's, and how surely.
 *
 * A name that holds a telling word is one, whatever stands before and after the word, unless a
 * later word says that it is about a secret, as in TOKEN_URL.
 */
#include "base/redact/rules.h"

#include <string.h>

/* After the telling word: the name is of something else. */
static struct lexicon aspects = {
	.words =
		"file files filename path paths dir directory folder location url uri endpoint host port "
		"length len size bits count min max limit name names id ids arn ref type types kind format "
		"algorithm alg method mode provider policy regex regexp pattern field fields label header "
		"prefix suffix env var variable command cmd prompt hint message msg error expiry expires "
		"expiration lifetime ttl timeout age interval days seconds version enabled disabled required "
		"index column class stdin fingerprint digest sha checksum usage placeholder title "
		"description issuer audience scope scopes domain template encoding region serial event namespace "
		"backend storage hasher strategy engine driver source iterations rounds",
};
/* After it: the name is still of the secret itself. */
static struct lexicon forms = {
	.words =
		"key base value string str text data binary plain plaintext raw b hex encoded access prod "
		"production dev staging test live old new confirmation confirm",
};

/* Before "key", "token" or "pass": it is a secret. */
static struct lexicon secret_qualifiers = {
	.words =
		"api access secret private auth master encryption signing license account client app "
		"refresh bearer session subscription admin db database mysql redis smtp mail ssh bot unseal "
		"shared preshared jwt oauth",
};
static const char pass_qualifiers[] = "email root user store key require pg sql ftp";
/* Before "key" or "token": it is none. A password is one whatever it opens. */
static struct lexicon public_qualifiers = {
	.words = "public pub publishable cache gpg foreign sort partition idempotency page next "
		 "continuation cancellation websocket host site object",
};
/* First in a name: it is of a button, a message, a switch or a count. */
static struct lexicon remarks = {
	.words =
		"show hide forgot forgotten reset change enter toggle invalid wrong incorrect missing "
		"existing no has is use max min num allow enable disable ask need needs err error label msg",
};

static bool starts_part(struct window w, const char *at)
{
	return !ascii_is_alnum(*at) || window_starts_word(w, at) ||
	       (ascii_is_upper(*at) && (!ascii_is_upper(at[-1]) || ascii_is_lower(at[1])));
}

static const char *name_start(struct window w, const char *word)
{
	return line_without_gutter(w, window_skip_word_back(w, word, "_-.", REDACT_NAME), word);
}

/* The part before the word: "api" in x-api-key, myApiKey, APIKEY and "API key". */
static struct text qualifier(struct window w, const char *word)
{
	struct text rest = window_word_before(w, word, "_-. "), part, last = {word, 0};
	while (parts_next(&rest, &part))
		last = part;
	return last;
}

/* The end of the word, with a plural's "s". NULL if it begins a longer one, as in "keyboard". */
static const char *word_end(struct window w, struct text word, enum strength strength)
{
	const char *end = word.data + word.len;
	if (byte_in(end[-1], "=(:\""))
		return end - 1;
	bool upper = ascii_is_upper(end[-1]);
	end += window_at(w, end, 0) == (upper ? 'S' : 's');
	int next = window_at(w, end, 0);
	if (ascii_is_lower(next))
		return NULL;
	return upper && ascii_is_upper(next) && !ascii_is_lower(window_at(w, end, 1)) &&
	                       strength < STRENGTH_PASSWORD
	               ? NULL
	               : end;
}

/* By the word and what stands before it. */
static enum strength qualified_strength(struct window w, struct text name, struct text word,
                                        struct claim claim)
{
	if (claim.strength == STRENGTH_PASSWORD || claim_is(claim, "pin"))
		return claim.strength;
	struct text before = qualifier(w, word.data);
	bool attached = word.data > name.data && before.data >= name.data && before.len;
	bool password = claim_is(claim, "password");
	const char *end = word.data + word.len;
	if (password && word.len == name.len &&
	    (window_has(w, end, "=\"") || window_has(w, end, "[] = ")))
		return STRENGTH_PASSWORD; /* psk="x" and char pass[] = "x" are no verdicts */
	if (attached && password && words_include(pass_qualifiers, before))
		return STRENGTH_PASSWORD;
	if (lexicon_includes(&secret_qualifiers, before) && (attached || !password))
		return password ? STRENGTH_PASSWORD : STRENGTH_KEY;
	if (!starts_part(w, word.data) && !words_include("key token", word))
		return STRENGTH_NONE; /* bypass */
	if (!password && lexicon_includes(&public_qualifiers, before))
		return STRENGTH_NONE;
	if (!attached || !starts_part(w, word.data))
		return claim.strength;
	if (claim.shouts && claim.strength == STRENGTH_TOKEN)
		return password ? STRENGTH_PASSWORD : STRENGTH_KEY;
	return MAX(claim.strength, claim.shouts ? STRENGTH_TOKEN : STRENGTH_WEAK);
}

/* By what follows the word, and by the name's first word. */
static enum strength strength_of(struct window w, struct text word, const char *after,
                                 struct claim *claim)
{
	struct text name = claim->name, tail = between(after, name.data + name.len), part;
	struct text rest = tail;
	while (!claim->extended && parts_next(&rest, &part))
		claim->extended = !ascii_is_digit(part.data[0]) && !lexicon_includes(&forms, part);
	/* Names that go on after "key", "auth" or "pass" are everywhere, and few are secrets'. */
	bool common =
		claim->extended && claim->strength <= STRENGTH_TOKEN && !claim_is(*claim, "token");
	if (common && !claim->shouts && claim_is(*claim, "secret"))
		return STRENGTH_NONE;
	if (claim->extended && (claim_is(*claim, "pin") || lexicon_includes_part(&aspects, tail)))
		return STRENGTH_NONE;
	enum strength strength = qualified_strength(w, name, word, *claim);
	if (claim_is(*claim, "token") && words_occur_in("publickey public_key", name))
		return STRENGTH_NONE;
	if (common && strength <= STRENGTH_TOKEN) {
		bool variable = window_at(w, name.data, (ptrdiff_t)name.len) == '='; /* KEY_MAPS= */
		if (!claim->shouts || strength == STRENGTH_NONE)
			return STRENGTH_NONE;
		return variable ? STRENGTH_DOUBTFUL : MIN(strength, STRENGTH_DOUBTFUL);
	}
	rest = between(name.data, word.data);
	bool remark = parts_next(&rest, &part) && lexicon_includes(&remarks, part);
	bool plural = after > word.data + word.len && strength != STRENGTH_KEY;
	if (plural && strength == STRENGTH_WEAK)
		return STRENGTH_NONE;
	if (remark || (claim->extended && !claim->shouts))
		return MIN(strength, STRENGTH_DOUBTFUL);
	return plural ? MIN(strength, STRENGTH_TOKEN) : strength;
}

void name_match(struct findings *found, struct window w, struct text word, struct claim claim)
{
	const char *after = word_end(w, word, claim.strength);
	if (!after)
		return;
	const char *end = window_skip_word(w, after, "_-", REDACT_NAME);
	if (window_at(w, end, 0) == '.' && ascii_is_alpha(window_at(w, end, 1))) {
		end = window_skip_word(w, end, "_-.", REDACT_NAME); /* db.password.replica= */
		if (!byte_in(window_at(w, end, 0), "= "))
			return;
	}
	if ((end < w.end && !byte_in(*end, "=: \t\"'`<>()?[]|\r\n,*%")) ||
	    (end[-1] == '-' && end[-2] == '-'))
		return;
	struct text name = between(name_start(w, word.data), end);
	if (text_is(name, "PASS") && window_at(w, end, 0) != '=')
		return; /* the verdict of a test runner */
	claim.shouts = true;
	for (size_t i = name.len; i-- && claim.shouts && name.data[i] != '.';)
		claim.shouts = !ascii_is_lower(name.data[i]);
	claim.name = name;
	claim.strength = strength_of(w, word, after, &claim);
	if (claim.strength != STRENGTH_NONE)
		assignment_match(found, w, claim);
}
