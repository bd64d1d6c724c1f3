/* Most changes to bytes only break JSON. These change a tree, and so reach what reads it. */
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

#define STRING_GROWTH 64

struct place {
	cJSON *parent;
	cJSON *value;
};

typedef LIST(struct place) place_list;

static const char *const odd_values[] = {
	"null", "true",   "false", "0",    "-1",   "1e300", "9223372036854775807",   "-9e18",
	"\"\"", "[null]", "[]",    "[{}]", "[[]]", "{}",    "\"\\u0000\\ud800\\n\"", "[\"a\"]",
};

static size_t pick(unsigned *seed, size_t count)
{
	return (size_t)rand_r(seed) % count;
}

static void gather(struct arena *arena, cJSON *parent, place_list *places)
{
	for (cJSON *value = parent->child; value; value = value->next) {
		list_push(arena, places, (struct place){parent, value});
		gather(arena, value, places);
	}
}

static struct text mutated(struct arena *arena, struct text text)
{
	struct buf bytes = {.arena = arena};
	buf_add(&bytes, text.len ? text : TEXT("a"));
	buf_reserve(&bytes, STRING_GROWTH);
	bytes.len = LLVMFuzzerMutate((uint8_t *)bytes.data, bytes.len, bytes.len + STRING_GROWTH);
	buf_string(&bytes);
	return buf_text(&bytes);
}

static void change(struct arena *arena, const place_list *places, unsigned *seed)
{
	struct error ignored;
	struct place place = places->items[pick(seed, places->len)];
	const cJSON *other = json_add_copy(json_new_array(arena), NULL,
	                                   places->items[pick(seed, places->len)].value);
	const char *key = place.value->string;
	json_own(arena, cJSON_DetachItemViaPointer(place.parent, place.value));
	switch (pick(seed, 10)) {
	case 0:
		break;
	case 1:
	case 2:
		other = json_parse(arena, text_of(odd_values[pick(seed, COUNT(odd_values))]),
		                   &ignored);
		json_add_copy(place.parent, key, other);
		break;
	case 3:
		json_add_copy(place.parent, key, other);
		break;
	case 4:
		json_add_copy(place.parent, key, place.value);
		json_add_copy(place.parent, key ? mutated(arena, TEXT("")).data : NULL, other);
		break;
	default:
		json_add_text(place.parent, key, mutated(arena, json_as_text(place.value)));
	}
}

size_t fuzz_mutate_json(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	struct arena arena = {0};
	struct error ignored;
	struct text input = {(const char *)data, size};
	size_t start = pick(&seed, size + 1);
	while (start && data[start - 1] != '\n')
		start--;
	struct text line = text_from(input, start);
	line = text_slice(line, 0, text_find(line, TEXT("\n")));

	place_list places = {0};
	struct buf out = {.arena = &arena};
	cJSON *tree = pick(&seed, 4) ? json_parse(&arena, line, &ignored) : NULL;
	if (tree)
		gather(&arena, tree, &places);
	if (places.len) {
		change(&arena, &places, &seed);
		buf_add(&out, text_slice(input, 0, start));
		json_print_exact(&out, tree);
		buf_add(&out, text_from(input, start + line.len));
	}
	bool fits = out.len && out.len <= most;
	if (fits)
		memcpy(data, out.data, out.len);
	arena_free(&arena);
	return fits ? out.len : LLVMFuzzerMutate(data, size, most);
}
