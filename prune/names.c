#include "prune/names.h"

#include "base/hash.h"

/* A shorter name is guessed as easily as it is read, and a longer one is data. */
#define NAME_LEAST 6
#define NAME_MOST 48
/* A word with more digits than `sha256ToBase64` is data: a time, a hash, or something encoded. */
#define DATA_DIGITS 6
#define EXTENSION_MOST 5
#define FIRST_SLOTS 512
/* Bytes that are looked at together: two bits for each fit a number. */
#define WINDOW 32

enum {
	LOWER = 1,
	UPPER = 2,
	DIGIT = 4,
	UNDERSCORE = 8,
	JOINER = 16, /* within a file's name */
	IN_WORD = LOWER | UPPER | DIGIT | UNDERSCORE,
};

#define CLASS(c)                                                                                   \
	((c) >= 'a' && (c) <= 'z'   ? LOWER                                                        \
	 : (c) >= 'A' && (c) <= 'Z' ? UPPER                                                        \
	 : (c) >= '0' && (c) <= '9' ? DIGIT                                                        \
	 : (c) == '_'               ? UNDERSCORE                                                   \
	 : (c) == '.' || (c) == '-' ? JOINER                                                       \
	                            : 0)
/* The lowest bit for a byte of a run, and that of the upper half if it is no small letter. */
#define WINDOW_BITS(c) ((CLASS(c) != 0) | (uint64_t)(CLASS(c) > LOWER) << WINDOW)
#define EACH_4(f, c) f(c), f((c) + 1), f((c) + 2), f((c) + 3)
#define EACH_16(f, c) EACH_4(f, c), EACH_4(f, (c) + 4), EACH_4(f, (c) + 8), EACH_4(f, (c) + 12)
#define EACH_32(f, c) EACH_16(f, c), EACH_16(f, (c) + 16)
#define EACH_PRINTABLE(f) [32] = EACH_32(f, 32), EACH_32(f, 64), EACH_32(f, 96)
static const unsigned char classes[256] = {EACH_PRINTABLE(CLASS)};
static const uint64_t window_bits[256] = {EACH_PRINTABLE(WINDOW_BITS)};

static unsigned class_at(struct text text, size_t at)
{
	return classes[(unsigned char)text.data[at]];
}

static unsigned classes_in(struct text text, size_t start)
{
	unsigned found = 0;
	for (size_t i = start; i < text.len; i++)
		found |= class_at(text, i);
	return found;
}

static uint32_t *slot_of(const struct name_set *set, struct text name, uint32_t hash)
{
	for (size_t at = hash;; at++) {
		uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
		if (!*slot || (set->names.items[*slot - 1].hash == hash &&
		               text_equals(set->names.items[*slot - 1].name, name)))
			return slot;
	}
}

static void grow(struct name_set *set)
{
	set->slot_count = set->slot_count ? set->slot_count * 4 : FIRST_SLOTS;
	set->slots = arena_alloc(set->arena, set->slot_count * sizeof(*set->slots));
	list_each (known, &set->names)
		*slot_of(set, known->name, known->hash) = (uint32_t)(known - set->names.items) + 1;
}

bool names_add(struct name_set *set, struct text name)
{
	if (set->names.len * 2 >= set->slot_count)
		grow(set);
	uint32_t hash = (uint32_t)hash_text(name, 0);
	uint32_t *slot = slot_of(set, name, hash);
	if (!*slot) {
		list_push(set->arena, &set->names, (struct counted_name){name, hash, 0});
		*slot = (uint32_t)set->names.len;
	}
	return set->names.items[*slot - 1].count++ == 0;
}

size_t names_count(const struct name_set *set, struct text name)
{
	uint32_t slot = set->slot_count ? *slot_of(set, name, (uint32_t)hash_text(name, 0)) : 0;
	return slot ? set->names.items[slot - 1].count : 0;
}

/* Not a word of a language, in any of its cases, and not data. `rest` is what follows its first. */
static bool is_identifier(struct text word, unsigned rest)
{
	unsigned all = rest | class_at(word, 0);
	size_t digits = 0;
	if ((all & (DIGIT | UNDERSCORE)) == DIGIT)
		for (size_t i = 1; i < word.len; i++)
			digits += class_at(word, i) == DIGIT;
	if (word.len > NAME_MOST || class_at(word, 0) == DIGIT || digits >= DATA_DIGITS)
		return false;
	return (all & (LOWER | UPPER)) &&
	       ((all & (DIGIT | UNDERSCORE)) || ((rest & UPPER) && (all & LOWER)));
}

static bool is_file_name(struct text run)
{
	size_t at = run.len;
	while (at && class_at(run, at - 1) == LOWER)
		at--;
	return at > 2 && at < run.len && run.len - at <= EXTENSION_MOST && run.data[at - 1] == '.';
}

/* A run is words with dots or dashes between them. `call` says that a parenthesis follows. */
static void add_run(struct name_set *set, struct text run, bool call)
{
	while (run.len && class_at(run, run.len - 1) == JOINER)
		run.len--;
	if (!call && run.len <= NAME_MOST && is_file_name(run)) {
		names_add(set, run);
		return;
	}
	for (size_t start = 0, end; start + NAME_LEAST <= run.len; start = end + 1) {
		for (end = start; end < run.len && class_at(run, end) & IN_WORD;)
			end++;
		struct text word = {run.data + start, end - start};
		if (word.len >= NAME_LEAST && is_identifier(word, classes_in(word, 1)))
			names_add(set, word);
	}
}

/* Adds the run that starts at `start` and goes on at least to `end`. Gives its end. */
static size_t add_run_at(struct name_set *set, struct text text, size_t start, size_t end)
{
	while (end < text.len && class_at(text, end))
		end++;
	while (start < end && class_at(text, start) == JOINER)
		start++;
	struct text run = {text.data + start, end - start};
	if (run.len < NAME_LEAST)
		return end;
	unsigned rest = classes_in(run, 1);
	if (rest & JOINER)
		add_run(set, run, end < text.len && text.data[end] == '(');
	else if (is_identifier(run, rest))
		names_add(set, run);
	return end;
}

/* Of the run whose last byte is before `end`. */
static size_t start_of_run(uint64_t in_run, size_t end)
{
	return (size_t)(63 - __builtin_clzll((~in_run & ((UINT64_C(1) << end) - 1)) << 1 | 1));
}

/*
 * Most runs are short, or only small letters, and no name is. A bit for each byte of a window finds
 * the others, where a branch for each byte would be guessed wrong at every word.
 */
static size_t add_window(struct name_set *set, struct text text, size_t at)
{
	size_t size = MIN(text.len - at, WINDOW);
	uint64_t bits = 0;
#pragma GCC unroll 8
	for (size_t i = size; i--;)
		bits = bits << 1 | window_bits[(unsigned char)text.data[at + i]];
	uint64_t in_run = (uint32_t)bits;
	uint64_t telling = bits >> WINDOW;
	/* A carry that starts at a telling byte comes out after its run. */
	uint64_t ends = ((in_run + telling) | telling) & ~in_run;
	for (int back = 1; back <= NAME_LEAST; back++)
		ends &= in_run << back;
	for (ends &= UINT32_MAX; ends; ends &= ends - 1) {
		size_t end = (size_t)__builtin_ctzll(ends);
		add_run_at(set, text, at + start_of_run(in_run, end), at + end);
	}
	if (!(in_run >> (WINDOW - 1)))
		return at + size;
	size_t start = start_of_run(in_run, WINDOW);
	return start ? at + start : add_run_at(set, text, at, at + WINDOW);
}

void names_add_all(struct name_set *set, struct text text)
{
	for (size_t at = 0; at < text.len;)
		at = add_window(set, text, at);
}
