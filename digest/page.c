#include "digest/page.h"

#include "digest/clean.h"

#include <inttypes.h>
#include <string.h>

enum {
	RUN_BLANKS = 3,     /* more blank lines than these cost as much as a new number */
	LARGEST_JOINT = 32, /* the most that closing a gap can save */
	NOTED_REPEATS = 8,  /* fewer lines alike are not worth a note */
	NOTES_SHARE = 32,   /* of the budget, if most of the text is such lines */
};

struct digest_page page_new(struct arena *arena, line_list lines, bool numbered, size_t budget)
{
	size_t repeats = 0;
	for (size_t i = 1; i < lines.len; i++)
		repeats += lines.items[i].shape == lines.items[i - 1].shape;
	size_t notes = numbered && repeats > lines.len / 2 ? budget / NOTES_SHARE : 0;
	return (struct digest_page){
		.lines = lines,
		.shown = arena_alloc(arena, lines.len * sizeof(uint16_t)),
		.order = arena_resize(arena, NULL, lines.len * sizeof(uint16_t)),
		.numbered = numbered,
		.room = budget - notes,
		.room_for_notes = notes,
	};
}

static size_t digits(int64_t number)
{
	size_t size = 0;
	for (int64_t power = 1; power <= number; power *= 10)
		size++;
	return size;
}

/* The line at this place among those that are shown, or NULL if that is outside them. */
static const struct pool_line *shown_at(const struct digest_page *page, size_t place)
{
	return place < page->count ? &page->lines.items[page->order[place]] : NULL;
}

/* Where line `i` is, or would be, among those that are shown. */
static size_t place_of(const struct digest_page *page, size_t i)
{
	size_t low = 0;
	for (size_t high = page->count; low < high;) {
		size_t middle = (low + high) / 2;
		if (page->order[middle] < i)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The lines of the text between these two. `above` is NULL for the start. */
static int64_t gap_of(const struct pool_line *above, const struct pool_line *line)
{
	return line->number - (above ? above->number : 0) - 1;
}

/* Whether a line goes on from the one above, with no number of its own. */
static bool continues(const struct pool_line *above, const struct pool_line *line)
{
	return above && line->blanks <= RUN_BLANKS && gap_of(above, line) == line->blanks;
}

/* The bytes of what stands between two lines. `line` is NULL for the end. */
static size_t joint_size(const struct pool_line *above, const struct pool_line *line)
{
	if (!line)
		return 0;
	if (continues(above, line))
		return line->blanks;
	int64_t gap = gap_of(above, line);
	return strlen("@\n") + digits(line->number) + (gap ? strlen(" ( cut)") + digits(gap) : 0);
}

static void write_joint(const struct pool_line *above, const struct pool_line *line,
                        struct buf *out)
{
	int64_t gap = gap_of(above, line);
	if (continues(above, line))
		buf_add(out, (struct text){"\n\n\n", line->blanks});
	else if (gap)
		buf_printf(out, "@%" PRId64 " (%" PRId64 " cut)\n", line->number, gap);
	else
		buf_printf(out, "@%" PRId64 "\n", line->number);
}

/* Such a line is indented, so that it is not taken for a number of ours. */
static bool looks_like_number(struct text text)
{
	return text.len > 1 && text.data[0] == '@' && ascii_is_digit(text.data[1]);
}

/* How many lines that are not shown follow a shown one without a break, and have its shape. */
static size_t repeats_after(const struct digest_page *page, size_t i)
{
	const struct pool_line *line = &page->lines.items[i];
	size_t n = 1;
	while (i + n < page->lines.len && line[n].shape == line->shape && !page->shown[i + n] &&
	       line[n].number == line->number + (int64_t)n)
		n++;
	return n - 1;
}

bool page_show(struct digest_page *page, size_t i, size_t len)
{
	size_t before = page->shown[i];
	if (len <= before || len - before > page->room + LARGEST_JOINT)
		return false;
	const struct pool_line *line = &page->lines.items[i];
	size_t place = place_of(page, i);
	size_t available = page->room + before;
	size_t needed = len + !before;
	if (!before && page->numbered) {
		const struct pool_line *above = shown_at(page, place - 1);
		const struct pool_line *below = shown_at(page, place);
		available += joint_size(above, below);
		needed += joint_size(above, line) + looks_like_number(line->text) +
		          joint_size(line, below);
	}
	if (needed > available)
		return false;
	if (!before) {
		uint16_t *at = page->order + place;
		memmove(at + 1, at, (page->count++ - place) * sizeof *at);
		*at = (uint16_t)i;
	}
	page->shown[i] = (uint16_t)len;
	page->room = available - needed;
	return true;
}

static void write_line(const struct digest_page *page, size_t i, struct buf *out)
{
	const struct pool_line *line = &page->lines.items[i];
	if (page->numbered && looks_like_number(line->text))
		buf_add_char(out, ' ');
	digest_add_cut(out, page->numbered ? line->text : text_trim(line->text), page->shown[i]);
	buf_add_char(out, '\n');
}

/* Says where lines alike follow line `i`, if that fits in `room`. Gives the bytes that it took. */
static size_t write_note(const struct digest_page *page, size_t i, size_t room, struct buf *out)
{
	size_t start = out->len;
	int64_t number = page->lines.items[i].number;
	size_t repeats = repeats_after(page, i);
	if (repeats >= NOTED_REPEATS)
		buf_printf(out, "@%" PRId64 "-%" PRId64 " alike\n", number + 1,
		           number + (int64_t)repeats);
	if (out->len - start > room)
		out->len = start;
	return out->len - start;
}

void page_write(const struct digest_page *page, struct buf *out)
{
	size_t room = page->room + page->room_for_notes;
	for (size_t place = 0; place < page->count; place++) {
		size_t i = page->order[place];
		if (page->numbered)
			write_joint(shown_at(page, place - 1), shown_at(page, place), out);
		write_line(page, i, out);
		if (page->numbered)
			room -= write_note(page, i, room, out);
	}
}
