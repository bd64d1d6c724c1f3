/*
 * The rules behind base/redact/redact.h. Only this folder includes it.
 *
 * The scanner looks for three bytes of each rule's word, and asks the rule about
 * each place where they occur. A rule sees a window of fixed reach around that
 * place, which is why the result does not depend on how the text was cut. A rule
 * that finds nothing must have read little, which is why time is linear.
 */
#pragma once

#include "base/text.h"

#define REDACT_MARK "[redacted:"

enum {
	REDACT_ANCHOR = 3,    /* the shortest words, such as "sk-" */
	REDACT_BEHIND = 1024, /* from a flag back to its command */
	REDACT_AHEAD = 16384, /* a JWT with a certificate chain in its header */
	REDACT_NAME = 64,     /* of a name, on each side of its telling word */
	REDACT_JUDGED = 200,  /* how much of a value decides whether it is a secret */
};

struct window {
	const char *start;
	const char *end;
};

/* Never holds a line break, and never starts before the anchor that led to it. */
struct secret {
	const char *start;
	const char *end;
	const char *kind;
};

static inline struct text between(const char *start, const char *end)
{
	return (struct text){start, (size_t)(end - start)};
}

/* The byte at an offset from `at`, or 0 outside the window. */
static inline int window_at(struct window w, const char *at, ptrdiff_t offset)
{
	return offset >= w.start - at && offset < w.end - at ? (unsigned char)at[offset] : 0;
}

/* At most `limit` bytes from `at` on. */
static inline struct text window_text(struct window w, const char *at, size_t limit)
{
	return (struct text){at, MIN((size_t)(w.end - at), limit)};
}

/* Unrolled, so that a literal set becomes a test of bits. */
static inline bool byte_in(int c, const char *set)
{
#pragma GCC unroll 20
	for (size_t i = 0, len = __builtin_strlen(set); i < len; i++)
		if (set[i] == c)
			return true;
	return false;
}

/* text.c: reading the text around an anchor. Words are given in lower case. */

bool window_has(struct window w, const char *at, const char *word);
/* Whether a word begins here. One does after "\n", "%3D" or a colour code. */
bool window_starts_word(struct window w, const char *at);
/* Passes up to `limit` bytes that are letters, digits or in `extra`. */
const char *window_skip_word(struct window w, const char *at, const char *extra, size_t limit);
/* Passes some of the bytes that end no unquoted value, and perhaps none. */
const char *window_skip_plain(struct window w, const char *at, size_t limit);
/* Passes spaces, tabs and colour codes. */
const char *window_skip_blanks(struct window w, const char *at);
/* The length of the quotation mark here, with the backslashes that escape it, or 0. */
size_t window_quote(struct window w, const char *at);
/* The length of the line break here, real or escaped, or 0. */
size_t window_break(struct window w, const char *at);
/* Passes the quote and bracket after a name, and then "=", ":", ":=" or "=>". NULL if none. */
const char *window_skip_operator(struct window w, const char *at);

/* Whether a list, written as "one two three", has the text, or has a part of it. */
bool words_include(const char *words, struct text text);
bool words_occur_in(const char *words, struct text text);

struct census {
	size_t upper, lower, digits, others;
	size_t changes; /* from one of those classes to another, but for a word's capital */
};
struct census census_of(struct text text);
bool census_is_random(struct census census);

/* tokens.c: secrets that announce themselves by a prefix. */

size_t token_count(void);
const char *token_prefix(size_t index);
bool token_match(size_t index, struct window w, const char *at, struct secret *secret);

/* names.c: the words that tell of a secret after them, and the values of names that hold one. */

size_t name_count(void);
const char *name_anchor(size_t index);
bool name_match(size_t index, struct window w, const char *anchor, struct secret *secret);

/* headers.c and logins.c: the words that have a syntax of their own. Each starts after its word. */

bool authorization_match(struct window w, const char *after, struct secret *secret);
bool bearer_match(struct window w, const char *after, struct secret *secret);
bool cookie_match(struct window w, const char *after, struct secret *secret);
bool url_match(struct window w, const char *user, struct secret *secret);
bool user_flag_match(struct window w, const char *after, struct secret *secret);
bool password_flag_match(struct window w, const char *after, struct secret *secret);

/* values.c: where a value ends, and whether it is a secret or code. */

enum strength {
	STRENGTH_WEAK,     /* key, sig: only a long random value is a secret */
	STRENGTH_TOKEN,    /* token, pass: also the words of lexers and test runners */
	STRENGTH_KEY,      /* api_key, access_token */
	STRENGTH_PASSWORD, /* any word can be one */
};

enum setting {
	SETTING_CODE,    /* an unquoted word is a variable or a type */
	SETTING_CONFIG,  /* it is text if the line ends after it: YAML, INI */
	SETTING_FLAG,    /* it is text, unless this is prose about the flag */
	SETTING_LITERAL, /* it is text: environment, --flag=, header */
	SETTING_FIELD,   /* likewise, and & or ; ends it: query, connection string */
};

bool value_is_placeholder(struct text value);
/*
 * Finds the bounds of the value at `at`, quoted or not. False if it is no secret. A rule that may
 * yet refuse it passes no `secret` at first, so that a long value is not read to its end in vain.
 */
bool value_match(struct window w, const char *at, enum strength strength, enum setting setting,
                 struct secret *secret);

/* pem.c: private keys, a line at a time. */

struct pem {
	bool in_body; /* a line of the key has been seen */
	bool in_diff; /* a + that begins a line is not the key's */
};

#define PEM_ANCHOR "-BE"

/* The end of the line that begins a private key, or NULL. */
const char *pem_begin(struct pem *pem, struct window w, const char *anchor);
/* The key's next line after `at`. False when the key is over. */
bool pem_next(struct pem *pem, struct window w, const char *at, struct secret *secret);
