/* Marks are numbered in the order of the text, so a mark says nothing about its value. */
#include "base/redact/rules.h"

#include <string.h>

enum {
	KIND_LIMIT = 24,        /* bytes of a kind */
	KINDS_LIMIT = 256,      /* more than we have; a text can make up others */
	NUMBER_DIGITS = 12,     /* far from overflow */
	MARK_LIMIT = 48,        /* the longest that these allow */
	FIRST_CAPACITY = 16,    /* a power of two */
	VALUES_LIMIT = 1 << 16, /* remembered, in 2 MB; each later one counts as new */
};

struct mark_kind {
	struct text name;
	int64_t last; /* the highest number in use */
};

struct mark_value {
	uint64_t identity;
	int64_t number : 48; /* 0 in a free slot */
	int64_t kind : 16;
};

size_t mark_length(struct window w, const char *at)
{
	if (!text_starts_with(between(at, w.end), REDACT_MARK))
		return 0;
	const char *end = window_skip_word(w, at + strlen(REDACT_MARK), "-", KIND_LIMIT);
	if (window_at(w, end, 0) == '#')
		end = window_skip_word(w, end + 1, "", NUMBER_DIGITS);
	return window_at(w, end, 0) == ']' ? (size_t)(end + 1 - at) : 0;
}

bool mark_surrounds(struct window w, const char *at)
{
	const char *start = at, *floor = at - MIN(at - w.start, MARK_LIMIT);
	if (!memchr(floor, '[', (size_t)(at - floor)))
		return false;
	while (start > floor && !byte_in(*--start, "[] \n"))
		continue;
	return start < at && start + mark_length(w, start) > at;
}

static struct mark_kind *kind_named(struct marks *marks, struct text name)
{
	list_each (kind, &marks->kinds)
		if (text_equals(kind->name, name))
			return kind;
	list_push(marks->arena, &marks->kinds,
	          (struct mark_kind){.name = arena_text(marks->arena, name)});
	return &marks->kinds.items[marks->kinds.len - 1];
}

void marks_reserve(struct marks *marks, struct text mark)
{
	struct text rest = text_slice(mark, strlen(REDACT_MARK), mark.len - 1), name;
	int64_t number = 1;
	if (marks->kinds.len >= KINDS_LIMIT || rest.len > KIND_LIMIT + 1 + NUMBER_DIGITS ||
	    !text_split(&rest, '#', &name) || (rest.len && !text_to_int(rest, &number)))
		return;
	struct mark_kind *kind = kind_named(marks, name);
	kind->last = MAX(kind->last, number);
}

static struct mark_value *slot_of(const struct marks *marks, uint64_t identity)
{
	size_t at = identity & (marks->capacity - 1);
	while (marks->values[at].number && marks->values[at].identity != identity)
		at = (at + 1) & (marks->capacity - 1);
	return &marks->values[at];
}

static void grow(struct marks *marks)
{
	struct marks old = *marks;
	marks->capacity = MAX(2 * old.capacity, (size_t)FIRST_CAPACITY);
	marks->values = arena_alloc(marks->arena, marks->capacity * sizeof(*marks->values));
	for (size_t i = 0; i < old.capacity; i++)
		if (old.values[i].number)
			*slot_of(marks, old.values[i].identity) = old.values[i];
	arena_release(marks->arena, old.values);
}

void marks_write(struct marks *marks, const struct secret *secret, struct buf *out)
{
	if (2 * marks->count >= marks->capacity && marks->count < VALUES_LIMIT)
		grow(marks);
	struct mark_value *slot = slot_of(marks, secret->identity), value = *slot;
	if (!value.number) {
		struct mark_kind *kind = kind_named(marks, text_of(secret->kind));
		value = (struct mark_value){secret->identity, ++kind->last,
		                            kind - marks->kinds.items};
		if (marks->count < VALUES_LIMIT) {
			*slot = value;
			marks->count++;
		}
	}
	buf_add(out, TEXT(REDACT_MARK));
	buf_add(out, marks->kinds.items[value.kind].name);
	char ending[sizeof("#]") + 2 * sizeof(value)], *at = ending + sizeof(ending);
	*--at = ']';
	if (value.number > 1) { /* printf would take longer than finding the secret */
		for (int64_t rest = value.number; rest; rest /= 10)
			*--at = (char)('0' + rest % 10);
		*--at = '#';
	}
	buf_add(out, between(at, ending + sizeof(ending)));
}
