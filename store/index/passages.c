#include "store/index/passages.h"

#include <string.h>

#define FENCE_MIN 3

static size_t count_leading(struct text text, char c)
{
	size_t count = 0;
	while (count < text.len && text.data[count] == c)
		count++;
	return count;
}

/* From 1 to HEADING_LEVELS, or 0 if the line is no heading. */
static size_t heading_level(struct text line)
{
	size_t level = count_leading(line, '#');
	return level <= HEADING_LEVELS && level < line.len && line.data[level] == ' ' ? level : 0;
}

static void enter_heading(struct passages *passages, size_t level, struct text line)
{
	struct text title = text_head(text_from(line, level), HEADING_MAX);
	memcpy(passages->headings[level - 1], title.data, title.len);
	passages->heading_lens[level - 1] = title.len;
	for (size_t below = level; below < HEADING_LEVELS; below++)
		passages->heading_lens[below] = 0;
}

/* The length of the fence with which a trimmed line opens a code block, or 0. */
static size_t opening_fence(struct text line)
{
	size_t len = MAX(count_leading(line, '`'), count_leading(line, '~'));
	return len >= FENCE_MIN && !text_contains(text_from(line, len), "`") ? len : 0;
}

/* The end of a passage that a heading or a fence ends within `text`, or 0. */
static size_t markdown_end(struct passages *passages, struct text text, struct passage *passage)
{
	bool has_body = passages->in_line;
	struct text rest = text;
	struct text line;
	if (passages->in_line)
		text_split(&rest, '\n', &line);
	for (size_t start = text.len - rest.len; text_split(&rest, '\n', &line);
	     start = text.len - rest.len) {
		line = text_without_bom(line);
		struct text trimmed = text_trim(line);
		size_t level = passages->fence ? 0 : heading_level(line);
		size_t fence = passages->fence ? 0 : opening_fence(trimmed);
		if (has_body && (level || fence))
			return start;
		if (passages->fence && trimmed.len >= passages->fence_len &&
		    count_leading(trimmed, passages->fence) == trimmed.len) {
			passages->fence = 0;
			return text.len - rest.len;
		}
		if (level) {
			enter_heading(passages, level, line);
			passage->heading = text.len - rest.len;
		} else if (fence) {
			passages->fence = trimmed.data[0];
			passages->fence_len = fence;
			passage->fenced = true;
		}
		has_body |= !level && trimmed.len;
	}
	return 0;
}

/*
 * How good the start of a line is as a cut: best after a blank line, and else by a hash of the
 * last letters before it. So a text that comes again, shifted or with other numbers, is soon cut
 * at the same places, and its passages are known for repeats without being read.
 */
static uint64_t merit_of(struct text before)
{
	enum {
		REACH = 32,
		LETTERS = 10
	};
	uint64_t hash = 0;
	size_t newlines = 0;
	size_t letters = 0;
	for (size_t back = 1; back <= REACH && letters < LETTERS; back++) {
		unsigned char c = (unsigned char)before.data[before.len - back];
		newlines += c == '\n' && !letters;
		letters += c > '9';
		hash = c > '9' ? (hash + c) * UINT64_C(0x9e3779b97f4a7c15) : hash;
	}
	return (uint64_t)(newlines > 1) << 63 | hash >> 1;
}

/* The best start of a line in the second half of a passage, or 0. */
static size_t best_line_start(struct text text)
{
	size_t best = 0;
	uint64_t most = 0;
	struct text rest = text_slice(text, PASSAGE_SIZE / 2, PASSAGE_SIZE);
	for (struct text line; text_split(&rest, '\n', &line);) {
		size_t start = (size_t)(line.data - text.data);
		uint64_t merit = merit_of(text_slice(text, 0, start));
		if (text.data[start - 1] == '\n' && merit >= most) {
			best = start;
			most = merit;
		}
	}
	return best;
}

/* For a text that is longer than a passage. */
static size_t natural_end(struct text text)
{
	size_t line = best_line_start(text);
	if (line)
		return line;
	for (const char *breaks = "\n ,\"/"; *breaks; breaks++)
		for (size_t end = PASSAGE_SIZE; end > PASSAGE_SIZE / 4; end--)
			if (text.data[end - 1] == *breaks)
				return end;
	return text_head(text, PASSAGE_SIZE).len;
}

struct passage passages_next(struct passages *passages, struct text rest)
{
	struct passage passage = {.fenced = passages->fence != 0};
	passage.size = rest.len > PASSAGE_SIZE ? natural_end(rest) : rest.len;
	if (passages->markdown) {
		size_t end = markdown_end(passages, text_slice(rest, 0, passage.size), &passage);
		passage.size = end ? end : passage.size;
	}
	passages->in_line = rest.data[passage.size - 1] != '\n';
	return passage;
}

void passages_add_headings(const struct passages *passages, struct buf *out)
{
	for (size_t i = 0; i < HEADING_LEVELS; i++) {
		if (passages->heading_lens[i]) {
			buf_add_char(out, '\n');
			buf_add(out,
			        (struct text){passages->headings[i], passages->heading_lens[i]});
		}
	}
}
