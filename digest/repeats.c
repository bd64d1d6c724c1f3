#include "digest/repeats.h"

#include "base/lanes.h"

#define START_BYTES 10 /* about a word and a half */

struct repeat_group {
	uint32_t key;
	uint16_t count;
	uint16_t first;
};

struct repeat_groups {
	struct repeat_group *slots;
	size_t mask;
};

static struct repeat_groups groups_new(struct arena *arena, size_t most)
{
	size_t size = 2;
	while (size < 2 * most)
		size *= 2;
	return (struct repeat_groups){arena_alloc(arena, size * sizeof(struct repeat_group)),
	                              size - 1};
}

static struct repeat_group *group_of(struct repeat_groups groups, uint32_t key)
{
	size_t at = key >> 16;
	while (groups.slots[at & groups.mask].count && groups.slots[at & groups.mask].key != key)
		at++;
	return &groups.slots[at & groups.mask];
}

static struct repeat_group *group_join(struct repeat_groups groups, uint32_t key, size_t index)
{
	struct repeat_group *group = group_of(groups, key);
	if (!group->count)
		*group = (struct repeat_group){key, 0, (uint16_t)index};
	group->count++;
	return group;
}

static struct text message_of(const struct pool_line *line)
{
	return text_from(line->text, line->stamp);
}

static uint32_t start_of(const struct pool_line *line)
{
	uint32_t key = 0;
	size_t taken = 0;
	for (size_t at = line->stamp; at < line->text.len && taken < START_BYTES; at += LANES) {
		const char *bytes = line->text.data + at;
		unsigned letters =
			lanes_bits(lanes_alpha(lanes_padded(bytes, line->text.len - at)));
		for (; letters && taken < START_BYTES; letters &= letters - 1, taken++)
			key = key * 33 + (unsigned char)bytes[__builtin_ctz(letters)];
	}
	return key * 0x9e3779b1U;
}

const struct repeats *repeats_find(struct arena *arena, line_list lines)
{
	struct repeats *repeats = arena_alloc(arena, lines.len * sizeof(*repeats));
	struct repeat_groups shapes = groups_new(arena, lines.len);
	struct repeat_groups starts = groups_new(arena, lines.len);
	struct repeat_groups texts = groups_new(arena, lines.len);
	for (size_t i = 0; i < lines.len; i++) {
		struct pool_line *line = &lines.items[i];
		repeats[i].start = start_of(line);
		repeats[i].nth_start = group_join(starts, repeats[i].start, i)->count;
		repeats[i].nth_alike = group_join(shapes, line->shape, i)->count;
		uint16_t first = group_join(texts, line->hash, i)->first;
		bool same = text_equals(message_of(&lines.items[first]), message_of(line));
		line->first = same ? first : (uint16_t)i;
	}
	for (size_t i = 0; i < lines.len; i++) {
		lines.items[i].alike = group_of(shapes, lines.items[i].shape)->count;
		repeats[i].same_start = group_of(starts, repeats[i].start)->count;
	}
	return repeats;
}
