/*
 * The value of a secret's name: first where it ends, by its quotes or by the kind of line, then
 * whether a secret of that strength could look like it, and last whether it is prose or code.
 */
#include "base/redact/rules.h"

#include <string.h>

enum {
	SHORTEST_PASSWORD = 3,
	SHORTEST_PIN = 4, /* a chip's pins have shorter numbers */
	SHORTEST_KEY = 6,
	SHORTEST_DOUBTED = 8,
	SHORTEST_LETTERS = 12, /* of a random value that has nothing else */
	SHORTEST_RANDOM = 16,  /* from here on, randomness alone tells a secret from a name */
	SHORTEST_HEX_KEY = 32, /* 128 bits: the ids of databases are shorter, or have dashes */
	PHRASE_LIMIT = 100,    /* a passphrase of a dozen words */
};

/* Words of sentences and of commands, which passphrases do without. */
static struct lexicon sentence_words = {
	.words =
		"a an the to of for in is are was be or and if not no with from that this must should can "
		"will as by on at it your you please password passwords secret token key string str none "
		"required invalid incorrect missing failed error new await lambda",
};
static struct lexicon commands = {
	.words =
		"npm npx yarn pnpm node python python3 ruby rails bundle rake go cargo make java mvn gradle "
		"php docker kubectl helm psql pg_dump pg_restore mysql mysqldump sh bash sudo env git curl "
		"pytest terraform restic borg sshpass",
};
/* "Password", as the label of a field in other languages. */
static const char labels[] =
	"passwort kennwort senha wachtwoord salasana adgangskode passord heslo parola geslo lozinka "
	"contrasenya contrasinal pasahitza parool parole palavra-passe wagwoord";

/* Of patterns and alphabets. */
static struct lexicon notations = {
	.words = "(?: [0-9 a-z] uvwxyzabc",
	.sought = true,
};

static bool is_ascii(struct text value)
{
	for (size_t i = 0; i < value.len; i++)
		if ((unsigned char)value.data[i] >= 0x80)
			return false;
	return true;
}

/* Random, and neither a format, a pattern, a number nor a short name with signs in it. */
static bool is_surely_random(struct text value, struct census census)
{
	size_t letters = census.upper + census.lower;
	if (value.len < SHORTEST_DOUBTED || !letters || census.others * 2 > value.len ||
	    (value.len >= REDACT_NAME && census.changes < 3) || !is_ascii(value) ||
	    !shape_is_random(value))
		return false;
	if (is_made_of(value, ""))
		return census.digits || census.changes >= 2 || value.len >= SHORTEST_LETTERS;
	if (shape_word_bytes(value) * 2 > value.len || (!census.lower && value.len < 10))
		return false;
	if (is_made_of(value, "_-./:"))
		return census_is_random(census) ||
		       ((census.changes * 6 >= letters ||
		         MIN(census.upper, census.lower) * 4 >= letters) &&
		        census.others * 4 <= value.len);
	/* Signs hide changes of class. Formats and patterns have other signs than generators use.
	 */
	if (MIN(census.upper, census.lower) >= 2 && is_made_of(value, "!@#$%^&*?()+=_-") &&
	    !is_made_of(value, "%()=_-"))
		return true;
	return (census.changes >= 2 && census.changes * 10 >= MIN(value.len, 60)) ||
	       (census.digits && is_made_of(value, "+/=_-!@#$%^&*"));
}

static bool strength_admits(enum strength strength, struct text value)
{
	if (strength == STRENGTH_WEAK &&
	    (value.len < SHORTEST_RANDOM || !is_made_of(value, "+/=_-%")))
		return false;
	if (value.len < (strength == STRENGTH_PASSWORD ? SHORTEST_PASSWORD : SHORTEST_KEY))
		return false;
	struct census census = census_of(value);
	if (strength == STRENGTH_PASSWORD)
		return census.others < value.len || value.len >= SHORTEST_DOUBTED;
	if (text_contains(value, " ") || census.others == value.len)
		return false;
	if (text_starts_with(value, "{\"") || text_starts_with(value, "{\\") ||
	    (strength == STRENGTH_TOKEN && value.data[0] == '<'))
		return false; /* a structure, whose members have their own turn */
	if (strength == STRENGTH_WEAK)
		return census_is_random(census) && census.upper && census.lower && census.digits &&
		       census.others * 12 < value.len + 24 && !shape_is_hex(value) &&
		       shape_word_bytes(value) < 10;
	bool fits =
		strength == STRENGTH_KEY
			? is_ascii(value)
			: is_surely_random(value, census) ||
				  (strength == STRENGTH_TOKEN && census.digits >= 3 &&
	                           census.upper + census.lower && is_made_of(value, "+/=_-.%!@#~"));
	return fits && !lexicon_occurs_in(&notations, value);
}

bool value_suits(struct text value, enum strength strength)
{
	value.len = MIN(value.len, (size_t)REDACT_JUDGED);
	return strength_admits(strength, value) && !shape_is_placeholder(value) &&
	       !shape_is_public(value) && !text_starts_with(value, "-----") &&
	       !(text_starts_with(value, "--") && !shape_is_random(value));
}

/* As words have none, though an acronym may lead them. */
static bool has_inner_capital(struct text value)
{
	for (size_t i = 1; i < value.len; i++)
		if (ascii_is_upper(value.data[i]) &&
		    (ascii_is_lower(value.data[i - 1]) || (value.data[i - 1] & 0x80)))
			return census_of(value).lower != 0;
	return false;
}

/* A text for people: a sentence, or the word "password" in some language. */
static bool is_label(struct window w, struct text value, struct claim claim)
{
	struct census census = census_of(value);
	bool capital = ascii_is_upper(value.data[0]), ascii = is_ascii(value);
	if (text_contains(value, " ") && claim.setting >= SETTING_LITERAL)
		return byte_in(value.data[0], " ,)+") || parts_include("your here", value);
	if (text_contains(value, " "))
		return byte_in(value.data[0], " ,)+") ||
		       byte_in(value.data[value.len - 1], " .:") ||
		       lexicon_includes_part(&sentence_words, value) ||
		       ((capital || !ascii) && !census.digits);
	if (text_starts_with(value, "\\u") || text_starts_with(value, "\\x"))
		return true;
	if (census.digits || claim.setting >= SETTING_ARGUMENT)
		return false;
	if (!ascii)
		return !claim.shouts && !has_inner_capital(value) &&
		       (capital || (claim.line && line_is_among_labels(w, claim.line)) ||
		        (census.others == value.len &&
		         (!claim.line || window_quote(w, claim.line->body))));
	return capital && census.upper == 1 &&
	       (words_include(labels, value) || text_starts_with(value, "Password") ||
	        (claim.line && !claim.shouts && !census.others &&
	         line_is_among_labels(w, claim.line)));
}

/* A setting, PASSWORD_TRIES=100, or a constant that says its name: PASSWORD_RETRY = "retry" */
static bool is_constant(struct text value, struct claim claim)
{
	if (claim.extended && value.len < SHORTEST_DOUBTED && !census_of(value).changes &&
	    (ascii_is_digit(value.data[0]) || value.len < SHORTEST_KEY))
		return true;
	struct text singular = text_slice(value, 0, value.len - text_ends_with(value, "s"));
	if (claim.setting < SETTING_LITERAL && claim.strength < STRENGTH_PASSWORD &&
	    text_find_folded(claim.name, singular) != TEXT_NOT_FOUND)
		return true;
	if (value.len > claim.name.len || (!claim.extended && census_of(value).lower))
		return false;
	for (struct text part; parts_next(&value, &part);)
		if (text_find_folded(claim.name, part) == TEXT_NOT_FOUND)
			return false;
	return claim.setting < SETTING_LITERAL;
}

/* One of a service's two keys. Under any other plain "key", hex is a hash or an id. */
static bool is_rotated_key(struct text value, struct claim claim)
{
	return claim.strength == STRENGTH_WEAK && value.len >= SHORTEST_HEX_KEY &&
	       is_made_of(value, "") &&
	       (parts_include("primary secondary", claim.name) ||
	        words_include("key1 key2", claim.name));
}

static bool is_secret(struct window w, struct text value, struct claim claim)
{
	value.len = MIN(value.len, (size_t)REDACT_JUDGED);
	if (claim_is(claim, "pin") && census_of(value).digits == value.len)
		return value.len >= SHORTEST_PIN;
	if (claim.strength >= STRENGTH_DOUBTFUL && claim.strength < STRENGTH_KEY &&
	    !claim_is(claim, "token") && shape_is_chosen(value))
		claim.strength = STRENGTH_KEY;
	if (is_rotated_key(value, claim))
		claim.strength = STRENGTH_DOUBTFUL;
	return value_suits(value, claim.strength) && !is_label(w, value, claim) &&
	       !is_constant(value, claim) &&
	       !(shape_is_name(value) &&
	         (claim.setting < SETTING_LITERAL || !census_of(value).lower));
}

static bool quoted_match(struct findings *found, struct window w, const char *quote,
                         struct claim claim)
{
	if (window_at(w, quote, 1) == *quote && window_at(w, quote, 2) == *quote)
		quote += 2;
	struct text value = window_string(w, quote, REDACT_JUDGED);
	const char *end = value.data + value.len;
	bool closed = value.len >= REDACT_JUDGED || window_at(w, end, 0) == *quote;
	/* In log("token=", x) and "key: " + k + "\n", the mark closes a string. */
	bool sign = value.len && byte_in(value.data[0], ",);+.%]}>:");
	if ((!closed || sign) && (text_contains(value, " ") || (sign && !closed)))
		return false;
	if (sign && value.len < REDACT_JUDGED &&
	    (!shape_is_random(text_slice(value, 1, value.len - 1)) ||
	     ascii_is_alnum(window_at(w, end, 1))))
		return false;
	return is_secret(w, value, claim) &&
	       findings_add(found, window_string(w, quote, SIZE_MAX), claim.kind);
}

/* Whether another field starts here, as in "a=1,user=app". */
static bool starts_field(struct window w, const char *at)
{
	const char *name = at + window_quote(w, at), *end = window_skip_word(w, name, "_-.", 24);
	return end - name > 2 && window_skip_operator(w, end) &&
	       !shape_is_random(between(name, end));
}

/* Whether a sign ends a value amid a line. It is part of a password if more of that follows. */
static bool ends_value(struct window w, const char *at, enum claim_setting setting)
{
	int next = window_at(w, at, 1);
	if (setting == SETTING_QUERY && byte_in(*at, "&#<"))
		return true;
	if (setting == SETTING_FIELD && (*at == ';' || (*at == '&' && starts_field(w, at + 1))))
		return true;
	if (byte_in(*at, "\"'`"))
		return !ascii_is_alnum(next) || setting == SETTING_QUERY;
	if (byte_in(*at, ",;)]}")) {
		while (byte_in(window_at(w, at, 1), ",;)]}.\"'"))
			at++;
		return window_at(w, at, 1) <= ' ' ||
		       (byte_in(*at, ",;\"") && starts_field(w, at + 1));
	}
	return (*at == '&' && next == '&' && setting != SETTING_FIELD) ||
	       (*at == '<' && next == '/') || (*at == '\\' && next == '"');
}

/* A bit for each blank, and for each sign that ends_value() may take for an end. */
static unsigned possible_ends(lanes bytes)
{
	return lanes_bits(lanes_within(bytes, 0, '\'') | lanes_within(bytes, ';', '<') |
	                  lanes_within(bytes, '\\', ']') | lanes_in(bytes, TEXT("),`}")));
}

static struct text bare_value(struct window w, const char *start, struct claim claim, size_t limit)
{
	if (claim.line && claim.setting < SETTING_FIELD && !window_quote(w, claim.line->body)) {
		const char *end = window_skip_run(w, start, limit);
		return between(start, end - (end > start && byte_in(end[-1], ",;")));
	}
	const char *end = start + window_text(w, start, limit).len;
	for (const char *at = start; at < end; at += LANES)
		for (unsigned ends = possible_ends(window_lanes(w, at)); ends; ends &= ends - 1) {
			const char *sign = at + __builtin_ctz(ends);
			if (sign >= end || (unsigned char)*sign <= ' ' ||
			    ends_value(w, sign, claim.setting))
				return between(start, MIN(sign, end));
		}
	return between(start, end);
}

/* A password that has its line to itself may have several words. Empty if they are prose. */
static struct text with_later_words(struct window w, struct text first, struct claim claim)
{
	const char *at = first.data + first.len, *second = window_skip_blanks(w, at);
	if (!claim.line || claim.strength != STRENGTH_PASSWORD || second == at ||
	    claim.setting == SETTING_ARGUMENT || !ascii_is_alnum(window_at(w, second, 0)) ||
	    shape_is_random(first))
		return first;
	struct text rest = between(first.data, MAX(claim.line->end, at));
	rest = text_trim(text_slice(rest, 0, text_find(rest, TEXT(" #"))));
	bool plain = rest.len <= PHRASE_LIMIT && is_made_of(rest, " !") &&
	             !lexicon_includes(&commands, between(second, window_skip_run(w, second, 24)));
	if (claim.setting == SETTING_LITERAL)
		return plain && !lexicon_includes_part(&sentence_words, rest) ? rest : first;
	return plain ? rest : census_of(first).digits ? first : (struct text){at, 0};
}

/* A plain word that the next word shows to be part of a sentence. */
static bool starts_sentence(struct window w, struct text value, struct claim claim)
{
	const char *end = value.data + value.len;
	if (claim.setting >= SETTING_LITERAL || window_at(w, end, 0) != ' ' ||
	    !ascii_is_lower(window_at(w, end, 1)))
		return false;
	struct census census = census_of(value);
	if (census.digits)
		return !census.lower && census.others && value.len < SHORTEST_DOUBTED; /* PKCS-12 */
	return !shape_is_random(value) &&
	       (claim.setting < SETTING_ARGUMENT || value.len < SHORTEST_KEY ||
	        window_at(w, value.data, -2) == ' ');
}

bool value_match(struct findings *found, struct window w, const char *at, struct claim claim)
{
	if (byte_in(window_at(w, at, 0), "brufLNE@") && byte_in(window_at(w, at, 1), "\"'") &&
	    claim.setting < SETTING_ARGUMENT)
		at++; /* a string literal's prefix */
	if (window_quote(w, at))
		return quoted_match(found, w, at, claim);
	struct text value = bare_value(w, at, claim, REDACT_JUDGED);
	bool whole = value.len < REDACT_JUDGED - 1;
	if (value.len == 0)
		return false;
	value = with_later_words(w, value, claim);
	bool chosen =
		text_ends_with(value, "!") && census_of(value).digits > 1 && shape_is_chosen(value);
	if (value.len < SHORTEST_PASSWORD || !is_secret(w, value, claim) ||
	    starts_sentence(w, value, claim) || (!chosen && expression_is_code(w, value, claim)))
		return false;
	return findings_add(found, whole ? value : bare_value(w, at, claim, SIZE_MAX), claim.kind);
}
