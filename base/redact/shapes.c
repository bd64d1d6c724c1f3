/*
 * What a value looks like, wherever it stands. It is cut into parts, and then asked in turn whether
 * it is random or chosen, a reference or other placeholder, public like a path, or a name.
 */
#include "base/redact/rules.h"

#include <string.h>

/* The letters that commonly follow each letter: 97% of the pairs in the words of programs. */
static const char followers[26][22] = {
	"bcdfgiklmnprstuvwxy",
	"aceijlorsuy",
	"acehiklmorstuy",
	"abdeilorsu",
	"abcdefgilmnopqrstvwxy",
	"aefilorstuy",
	"aehilnorsu",
	"aeiortu",
	"abcdefglmnoprstvxz",
	"eosu",
	"aeis",
	"acdeilopstuy",
	"abeimopsuvy",
	"acdefgiklnopstuvy",
	"abcdefgiklmnoprstuvw",
	"aehiloprstuy",
	"u",
	"acdefgiklmnoprstuvwy",
	"acefhiklmnopstuwy",
	"acdefhilmnoprstuwy",
	"abcdefgilmnprst",
	"aeio",
	"adehinors",
	"ceipt",
	"imnpst",
	"ae",
};

static struct lexicon keywords = {
	.words =
		"true false null nil none undefined yes no on off empty unset optional required string "
		"str text bytes int integer number bool boolean any object unknown varchar value "
		"default hidden masked secret password passwd pass pwd token key include omit "
		"same-origin inherit read write bearer basic todo utf8 utf-8 base64 sha256 uint8 uint16 "
		"uint32 uint64 int32 int64 n/a void never nullptr enabled disabled passwords secrets tokens "
		"nullable sometimes",
};

static struct lexicon fillers = {
	.words =
		"redacted placeholder changeme change-me change_me replace-me replace_me replaceme "
		"your- your_ yourpass yourtoken yourkey yourapi -here _here xxxx *** ... \u2026 \u2022",
	.sought = true,
};

static struct lexicon secret_words = {
	.words = "password passwords passwd passphrase pass pwd pw secret secrets token "
		 "tokens key keys apikey auth credential credentials creds",
};

/* Of files and hosts. */
static struct lexicon endings = {
	.words = ".pem .key .json .p12 .jks .txt .yaml .yml .com .org",
	.sought = true,
};

bool parts_next(struct text *rest, struct text *part)
{
	const char *at = rest->data, *end = at + rest->len;
	while (at < end && !ascii_is_alnum(*at))
		at++;
	const char *start = at;
	while (at < end && ascii_is_digit(*at))
		at++;
	if (at == start) {
		while (at < end && ascii_is_upper(*at))
			at++;
		if (at - start > 1 && at < end && ascii_is_lower(*at))
			at--; /* the capital of the next word */
		else
			while (at < end && ascii_is_lower(*at))
				at++;
	}
	*part = between(start, at);
	*rest = between(at, end);
	return part->len != 0;
}

bool parts_include(const char *words, struct text name)
{
	for (struct text part; parts_next(&name, &part);)
		if (words_include(words, part))
			return true;
	return false;
}

bool shape_is_hex(struct text value)
{
	for (size_t i = 0; i < value.len; i++)
		if (!byte_in(ascii_lower(value.data[i]), "0123456789abcdef-"))
			return false;
	return true;
}

/* Counts what names have little of: rare pairs of letters, scraps of words, and signs. */
bool shape_is_random(struct text value)
{
	enum {
		SAMPLE = 64, /* enough to tell */
		BYTES_FOR_EACH_ODDITY = 5
	};
	value.len = MIN(value.len, (size_t)SAMPLE);
	struct census census = census_of(value);
	if (census_is_random(census) ||
	    (value.len >= 10 && census.digits && census.changes && shape_is_hex(value)))
		return true;
	size_t oddities = 0;
	for (size_t i = 0; i < value.len; i++)
		oddities += value.data[i] > ' ' && !ascii_is_alnum(value.data[i]) &&
		            !byte_in(value.data[i], "_-./:");
	struct text rest = value, part;
	while (parts_next(&rest, &part)) {
		bool joined = (part.data > value.data && ascii_is_alnum(part.data[-1])) ||
		              (rest.len && ascii_is_alnum(rest.data[0]));
		bool capitals = part.len > 1 && ascii_is_upper(part.data[1]) && census.lower;
		oddities += (part.len < 3 || capitals) && joined;
		for (size_t i = 1; i < part.len && ascii_is_alpha(part.data[0]); i++)
			oddities += !strchr(followers[ascii_lower(part.data[i - 1]) - 'a'],
			                    ascii_lower(part.data[i]));
	}
	return (oddities >= 2 && oddities * BYTES_FOR_EACH_ODDITY >= value.len) || oddities >= 12;
}

bool shape_is_chosen(struct text value)
{
	struct census census = census_of(value);
	if (value.len < 8 || !ascii_is_alpha(value.data[0]) || census.lower < 3)
		return false;
	bool sign = byte_in(value.data[value.len - 1], "!@#$%*?");
	struct text body = text_slice(value, 0, value.len - sign);
	struct text number = text_from(body, body.len - census.digits);
	/* Names of ciphers and types end in up to three digits. */
	return is_made_of(body, "_-@#!") && census_of(number).digits == number.len &&
	       (number.len >= (sign ? 1 : 4) || text_is(number, "123"));
}

size_t shape_word_bytes(struct text value)
{
	struct window w = window_of(value);
	size_t bytes = 0;
	for (const char *at = w.start; at < w.end; at++) {
		struct text word = between(at, window_skip_word(w, at, "", value.len));
		size_t len = ascii_is_lower(*at) && word.len >= 3;
		while (len && len < word.len && ascii_is_lower(at[len]) &&
		       strchr(followers[at[len - 1] - 'a'], at[len]))
			len++;
		bytes += len == word.len ? len : 0;
		at += word.len;
	}
	return bytes;
}

/* Whether it could be a variable's name, as DB_PW and k are, and 3cr3t is not. */
static bool is_variable(struct text name)
{
	struct census census = census_of(name);
	return name.len <= 3 || !shape_is_random(name) ||
	       (!census.lower && census.digits <= 2 && is_made_of(name, "_"));
}

/* ${NAME}, $(command), {{ name }}, #{name} and %(name)s, anywhere in the value. */
static bool has_interpolation(struct text value)
{
	struct window w = window_of(value);
	for (const char *at = w.start; at + 1 < w.end; at++) {
		if (!byte_in(at[0], "${#%") || !byte_in(at[1], "{("))
			continue;
		const char *name = window_skip_blanks(w, at + 2 + (window_at(w, at, 2) == '{'));
		const char *end = window_skip_word(w, name, "_.", REDACT_NAME);
		bool closed = byte_in(window_at(w, end, 0), at[1] == '{' ? "} " : ") ");
		if ((closed && end > name) || (at == w.start && at[1] == '{' && w.end[-1] == '}'))
			return true;
		if ((at == w.start && end == w.end) ||
		    (end - name > 3 && is_variable(between(name, end)) &&
		     (at == w.start || byte_in(window_at(w, end, 0), ":[(|"))))
			return true;
	}
	return false;
}

/* $NAME, %s, %NAME%, <your key>, {name} and [hidden] */
static bool is_reference(struct text value)
{
	struct window w = window_of(value);
	struct text inner = text_slice(value, 1, value.len - 1);
	if (value.data[0] == '$') {
		const char *end = window_skip_word(w, w.start + 1, "_", value.len);
		return is_variable(between(w.start + 1, end)) &&
		       (end == w.end || value.len <= 3 ||
		        (end - w.start > 3 && !shape_is_random(text_from(value, 1))));
	}
	if (value.data[0] == '%')
		return value.len <= 4 || (w.end[-1] == '%' && is_variable(inner)) ||
		       (byte_in(value.data[1], "sdv") && byte_in(value.data[2], " \\%"));
	if (!byte_in(value.data[0], "<{[("))
		return false;
	const char *field_end = window_skip_word(w, w.start + 1, "_!", value.len);
	if (value.data[0] == '{' && window_at(w, field_end, 0) == '}' && field_end - w.start > 4 &&
	    is_variable(between(w.start + 1, field_end)))
		return true;
	return (byte_in(w.end[-1], ">}])") && (is_variable(inner) || text_contains(inner, " "))) ||
	       (is_made_of(text_from(value, 1), "_-.") && is_variable(text_from(value, 1)));
}

bool shape_is_placeholder(struct text value)
{
	if (value.len == 0 || is_reference(value) || has_interpolation(value))
		return true;
	bool one_byte = memcmp(value.data, value.data + 1, value.len - 1) == 0;
	struct text word =
		text_slice(value, 0, value.len - byte_in(value.data[value.len - 1], ":."));
	size_t bar = text_find(value, TEXT("|")); /* a union of types, or rules: required|min:8 */
	if (bar > 3 && bar < word.len)
		word.len = bar;
	return one_byte || lexicon_includes(&keywords, word) ||
	       (lexicon_occurs_in(&fillers, value) && !(value.len > 2 * REDACT_NAME));
}

/* 1.2.3, ^4.0, >=2.1,<3 and v1.0.0-rc.1 */
static bool is_version(struct text value)
{
	struct window w = window_of(value);
	const char *at = w.start;
	while (at < w.end && byte_in(*at, "^~<>=v "))
		at++;
	const char *number = at;
	while (ascii_is_digit(window_at(w, at, 0)))
		at++;
	return at > number && at - number <= 4 && window_at(w, at, 0) == '.' &&
	       (ascii_is_digit(window_at(w, at, 1)) || byte_in(window_at(w, at, 1), "x*")) &&
	       is_made_of(value, "^~<>=.,-+*| _") &&
	       (value.len < 8 || census_of(value).others > 1) && census_of(value).changes < 3;
}

bool shape_is_public(struct text value)
{
	static const char starts[][12] = {
		"./",    "../",  "~/",   "http:",      "https:",    "file:",
		"op://", "arn:", "npm:", "workspace:", "classpath:"};
	if (is_version(value))
		return true;
	for (size_t i = 0; i < COUNT(starts); i++)
		if (value.data[0] == starts[i][0] && text_starts_with(value, starts[i]))
			return true;
	if (!is_made_of(value, "/._-~"))
		return false;
	struct text tail = text_from(value, value.len - MIN(value.len, (size_t)5));
	struct text top = text_slice(value, 1, 1 + text_find(text_from(value, 1), TEXT("/")));
	if (value.data[0] == '/' &&
	    words_include("tmp home users var run etc opt mnt private", top))
		return true;
	return (value.data[0] == '/' && !census_is_random(census_of(value)) &&
	        (text_count(value, '/') > 1 || !shape_is_random(value))) ||
	       lexicon_occurs_in(&endings, tail);
}

bool shape_is_name(struct text value)
{
	size_t bracket = text_find(value, TEXT("<")); /* Optional<String> */
	if (bracket > 2 && bracket < value.len && text_ends_with(value, ">"))
		return is_made_of(value, "<>,. ") &&
		       !shape_is_random(text_slice(value, 0, bracket));
	if (!is_made_of(value, "_.-:/"))
		return false;
	struct census census = census_of(value);
	if ((!census.others && !census.changes) || census_is_random(census))
		return false;
	if (!census.others && value.len >= 12 && shape_is_random(value))
		return false; /* "Pw" occurs by chance */
	if (!census.lower && text_contains(value, "_") && (census.digits <= 2 || census.others > 1))
		return true;
	if (census.digits > 2 || value.len > REDACT_NAME * 2 / 3)
		return false;
	/* People do choose "my-secret-password". */
	return lexicon_includes_part(&secret_words, value) &&
	       !parts_include("my super top very strong", value) &&
	       !ascii_is_digit(value.data[value.len - 1]);
}
