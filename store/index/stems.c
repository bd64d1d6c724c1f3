#include "store/index/stems.h"

#include "base/hash.h"
#include "store/index/stems_irregular.txt.h"

#include <libstemmer.h>
#include <stdlib.h>
#include <utf8proc.h>

/* A longer run of letters is a name or noise, and has no other forms. */
#define INFLECTED_MAX 32

struct irregular {
	struct text form;
	struct text base;
};

struct stems {
	struct sb_stemmer *english;
	struct sb_stemmer *russian;
	LIST(struct irregular) irregulars; /* sorted by form */
	struct buf folded;
};

static void free_stemmers(void *object)
{
	sb_stemmer_delete(((struct stems *)object)->english);
	sb_stemmer_delete(((struct stems *)object)->russian);
}

static int compare_forms(const void *a, const void *b)
{
	struct text first = ((const struct irregular *)a)->form;
	struct text second = ((const struct irregular *)b)->form;
	int order = (int)first.len - (int)second.len;
	for (size_t i = 0; !order && i < first.len; i++)
		order = first.data[i] - second.data[i];
	return order;
}

struct stems *stems_new(struct arena *arena)
{
	struct stems *stems = arena_alloc(arena, sizeof(*stems));
	stems->english = sb_stemmer_new("english", NULL);
	stems->russian = sb_stemmer_new("russian", NULL);
	if (!stems->english || !stems->russian)
		error_fatal("out of memory");
	arena_defer(arena, free_stemmers, stems);
	stems->folded.arena = arena;

	struct text rest = TEXT(STEMS_IRREGULAR_TXT);
	for (struct text line, base;
	     text_split(&rest, '\n', &line) && text_split(&line, ' ', &base);)
		for (struct text form; text_split(&line, ' ', &form);)
			list_push(arena, &stems->irregulars, (struct irregular){form, base});
	qsort(stems->irregulars.items, stems->irregulars.len, sizeof(struct irregular),
	      compare_forms);
	return stems;
}

struct text stems_fold(struct stems *stems, struct text word)
{
	bool ascii = true;
	for (size_t i = 0; i < word.len; i++)
		ascii &= (unsigned char)word.data[i] < 0x80;
	utf8proc_uint8_t *mapped = NULL;
	if (!ascii) {
		utf8proc_ssize_t len = utf8proc_map((const utf8proc_uint8_t *)word.data,
		                                    (utf8proc_ssize_t)word.len, &mapped,
		                                    UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE |
		                                            UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK);
		word = (struct text){(const char *)mapped, (size_t)MAX(len, 0)};
	}
	stems->folded.len = 0;
	char *out = buf_reserve(&stems->folded, word.len);
	for (size_t i = 0; i < word.len; i++) {
		char c = word.data[i];
		if (ascii_is_alnum(c) || (unsigned char)c >= 0x80 || c == '+' || c == '#')
			out[stems->folded.len++] = ascii_lower(c);
	}
	free(mapped);
	return text_head(buf_text(&stems->folded), STEM_MAX);
}

struct text stems_find(struct stems *stems, struct text folded)
{
	if (folded.len < 3 || folded.len > INFLECTED_MAX)
		return folded;
	for (size_t i = 0; i < folded.len; i++)
		if (ascii_is_digit(folded.data[i]))
			return folded;
	const struct irregular *irregular =
		bsearch(&(struct irregular){.form = folded}, stems->irregulars.items,
	                stems->irregulars.len, sizeof(*irregular), compare_forms);
	if (irregular)
		folded = irregular->base;
	bool cyrillic = ((unsigned char)folded.data[0] & 0xfe) == 0xd0;
	struct sb_stemmer *stemmer = cyrillic ? stems->russian : stems->english;
	const sb_symbol *stem =
		sb_stemmer_stem(stemmer, (const sb_symbol *)folded.data, (int)folded.len);
	if (!stem)
		error_fatal("out of memory");
	return (struct text){(const char *)stem, (size_t)sb_stemmer_length(stemmer)};
}

struct text stems_next_form(struct stems *stems, struct text stem, size_t *at)
{
	for (; *at < stems->irregulars.len; ++*at) {
		const struct irregular *irregular = &stems->irregulars.items[*at];
		if (stem.len && irregular->base.data[0] == stem.data[0] &&
		    text_equals(stems_find(stems, irregular->form), stem))
			return stems->irregulars.items[(*at)++].form;
	}
	return (struct text){0};
}

/* Snowball tells no version. Its releases differ in their languages, and on these words. */
uint64_t stems_fingerprint(void)
{
	struct text probes = TEXT("added evening pasted university organization emergency lateral "
	                          "international geologist skis vying herring generously "
	                          "ёлками соединения важнейшие");
	struct arena arena = {0};
	struct stems *stems = stems_new(&arena);
	uint64_t hash = hash_text(TEXT(STEMS_IRREGULAR_TXT), 0);
	hash = hash_text(text_of(utf8proc_version()), hash);
	hash = hash_text(text_of(utf8proc_unicode_version()), hash);
	for (const char **language = sb_stemmer_list(); *language; language++)
		hash = hash_text(text_of(*language), hash);
	for (struct text word; text_split(&probes, ' ', &word);)
		hash = hash_text(stems_find(stems, word), hash);
	arena_free(&arena);
	return hash;
}
