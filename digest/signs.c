/*
 * Finds a line's signs. A filter passes the places where a pattern may start, and there those are
 * tried that are chained under the same three bytes. The signs that were found are then weighed
 * against each other, and give the line its heat.
 */
#include "digest/signs.h"

#include "base/escape.h"
#include "base/lanes.h"
#include "digest/address.h"
#include "digest/patterns.h"

#include <string.h>

/* A line is as hot as its hottest sign. */
static const struct {
	unsigned signs;
	float heat;
} heats[] = {
	{SIGN(VERDICT), 1.0F}, {SIGN(CAUSE), 0.6F},    {SIGN(TALLY) | SIGN(EXIT), 0.5F},
	{SIGN(RED), 0.4F},     {SIGN(COMPARED), 0.4F}, {SIGN(TROUBLE), 0.3F},
};

/* Those for which a line of a long text is worth reading. */
#define SIGNS_HOT                                                                                  \
	(SIGN(VERDICT) | SIGN(CAUSE) | SIGN(TROUBLE) | SIGN(COMPARED) | SIGN(EXIT) | SIGNS_SERVICE)

enum {
	ANCHOR = 3,       /* bytes by which a pattern is looked up */
	SLOT_BITS = 10,   /* a chain seldom has a second anchor */
	FILTER_BITS = 15, /* so that few places in a line pass by chance */
	FOURTHS = 8,      /* the filter also knows the low bits of the byte after the anchor */
	PATTERNS = 512,
	STRETCH = 32, /* places in a line that are filtered before any is tried */
	GROUP = 8,    /* of those, with no branch between */
};

/* In the filter, and repeated for each place of a stretch. */
#define PASSES_ANY UINT64_C(0x5555555555555555)
#define PASSES_HOT UINT64_C(0xaaaaaaaaaaaaaaaa) /* a pattern of SIGNS_HOT */

struct pattern {
	const char *source;
	uint64_t lead; /* the plain bytes that it starts with, as by lead_of() */
	uint16_t next; /* in the same slot; 0 ends the chain */
	uint8_t sign;
	bool starts_word;
	uint8_t lead_bits;
};

struct signs {
	uint16_t anywhere[1 << SLOT_BITS];
	uint8_t filter[1 << FILTER_BITS];
	uint16_t at_start[256];
	uint16_t count;
	struct pattern patterns[PATTERNS];
};

static bool is_hot(enum sign sign)
{
	return SIGNS_HOT >> sign & 1;
}

static inline uint32_t four_at(const char *at)
{
	uint32_t four;
	memcpy(&four, at, sizeof(four));
	return four;
}

/* Of the first three bytes, in either case. The factor's low byte drops the fourth. */
static size_t slot_of(uint64_t lead)
{
	return ((uint32_t)lead | 0x202020) * 0x9e377900U >> (32 - SLOT_BITS);
}

static inline size_t filter_slot(uint32_t four)
{
	return (four & ((FOURTHS - 1U) << 24 | 0xdfdfdf)) * 0x9e3779b1U >> (32 - FILTER_BITS);
}

static size_t start_slot(char c)
{
	return ascii_is_digit(c) ? '0' : (unsigned char)ascii_lower(c);
}

/* Up to eight bytes, with the two cases of a letter made equal, and some other bytes too. */
static inline uint64_t lead_of(const char *at, size_t len)
{
	return ((lane_halves)lanes_padded(at, MIN(len, sizeof(uint64_t))))[0] |
	       UINT64_C(0x2020202020202020);
}

static bool is_plain(char c)
{
	return c && c != '|' && c != '>' && c != '$' && c != '#' && c != '%' && c != '\\';
}

/* `source` is after the pattern's <, if it has one. */
static uint16_t *chain_of(struct signs *signs, const char *source, bool at_start)
{
	if (at_start)
		return &signs->at_start[*source == '#' ? '0' : start_slot(source[*source == '\\'])];
	if (!is_plain(source[0]) || !is_plain(source[1]) || !is_plain(source[2]))
		error_fatal("a pattern in digest/patterns.c does not start with three plain bytes");
	return &signs->anywhere[slot_of(four_at(source))];
}

static void add_to_filter(struct signs *signs, const char *source, enum sign sign)
{
	uint32_t four = four_at(source);
	for (uint32_t low = 0; low < (is_plain(source[ANCHOR]) ? 1 : FOURTHS); low++)
		signs->filter[filter_slot(four ^ low << 24)] |=
			3 & (PASSES_ANY | (is_hot(sign) ? PASSES_HOT : 0));
}

static void add_patterns(struct signs *signs, enum sign sign, const char *list, bool at_start)
{
	struct text rest = text_of(list);
	for (struct text part; rest.len && text_split(&rest, '|', &part);) {
		if (signs->count + 1 == PATTERNS)
			error_fatal("digest/patterns.c has more patterns than PATTERNS in signs.c");
		bool starts_word = part.data[0] == '<';
		const char *source = part.data + starts_word;
		uint16_t *chain = chain_of(signs, source, at_start);
		size_t plain = 0;
		while (plain < sizeof(uint64_t) && is_plain(source[plain]))
			plain++;
		signs->patterns[++signs->count] = (struct pattern){
			.source = source,
			.lead = lead_of(source, plain),
			.next = *chain,
			.sign = sign,
			.starts_word = starts_word,
			.lead_bits = 8 * plain,
		};
		*chain = signs->count;
		if (!at_start)
			add_to_filter(signs, source, sign);
	}
}

struct signs *signs_new(struct arena *arena)
{
	struct signs *signs = arena_alloc(arena, sizeof *signs);
	for (const struct pattern_row *row = pattern_rows; row->anywhere; row++) {
		add_patterns(signs, row->sign, row->anywhere, false);
		add_patterns(signs, row->sign, row->at_start, true);
	}
	return signs;
}

/* 0 outside the line, also where a position has gone below zero. */
static char byte_at(struct text line, size_t at)
{
	return (char)(at < line.len ? line.data[at] : 0);
}

/* Whether a name goes on with `next`, which `beyond` follows. */
static bool joins(char next, char beyond)
{
	return ascii_is_alnum(next) || next == '_' || next == '/' ||
	       ((next == '-' || next == '.') && ascii_is_alpha(beyond));
}

static bool starts_word(struct text line, size_t at)
{
	char before = byte_at(line, at - 1);
	bool after_colour = before == 'm' && ascii_is_digit(byte_at(line, at - 2));
	return after_colour || !joins(before, byte_at(line, at - 2));
}

/* Where the match ends, or 0. */
static size_t match(const char *p, struct text line, size_t at)
{
	for (; *p && *p != '|'; p++) {
		char c = byte_at(line, at);
		if (*p == '>' || *p == '$') {
			if (*p == '$' ? c != 0 : joins(c, byte_at(line, at + 1)))
				return 0;
		} else if (*p == '#' || *p == '%') {
			if (!ascii_is_digit(c) || (*p == '%' && c == '0'))
				return 0;
			while (ascii_is_digit(byte_at(line, at)))
				at++;
		} else {
			p += *p == '\\';
			if (c != *p && ascii_lower(c) != *p)
				return 0;
			at++;
		}
	}
	return at;
}

/* Most patterns that are tried fail by their lead, in one step. */
static inline size_t match_at(const struct pattern *pattern, struct text line, size_t at)
{
	uint64_t differences = pattern->lead ^ lead_of(line.data + at, line.len - at);
	if ((pattern->lead_bits && differences << (64 - pattern->lead_bits)) ||
	    (pattern->starts_word && !starts_word(line, at)))
		return 0;
	return match(pattern->source, line, at);
}

static bool starts_hot(const struct signs *signs, struct text raw)
{
	size_t start = 0;
	while (start < raw.len && ascii_is_space(raw.data[start]))
		start++;
	for (size_t n = signs->at_start[start_slot(byte_at(raw, start))]; n;
	     n = signs->patterns[n].next)
		if (is_hot(signs->patterns[n].sign) && match_at(&signs->patterns[n], raw, start))
			return true;
	return false;
}

static bool has_red(struct text raw)
{
	for (const char *at; raw.len && (at = memchr(raw.data, ESCAPE, raw.len));) {
		size_t left = raw.len - (size_t)(at - raw.data);
		size_t len = escape_length((struct text){at, left});
		if (escape_is_red((struct text){at, len}))
			return true;
		raw = (struct text){at + len, left - len};
	}
	return false;
}

/*
 * What the filter says of each place in a stretch of the line, in two bits. Every byte of a long
 * text comes by here, so it has no branch for each.
 */
static uint64_t filter_stretch(const struct signs *signs, struct text line, size_t start)
{
	size_t left = line.len - ANCHOR - start; /* the places that have a fourth byte */
	size_t count = MIN(left, (size_t)STRETCH);
	const char *at = line.data + start;
	uint64_t passed = 0;
	for (size_t done = 0; count >= GROUP && done < count; done += GROUP) {
		size_t first = MIN(done, count - GROUP);
		uint64_t group = 0;
#pragma GCC unroll 8
		for (size_t i = GROUP; i--;)
			group = group * 4 + signs->filter[filter_slot(four_at(at + first + i))];
		passed |= group << 2 * first;
	}
	for (size_t i = count < GROUP ? 0 : count; i <= left && i < STRETCH; i++)
		passed |=
			(uint64_t)signs
				->filter[filter_slot((uint32_t)lead_of(at + i, left + ANCHOR - i))]
			<< 2 * i;
	return passed;
}

static size_t chain_at(const struct signs *signs, struct text line, size_t at)
{
	return signs->anywhere[slot_of(lead_of(line.data + at, line.len - at))];
}

static bool is_hot_at(const struct signs *signs, struct text raw, size_t at)
{
	for (size_t n = chain_at(signs, raw, at); n; n = signs->patterns[n].next)
		if (is_hot(signs->patterns[n].sign) && match_at(&signs->patterns[n], raw, at))
			return true;
	return false;
}

bool signs_suspect(const struct signs *signs, struct text raw)
{
	for (size_t start = 0; start + ANCHOR <= raw.len; start += STRETCH) {
		uint64_t left = filter_stretch(signs, raw, start) & PASSES_HOT;
		for (; left; left &= left - 1)
			if (is_hot_at(signs, raw, start + (size_t)__builtin_ctzll(left) / 2))
				return true;
	}
	return starts_hot(signs, raw) || has_red(raw);
}

/* Tells "0 failed" and "Errors: 2" from a failure's own words. */
static enum sign in_context(enum sign sign, struct text line, size_t start, size_t end)
{
	if ((sign != SIGN_VERDICT && sign != SIGN_TROUBLE) || !ascii_is_alpha(line.data[start]))
		return sign;
	end -= line.data[end - 1] == ':';
	size_t after = MAX(match(": #", line, end), match("=#", line, end));
	if (after &&
	    (after == line.len || strchr(",;)", line.data[after]) || line.data[end] == '='))
		return match(": %", line, end) || match("=%", line, end) ? SIGN_TALLY : SIGN_CLEAN;
	if (byte_at(line, start - 1) != ' ')
		return sign;
	size_t number = start - 1;
	while (ascii_is_digit(byte_at(line, number - 1)))
		number--;
	bool counted = number < start - 1 && (!number || strchr(" (", line.data[number - 1]));
	if (counted && sign == SIGN_TROUBLE)
		return line.data[number] == '0' ? SIGN_CLEAN : SIGN_TALLY;
	return match("no ", line, start - 3) || match("without ", line, start - 8) ? SIGN_CLEAN
	                                                                           : sign;
}

static bool ends_file(struct text line, size_t mark)
{
	size_t stem = mark;
	while (ascii_is_alpha(byte_at(line, stem - 1)))
		stem--;
	return mark >= 3 && stem < mark && byte_at(line, stem - 1) == '.';
}

/* "name.c:12" or "name.ts(12," */
static bool has_place(struct text line)
{
	for (size_t done = 0; done + 2 < line.len; done += LANES) {
		size_t left = line.len - 2;
		size_t start = left < LANES ? 0 : MIN(done, left - LANES);
		const char *at = line.data + start;
		lanes marks = lanes_padded(at + 1, left);
		unsigned fits = lanes_bits(lanes_alpha(lanes_padded(at, left)) &
		                           (lanes_are(marks, ':') | lanes_are(marks, '(')) &
		                           lanes_within(lanes_padded(at + 2, left), '0', '9'));
		for (; fits; fits &= fits - 1)
			if (ends_file(line, start + 1 + (size_t)__builtin_ctz(fits)))
				return true;
	}
	return false;
}

/* The signs of the patterns that start at this place. */
static unsigned signs_at(const struct signs *signs, struct text line, size_t at)
{
	unsigned set = 0;
	for (size_t n = chain_at(signs, line, at); n; n = signs->patterns[n].next) {
		size_t end = match_at(&signs->patterns[n], line, at);
		if (end &&
		    (signs->patterns[n].sign != SIGN_ADDRESS || address_port(text_from(line, at))))
			set |= 1U << in_context(signs->patterns[n].sign, line, at, end);
	}
	return set;
}

unsigned signs_of(const struct signs *signs, struct text line)
{
	if (!line.len)
		return 0;
	unsigned set = has_place(line) ? SIGN(PLACE) : 0;
	size_t n = signs->at_start[start_slot(byte_at(line, 0))];
	for (size_t end; n; n = signs->patterns[n].next)
		if ((end = match_at(&signs->patterns[n], line, 0)))
			set |= 1U << in_context(signs->patterns[n].sign, line, 0, end);
	for (size_t start = 0; start + ANCHOR <= line.len; start += STRETCH) {
		uint64_t left = filter_stretch(signs, line, start) & PASSES_ANY;
		for (; left; left &= left - 1)
			set |= signs_at(signs, line, start + (size_t)__builtin_ctzll(left) / 2);
	}
	return set & (SIGN(TALLY) | SIGN(EXIT)) ? set & ~SIGN(CLEAN) : set;
}

float signs_heat(unsigned set)
{
	bool aside = set & (SIGN(WARNING) | SIGN(COMMAND) | SIGN(ADVICE)) && !(set & SIGN(VERDICT));
	bool quoted = set & SIGN(SOURCE) && !(set & SIGN(PLACE));
	float share = aside || quoted ? 0.3F : 1;
	if (set & SIGN(PASS))
		share = 0.1F; /* a test's name may hold any word */
	for (size_t i = 0; i < COUNT(heats); i++)
		if (set & heats[i].signs)
			return share * heats[i].heat;
	return 0;
}

bool signs_show_failure(unsigned set)
{
	return set & (SIGN(VERDICT) | SIGN(TALLY) | SIGN(EXIT)) &&
	       signs_heat(set) >= SIGNS_CLEAR_HEAT;
}
