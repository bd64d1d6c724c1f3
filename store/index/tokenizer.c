#include "store/index/tokenizer.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "store/index/stems.h"
#include "store/index/tokenizer_table.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* A longer run is taken in pieces. */
#define WORD_MAX 128
/* Each byte of a word gives at most one token, and the whole another. */
#define MEANINGS_MAX (WORD_MAX + 4)
/* A run with more changes between letters and digits is a hash, and has no parts. */
#define CHANGES_MAX 3
#define ROLE_BITS 3
#define ROLE_MASK ((1U << ROLE_BITS) - 1)
#define QUEUE_SIZE 48

struct word {
	uint32_t start;
	uint32_t end;
	uint32_t hash;
};

struct tokenizer {
	struct arena *arena;
	struct stems *stems;
	struct table words; /* as written, to terms with their roles */
	struct table terms; /* to their numbers */
	LIST(uint32_t) term_records;
	token_list tokens;
	struct word queue[QUEUE_SIZE];
	size_t waiting;
	bool seeking;
	uint64_t sought[64];             /* bits for the first two bytes of terms */
	uint32_t unsought[1 + WORD_MAX]; /* a record */
};

struct meanings {
	uint32_t count;
	uint32_t items[MEANINGS_MAX];
};

enum script {
	SCRIPT_NONE,
	SCRIPT_SPACED,
	SCRIPT_UNSPACED,
};

static const int32_t unspaced[][2] = {
	{0x0e00, 0x0eff},   /* Thai, Lao */
	{0x1100, 0x11ff},   /* Hangul letters */
	{0x3005, 0x9fff},   /* kana, Han */
	{0xac00, 0xd7ff},   /* Hangul */
	{0xf900, 0xfaff},   /* more Han */
	{0xff66, 0xffdc},   /* half-width kana and Hangul */
	{0x20000, 0x3ffff}, /* rare Han */
};

static void forget_all(struct tokenizer *tokenizer)
{
	table_clear(tokenizer->arena, &tokenizer->words);
	table_clear(tokenizer->arena, &tokenizer->terms);
	tokenizer->term_records.len = 0;
}

struct tokenizer *tokenizer_new(struct arena *arena)
{
	struct tokenizer *tokenizer = arena_alloc(arena, sizeof(*tokenizer));
	tokenizer->arena = arena;
	tokenizer->stems = stems_new(arena);
	forget_all(tokenizer);
	return tokenizer;
}

bool tokenizer_trim(struct tokenizer *tokenizer, size_t bytes)
{
	size_t numbers = tokenizer->words.records.len + tokenizer->terms.records.len;
	bool full = numbers * sizeof(uint32_t) > bytes;
	if (full)
		forget_all(tokenizer);
	return full;
}

struct text tokenizer_term(const struct tokenizer *tokenizer, uint32_t term)
{
	return record_key(&tokenizer->terms.records.items[tokenizer->term_records.items[term]]);
}

size_t tokenizer_term_count(const struct tokenizer *tokenizer)
{
	return tokenizer->term_records.len;
}

uint32_t tokenizer_number(struct tokenizer *tokenizer, struct text term)
{
	uint32_t hash = (uint32_t)hash_text(term, 0);
	const uint32_t *record = table_find(&tokenizer->terms, term, hash);
	if (record)
		return record[1];
	uint32_t number = (uint32_t)tokenizer->term_records.len;
	list_push(tokenizer->arena, &tokenizer->term_records,
	          (uint32_t)tokenizer->terms.records.len);
	table_add(tokenizer->arena, &tokenizer->terms, term, hash, &number, 1);
	return number;
}

static void add_meaning(struct meanings *meanings, uint32_t term, enum token_role role)
{
	if (meanings->count < MEANINGS_MAX)
		meanings->items[meanings->count++] = term << ROLE_BITS | role;
}

static void add_stem(struct tokenizer *tokenizer, struct text word, enum token_role role,
                     struct meanings *meanings)
{
	struct text stem = stems_find(tokenizer->stems, stems_fold(tokenizer->stems, word));
	if (stem.len)
		add_meaning(meanings, tokenizer_number(tokenizer, stem), role);
}

/* Over the run that `word` starts with, up to an underscore. */
static size_t count_changes(struct text word, size_t *end, size_t *last_change)
{
	size_t changes = 0;
	for (*end = 1; *end < word.len && word.data[*end] != '_'; ++*end) {
		if (ascii_is_digit(word.data[*end]) != ascii_is_digit(word.data[*end - 1])) {
			changes++;
			*last_change = *end;
		}
	}
	return changes;
}

/* "parseJSON" breaks before J, "HTTPServer" before S, and "URLs" not at all. */
static bool starts_part(struct text run, size_t at)
{
	if (!ascii_is_upper(run.data[at]))
		return false;
	return ascii_is_lower(run.data[at - 1]) ||
	       (at + 2 < run.len && ascii_is_lower(run.data[at + 1]) &&
	        ascii_is_lower(run.data[at + 2]));
}

/* Gives the number of parts. */
static size_t find_parts(struct text word, struct text parts[WORD_MAX])
{
	size_t count = 0;
	for (size_t end, change; word.len; word = text_from(word, end)) {
		end = 1;
		if (word.data[0] == '_')
			continue;
		bool hash = count_changes(word, &end, &change) > CHANGES_MAX;
		struct text run = text_slice(word, 0, end);
		for (size_t at = 1, start = 0; at <= end; at++) {
			if (at == end || (!hash && starts_part(run, at))) {
				parts[count++] = text_slice(run, start, at);
				start = at;
			}
		}
	}
	return count;
}

static const uint32_t *learn(struct tokenizer *tokenizer, struct text word, uint32_t hash,
                             const struct meanings *meanings)
{
	return table_add(tokenizer->arena, &tokenizer->words, word, hash, meanings->items,
	                 meanings->count);
}

/* For a word that is one part. */
static const uint32_t *look_up_part(struct tokenizer *tokenizer, struct text part, uint32_t hash)
{
	const uint32_t *record = table_find(&tokenizer->words, part, hash);
	if (record)
		return record;
	struct meanings meanings;
	meanings.count = 0;
	add_stem(tokenizer, part, TOKEN_WORD, &meanings);
	size_t end;
	size_t change = 0;
	if (count_changes(part, &end, &change) == 1) {
		if (change > 1)
			add_stem(tokenizer, text_slice(part, 0, change), TOKEN_PIECE, &meanings);
		if (end - change > 1)
			add_stem(tokenizer, text_from(part, change), TOKEN_PIECE, &meanings);
	}
	return learn(tokenizer, part, hash, &meanings);
}

/* Whether find_parts() would leave the text whole. Only then may it be remembered as a word. */
static bool is_one_part(struct text text)
{
	struct text parts[WORD_MAX];
	return find_parts(text, parts) == 1;
}

static uint64_t *sought_bits(struct tokenizer *tokenizer, struct text text, uint64_t *bit)
{
	*bit = UINT64_C(1) << (text.len > 1 ? ascii_lower(text.data[1]) & 63 : 0);
	return &tokenizer->sought[ascii_lower(text.data[0]) & 63];
}

void tokenizer_seek(struct tokenizer *tokenizer, const text_list *terms)
{
	memset(tokenizer->sought, 0, sizeof(tokenizer->sought));
	tokenizer->seeking = terms->len > 0;
	list_each (term, terms) {
		uint64_t bit;
		uint64_t *bits = sought_bits(tokenizer, *term, &bit);
		*bits |= bit;
		tokenizer->seeking &= !ascii_is_digit(term->data[0]);
	}
}

/* Stemming leaves the start of a word alone. Folding does so only in ASCII. */
static bool may_be_sought(struct tokenizer *tokenizer, struct text word, const struct text *parts,
                          size_t count)
{
	bool maybe = !tokenizer->seeking || count < 2 || parts[0].len < 2;
	for (size_t i = 0; !maybe && i < word.len; i++)
		maybe = (unsigned char)word.data[i] >= 0x80;
	for (size_t i = 0; !maybe && i < count; i++) {
		uint64_t bit;
		const uint64_t *bits = sought_bits(tokenizer, parts[i], &bit);
		maybe = *bits & bit;
	}
	return maybe;
}

static const uint32_t *unsought_record(struct tokenizer *tokenizer, uint32_t count)
{
	tokenizer->unsought[0] = count;
	for (uint32_t i = 1; i <= count; i++)
		tokenizer->unsought[i] = TERM_UNSOUGHT << ROLE_BITS | TOKEN_WORD;
	return tokenizer->unsought;
}

static const uint32_t *look_up_new(struct tokenizer *tokenizer, struct text word, uint32_t hash)
{
	struct text parts[WORD_MAX];
	size_t count = find_parts(word, parts);
	if (count == 1 && parts[0].len == word.len)
		return look_up_part(tokenizer, word, hash);
	if (!may_be_sought(tokenizer, word, parts, count))
		return unsought_record(tokenizer, (uint32_t)count);
	struct meanings meanings;
	meanings.count = 0;
	for (size_t i = 0; i < count; i++) {
		uint32_t part_hash = (uint32_t)hash_text(parts[i], 0);
		if (!is_one_part(parts[i])) {
			add_stem(tokenizer, parts[i], TOKEN_PART, &meanings);
			continue;
		}
		const uint32_t *part = look_up_part(tokenizer, parts[i], part_hash);
		for (uint32_t n = 1; n <= record_count(part); n++) {
			bool piece = (part[n] & ROLE_MASK) == TOKEN_PIECE;
			enum token_role role = count > 1 ? TOKEN_PART : TOKEN_WORD;
			add_meaning(&meanings, part[n] >> ROLE_BITS, piece ? TOKEN_PIECE : role);
		}
	}
	if (count > 1)
		add_stem(tokenizer, word, TOKEN_WHOLE, &meanings);
	return learn(tokenizer, word, hash, &meanings);
}

static inline void add_token(struct tokenizer *tokenizer, struct token token)
{
	token_list *tokens = &tokenizer->tokens;
	if (tokens->len < tokens->capacity)
		tokens->items[tokens->len++] = token;
	else
		list_push(tokenizer->arena, tokens, token);
}

static void add_word(struct tokenizer *tokenizer, struct text text, struct word word)
{
	struct text key = {text.data + word.start, word.end - word.start};
	const uint32_t *record = table_find(&tokenizer->words, key, word.hash);
	if (!record)
		record = look_up_new(tokenizer, key, word.hash);
	for (uint32_t i = 1, count = record_count(record); i <= count; i++)
		add_token(tokenizer, (struct token){record[i] >> ROLE_BITS, record[i] & ROLE_MASK,
		                                    word.start, word.end});
}

static void add_waiting_words(struct tokenizer *tokenizer, struct text text)
{
	const struct table *table = &tokenizer->words;
	for (size_t i = 0; i < tokenizer->waiting; i++)
		table_prefetch_record(table, tokenizer->queue[i].hash);
	for (size_t i = 0; i < tokenizer->waiting; i++)
		add_word(tokenizer, text, tokenizer->queue[i]);
	tokenizer->waiting = 0;
}

/* Words wait in a queue while the memory that they need is fetched. */
static void queue_word(struct tokenizer *tokenizer, struct text text, size_t start, size_t end)
{
	uint32_t hash = (uint32_t)hash_text((struct text){text.data + start, end - start}, 0);
	table_prefetch_slot(&tokenizer->words, hash);
	tokenizer->queue[tokenizer->waiting++] =
		(struct word){(uint32_t)start, (uint32_t)end, hash};
	if (tokenizer->waiting == QUEUE_SIZE)
		add_waiting_words(tokenizer, text);
}

/* For a character beyond ASCII. */
static enum script script_at(struct text text, size_t at, size_t *len)
{
	int32_t code;
	*len = text_decode(text_from(text, at), &code);
	utf8proc_category_t category = code < 0 ? UTF8PROC_CATEGORY_CN : utf8proc_category(code);
	if (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NL)
		return SCRIPT_NONE;
	for (size_t i = 0; i < COUNT(unspaced) && code >= unspaced[i][0]; i++)
		if (code <= unspaced[i][1])
			return SCRIPT_UNSPACED;
	return SCRIPT_SPACED;
}

/* Gives the end of the run. Composing may shorten it, and then offsets in it are a little early. */
static size_t add_characters(struct tokenizer *tokenizer, struct text text, size_t start)
{
	size_t end = start;
	for (size_t len; end < text.len && (unsigned char)text.data[end] >= 0x80 &&
	                 script_at(text, end, &len) == SCRIPT_UNSPACED;)
		end += len;
	utf8proc_uint8_t *composed = NULL;
	utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text.data + start,
	                                     (utf8proc_ssize_t)(end - start), &composed,
	                                     UTF8PROC_COMPAT | UTF8PROC_COMPOSE);
	struct text run = {(const char *)composed, (size_t)MAX(size, 0)};
	for (size_t at = 0, before = 0, len; at < run.len; before = at, at += len) {
		int32_t code;
		len = text_decode(text_from(run, at), &code);
		struct token token = {tokenizer_number(tokenizer, text_slice(run, at, at + len)),
		                      TOKEN_CHARACTER, (uint32_t)MIN(start + at, end),
		                      (uint32_t)MIN(start + at + len, end)};
		add_token(tokenizer, token);
		if (at)
			add_token(tokenizer,
			          (struct token){tokenizer_number(tokenizer, text_slice(run, before,
			                                                                at + len)),
			                         TOKEN_PAIR, (uint32_t)MIN(start + before, end),
			                         token.end});
	}
	free(composed);
	return end;
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Eight bytes, the first the lowest. Past the text's end they are NUL. */
static inline uint64_t eight_at(struct text text, size_t at)
{
	if (at + 8 > text.len)
		return bytes_get(text.data + at, text.len - at);
	const unsigned char *p = (const unsigned char *)text.data + at;
	/* Compilers make one load of this, but not of a loop. */
	return p[0] | p[1] << 8 | p[2] << 16 | (uint64_t)p[3] << 24 | (uint64_t)p[4] << 32 |
	       (uint64_t)p[5] << 40 | (uint64_t)p[6] << 48 | (uint64_t)p[7] << 56;
}

/* For bytes of seven bits: sets the top bit of those that are in the range. */
static inline uint64_t between(uint64_t bytes, unsigned low, unsigned high)
{
	return (bytes + EACH_BYTE(0x80 - low)) & ~(bytes + EACH_BYTE(0x7f - high));
}

/* Sets the top bit of ASCII letters, digits and underscores, and clears that of other bytes. */
static inline uint64_t word_bytes(uint64_t bytes)
{
	uint64_t low = bytes & EACH_BYTE(0x7f);
	return ~bytes & (between(low | EACH_BYTE(0x20), 'a', 'z') | between(low, '0', '9') |
	                 between(low, '_', '_'));
}

/*
 * Passes the ASCII that is part of words, or else that which is not. A byte at a time, the
 * processor would guess wrong at each end.
 */
static inline size_t skip_ascii(struct text text, size_t at, bool of_words)
{
	for (; at < text.len; at += 8) {
		uint64_t bytes = eight_at(text, at);
		uint64_t ends = (of_words ? ~word_bytes(bytes) : word_bytes(bytes) | bytes) &
		                EACH_BYTE(0x80);
		if (ends)
			return at + (size_t)__builtin_ctzll(ends) / 8;
	}
	return text.len;
}

static size_t word_end(struct text text, size_t start)
{
	size_t limit = MIN(text.len, start + WORD_MAX - 4);
	size_t at = start;
	for (size_t len;; at += len) {
		at = skip_ascii((struct text){text.data, MAX(limit, at)}, at, true);
		if (at >= limit || (unsigned char)text.data[at] < 0x80 ||
		    script_at(text, at, &len) != SCRIPT_SPACED)
			break;
	}
	if (at - start != 1 || at == text.len || (text.data[at] != '+' && text.data[at] != '#'))
		return at;
	/* C++, g++, C# and F# */
	char letter = ascii_lower(text.data[start]);
	if (text.data[at] == '#')
		return at + (letter == 'c' || letter == 'f');
	bool doubled = text_starts_with(text_from(text, at), "++");
	return doubled && (letter == 'c' || letter == 'g') ? at + 2 : at;
}

const token_list *tokenizer_split(struct tokenizer *tokenizer, struct text text)
{
	tokenizer->tokens.len = 0;
	for (size_t at = 0; (at = skip_ascii(text, at, false)) < text.len;) {
		size_t len = 1;
		enum script script = (unsigned char)text.data[at] >= 0x80
		                             ? script_at(text, at, &len)
		                             : SCRIPT_SPACED;
		if (script == SCRIPT_NONE) {
			at += len;
		} else if (script == SCRIPT_UNSPACED) {
			add_waiting_words(tokenizer, text);
			at = add_characters(tokenizer, text, at);
		} else {
			size_t end = word_end(text, at);
			queue_word(tokenizer, text, at, end);
			at = end;
		}
	}
	add_waiting_words(tokenizer, text);
	return &tokenizer->tokens;
}
