/*
 * Code in any of the languages that we run, as rough tokens: enough to tell a
 * call from a comment or a string, and to read its literal arguments.
 */
#pragma once

#include "base/buf.h"

enum code_feature {
	CODE_HASH_COMMENTS = 1 << 0,
	CODE_SLASH_COMMENTS = 1 << 1,
	CODE_CHARACTERS = 1 << 2, /* single quotes hold one character, or none */
	CODE_TRIPLE_QUOTES = 1 << 3,
	CODE_BACKTICK_STRINGS = 1 << 4, /* a command only after the tag `$` */
	CODE_BACKTICK_COMMANDS = 1 << 5,
	CODE_PERCENT_QUOTES = 1 << 6, /* %x(...), %w[...] */
	CODE_Q_QUOTES = 1 << 7,       /* qx(...), qw(...) */
	CODE_SIGILS = 1 << 8,         /* ~c"...", ~w(...) */
};

enum code_token_kind {
	CODE_NAME,
	CODE_MARK,    /* one byte of punctuation */
	CODE_STRING,  /* its value */
	CODE_WORDS,   /* a list of strings, between spaces */
	CODE_COMMAND, /* a string that is run where it stands */
};

struct code_token {
	enum code_token_kind kind;
	struct text text;
	bool starts_line;
	bool interpolates; /* a string that may hold code */
	size_t end;        /* the position after it, or after the bracket that closes it */
};

typedef LIST(struct code_token) code_tokens;

code_tokens code_tokenize(struct arena *arena, struct text code, unsigned features);

/* Whether the token is one of these marks. */
bool code_is_mark(const struct code_token *token, const char *marks);
