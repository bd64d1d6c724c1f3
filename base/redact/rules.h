/*
 * The rules behind base/redact/redact.h. Only this folder includes it.
 *
 * redact.c cuts a text into batches. layers.c takes terminal escapes and the escaping of JSON
 * strings off a batch, so rules see plain text. scan.c looks there for three bytes of each rule's
 * word, and asks the rule about each place where they occur. Rules add what they find to a list,
 * in any order, and redact.c writes a mark from marks.c for each.
 *
 * A rule that finds nothing must have read little, which is why time is linear.
 */
#pragma once

#include "base/buf.h"
#include "base/redact/window.h"

#define REDACT_MARK "[redacted:"

enum {
	REDACT_ANCHOR = 3,        /* the shortest words, such as "sk-" */
	REDACT_REACH = 32 * 1024, /* what a rule sees on each side, at least */
	REDACT_NAME = 64,         /* of a name, on each side of its telling word */
	REDACT_JUDGED = 200,      /* how much of a value decides whether it is a secret */
};

/* Never holds a line break. */
struct secret {
	const char *start;
	const char *end;
	const char *kind;  /* NULL for a mark that was there already */
	uint64_t identity; /* a hash of the plain value, which never leaves memory */
};

struct findings {
	struct arena *arena;
	LIST(struct secret) secrets;
	const struct layer *stripped; /* the text being scanned, if it has lost terminal escapes */
	const char *table_end; /* in that text, the last row that was read of a table of data */
};

/* layers.c and scan.c */

/* Finds the secrets of a batch. */
void layers_scan(struct findings *found, struct text text);
/* Whether a terminal escape stood here. It may be all that divides a token from a word. */
bool layers_had_escape(const struct findings *found, const char *at);
/* Asks the rules about the anchors in one part of a plain text. */
void scan_part(struct findings *found, struct window w, struct text part);
/* False, and nothing is added, if the value is empty or has a mark near its start. */
bool findings_add(struct findings *found, struct text value, const char *kind);

/* The end of what was added last. */
static inline const char *findings_end(const struct findings *found)
{
	return found->secrets.items[found->secrets.len - 1].end;
}

/* repeats.c */

/* Adds the other places where the text has a value that was found in it. */
void repeats_add(struct findings *found, struct text text);

/* marks.c: the marks of one text. A zeroed struct with an arena has none. */

struct marks {
	struct arena *arena;
	LIST(struct mark_kind) kinds;
	struct mark_value *values;
	size_t count, capacity;
};

/* The length of the mark here, or 0. */
size_t mark_length(struct window w, const char *at);
/* Whether this place is within a mark. */
bool mark_surrounds(struct window w, const char *at);
/* Keeps new marks apart from one that the text has already. */
void marks_reserve(struct marks *marks, struct text mark);
void marks_write(struct marks *marks, const struct secret *secret, struct buf *out);

/* text.c, which also has what window.h leaves out of line. */

struct census {
	size_t upper, lower, digits, others;
	size_t changes; /* from one of those classes to another, but for a word's capital */
};
struct census census_of(struct text text);
bool census_is_random(struct census census);

/* words.c: lists of words in lower case, written as "one two three". */

/* Whether a list has the text, or has a piece of it. */
bool words_include(const char *words, struct text text);
bool words_occur_in(const char *words, struct text text);

#define LEXICON_SIEVE 16

/* A long list, which is quicker to ask. It is static, and fills its sieve on first use. */
struct lexicon {
	const char *words;
	bool sought; /* it is for lexicon_occurs_in() alone, and no word is under three bytes */
	_Atomic uint64_t sieve[LEXICON_SIEVE];
};

bool lexicon_includes(struct lexicon *lexicon, struct text text);
/* Whether it has one of the parts that parts_next() gives. */
bool lexicon_includes_part(struct lexicon *lexicon, struct text name);
bool lexicon_occurs_in(struct lexicon *lexicon, struct text text);

/* shapes.c: what a value looks like, wherever it stands. */

/* Takes the next word or number of a name in any casing. False when none is left. */
bool parts_next(struct text *rest, struct text *part);
bool parts_include(const char *words, struct text name);
/* Whether it reads less like words than names do. */
bool shape_is_random(struct text value);
bool shape_is_hex(struct text value);
/* How many of its bytes are plain words in lower case, with signs between them. */
size_t shape_word_bytes(struct text value);
/* Words and then a number, as people make a password: Summer2024! */
bool shape_is_chosen(struct text value);
/* A reference, a keyword or a filler. */
bool shape_is_placeholder(struct text value);
/* A path, an address or a version. */
bool shape_is_public(struct text value);
/* Such as DB_PASSWORD, "access_token" or settings.apiKey: it names a secret, and is none. */
bool shape_is_name(struct text value);

/* lines.c: lines, without what listings, diffs and logs put before them. */

struct redact_line {
	const char *start;
	const char *body; /* after the gutter, the indentation and a list's dash */
	const char *end;
	size_t indent; /* from the gutter to the body */
	bool item;     /* it has a list's dash */
};

/* The line that holds `at`. False if it starts far before. */
bool line_around(struct window w, const char *at, struct redact_line *line);
/* Where the word from `start` to `at` begins, if grep has joined path-12- to it. */
const char *line_without_gutter(struct window w, const char *start, const char *at);
/* Whether the body of a line starts at `at`, or with a quotation mark just before it. */
bool line_led_by(struct window w, const char *at, struct redact_line *line);
/* The next line that is not blank, after the one that holds `at`. */
bool line_after(struct window w, const char *at, struct redact_line *line);
/* Likewise before the line that begins at `start`. */
bool line_before(struct window w, const char *start, struct redact_line *line);
/* Whether the lines around this one are a program's. */
bool line_is_among_code(struct window w, const struct redact_line *line);
/* Whether they are texts for people, as in a file of translations. */
bool line_is_among_labels(struct window w, const struct redact_line *line);

/* values.c: where a value ends, and whether it is a secret. */

enum strength {
	STRENGTH_NONE,
	STRENGTH_WEAK,     /* key, sig: only a long random value in both cases is a secret */
	STRENGTH_DOUBTFUL, /* showPassword, tokenKind: only a random one */
	STRENGTH_TOKEN,    /* token, pass: also the words of lexers and test runners */
	STRENGTH_KEY,      /* api_key, access_token */
	STRENGTH_PASSWORD, /* any word can be one */
};

enum claim_setting {
	SETTING_CODE,     /* amid a line: an unquoted word is a variable, a type or prose */
	SETTING_LINE,     /* the name leads its line, of configuration or of code */
	SETTING_ARGUMENT, /* it is text, unless this is prose about a flag */
	SETTING_LITERAL,  /* it is text: environment, properties, --flag= */
	SETTING_FIELD,    /* likewise, and ; ends it: connection string */
	SETTING_QUERY,    /* likewise, and & ends it */
};

/* What is known of a value from what stands before it. */
struct claim {
	const char *kind;
	enum strength strength;
	enum claim_setting setting;
	const struct redact_line *line; /* if the name leads it */
	struct text name;
	bool shouts;   /* the name has no lower case */
	bool extended; /* it goes on with words of its own, as DB_PASSWORD_READONLY does */
};

static inline bool claim_is(struct claim claim, const char *kind)
{
	return claim.kind[0] == kind[0] && claim.kind[1] == kind[1]; /* no two kinds start alike */
}

static inline struct claim claim_at_most(struct claim claim, enum strength strength)
{
	claim.strength = MIN(claim.strength, strength);
	return claim;
}

/* Whether a secret of this strength could look so. */
bool value_suits(struct text value, enum strength strength);
/* Adds the value at `at`, quoted or not, if it is a secret. */
bool value_match(struct findings *found, struct window w, const char *at, struct claim claim);

/* expressions.c */

/* Whether an unquoted value is a variable, a type, an expression or prose. */
bool expression_is_code(struct window w, struct text value, struct claim claim);

/* tokens.c: secrets that announce themselves by a prefix. */

size_t token_count(void);
const char *token_anchor(size_t index);
void token_match(struct findings *found, struct window w, const char *anchor, size_t index);

/* names.c: whether the name that holds a telling word is a secret's. */

void name_match(struct findings *found, struct window w, struct text word, struct claim claim);

/* assignments.c, with sentences.c, markup.c and tables.c: where such a name's value stands. */

void assignment_match(struct findings *found, struct window w, struct claim claim);
/* `at` is the first word after the name. */
void sentence_match(struct findings *found, struct window w, const char *at, struct claim claim);
/* False if the name is not in markup. */
bool markup_match(struct findings *found, struct window w, struct claim claim);
/* False if it is not in a table. */
bool table_match(struct findings *found, struct window w, struct claim claim);

/* documents.c: YAML, JSON and their like, where a value stands apart from what tells of it. */

/* Adds a value that is a block, a list or an object, or that starts on the next line. */
bool document_nested_value(struct findings *found, struct window w, const char *at,
                           struct claim claim);
/* Adds the value of the member "value" that stands beside the key. */
bool document_value_beside(struct findings *found, struct window w, struct text own,
                           struct claim claim);
/* Where `at` is in the value of "name", adds that of the "value" beside it. */
bool document_paired_value(struct findings *found, struct window w, const char *at,
                           struct claim claim);

/* The words that have a syntax of their own: manifests.c, headers.c, logins.c and so on. */
typedef void word_rule(struct findings *found, struct window w, struct text word);

word_rule secret_type_match, string_data_match, secure_string_match, sensitive_match, lease_match,
	data_table_match;
word_rule authorization_match, bearer_match, cookie_match;
word_rule url_match, dsn_match, port_match, identified_match, acl_match;
word_rule command_match, user_flag_match;
word_rule pem_match, signing_match;
