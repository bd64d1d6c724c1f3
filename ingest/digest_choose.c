#include "ingest/digest_choose.h"

#include "ingest/digest_clean.h"
#include "ingest/digest_signs.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	SHORT_LINE = 160,    /* characters other than spaces; the rest has to earn its place */
	LONG_LINE = 600,     /* bytes */
	RUN_BLANKS = 3,      /* more blank lines than these cost as much as a new number */
	LINE_OVERHEAD = 12,  /* added to a line's size in ranking, so that scraps do not lead */
	ROUTINE_REPEATS = 8, /* so many lines of one shape are collapsed */
	FAILURE_REPEATS = 40,
	END_LINES = 2,
	SUMMARY_LINES = 2,
};

#define REST_SHARE 0.1F      /* of a line's value lies past SHORT_LINE */
#define NEIGHBOUR_SHARE 0.3F /* of its rank passes to the lines beside it, to keep blocks whole */
#define ERRORS_FLOOR 0.1F    /* of the best value, below which a line explains nothing */

/* The first part of a line, or more of it. */
struct offer {
	float rank;
	uint16_t index;
	uint16_t len;
};

struct slot {
	uint16_t shown; /* bytes */
	bool said;      /* this text is shown, here or in a later line */
};

struct page {
	line_list lines;
	struct slot *slots;
	enum choice choice;
	size_t room;
};

static size_t short_length(struct text text)
{
	if (text.len <= SHORT_LINE)
		return text.len;
	size_t at = 0;
	for (size_t seen = 0; at < text.len; at++)
		if (text.data[at] != ' ' && (text.data[at] & 0xc0) != 0x80 && seen++ == SHORT_LINE)
			break;
	return MIN(text.len, at + strlen("…"));
}

static size_t number_size(int64_t number)
{
	size_t size = strlen("@\n");
	for (; number; number /= 10)
		size++;
	return size;
}

/* Whether a line goes on from the one before it, with no number of its own. */
static bool continues(const struct page *page, size_t i)
{
	const struct line *line = &page->lines.items[i];
	return i && page->slots[i - 1].shown && line->blanks <= RUN_BLANKS &&
	       line[-1].number + line->blanks + 1 == line->number;
}

/* Such a line is indented, so that it is not taken for a number of ours. */
static bool looks_like_number(struct text text)
{
	return text.len > 1 && text.data[0] == '@' && ascii_is_digit(text.data[1]);
}

/* How many lines that are not shown follow a shown one without a break, and have its shape. */
static size_t repeats_after(const struct page *page, size_t i)
{
	const struct line *line = &page->lines.items[i];
	size_t n = 1;
	while (i + n < page->lines.len && line[n].shape == line->shape &&
	       !page->slots[i + n].shown && line[n].number == line->number + (int64_t)n)
		n++;
	return n - 1;
}

static size_t size_of(const struct page *page, size_t i)
{
	if (i >= page->lines.len || !page->slots[i].shown)
		return 0;
	const struct line *line = &page->lines.items[i];
	size_t size = page->slots[i].shown + 1U;
	if (page->choice == CHOOSE_ERRORS)
		return size;
	return size + looks_like_number(line->text) +
	       (continues(page, i) ? line->blanks : number_size(line->number));
}

static void take(struct page *page, size_t i, size_t len)
{
	struct slot *slot = &page->slots[i];
	uint16_t shown = slot->shown;
	if (len <= shown)
		return;
	size_t available = page->room + size_of(page, i) + size_of(page, i + 1);
	slot->shown = (uint16_t)len;
	size_t needed = size_of(page, i) + size_of(page, i + 1);
	if (needed > available) {
		slot->shown = shown;
		return;
	}
	page->room = available - needed;
	page->slots[page->lines.items[i].first].said = true;
}

/* Takes as much of a line as fits in a share of the room. */
static void take_within(struct page *page, size_t i, size_t share)
{
	size_t len = short_length(page->lines.items[i].text);
	if (len <= page->room / share || page->room / share >= LINE_OVERHEAD)
		take(page, i, MIN(len, page->room / share));
}

static void take_end_and_summary(struct page *page)
{
	size_t summaries = 0;
	for (size_t i = page->lines.len; i-- && summaries < SUMMARY_LINES;) {
		const struct line *line = &page->lines.items[i];
		bool summary = line->signs & (SIGN(TALLY) | SIGN(SUMMARY)) &&
		               line->alike < ROUTINE_REPEATS && page->lines.len - i < 50;
		summaries += summary;
		if ((summary || page->lines.len - i <= END_LINES) && !page->slots[line->first].said)
			take_within(page, i, page->choice == CHOOSE_SUCCESS ? 4 : 12);
	}
}

static float success_value(line_list lines, size_t i)
{
	const struct line *line = &lines.items[i];
	float value = 1 / (float)(lines.len - i) + 0.2F / (float)(1 + i * i) + line->heat / 4;
	if (line->signs & (SIGN(WARNING) | SIGN(SUMMARY) | SIGN(CLEAN)))
		value += 0.15F;
	if (line->signs & (SIGN(PASS) | SIGN(CHORE)))
		value /= 4;
	return value / (float)line->alike;
}

static int by_rank(const void *left, const void *right)
{
	const struct offer *a = left;
	const struct offer *b = right;
	if (a->rank != b->rank)
		return a->rank < b->rank ? 1 : -1;
	return a->index != b->index ? a->index - b->index : a->len - b->len;
}

static float value_of(const struct page *page, size_t i)
{
	return page->choice == CHOOSE_SUCCESS ? success_value(page->lines, i)
	                                      : page->lines.items[i].value;
}

/* Up to two for each line, best first. Gives their number. */
static size_t make_offers(const struct page *page, struct offer *offers)
{
	size_t lines = page->lines.len;
	size_t count = lines;
	for (size_t i = 0; i < lines; i++) {
		struct text text = page->lines.items[i].text;
		size_t len = short_length(text);
		size_t whole = MIN(text.len, LONG_LINE);
		float value = value_of(page, i);
		float size = page->choice == CHOOSE_ERRORS ? 1 : (float)(len + LINE_OVERHEAD);
		offers[i] = (struct offer){value / size, (uint16_t)i, (uint16_t)len};
		if (whole > len)
			offers[count++] = (struct offer){value * REST_SHARE / (float)whole,
			                                 (uint16_t)i, (uint16_t)whole};
	}
	for (size_t i = 1; i < lines && page->choice == CHOOSE_FAILURE; i++) {
		offers[i].rank = MAX(offers[i].rank, offers[i - 1].rank * NEIGHBOUR_SHARE);
		struct offer *above = &offers[lines - 1 - i];
		above->rank = MAX(above->rank, above[1].rank * NEIGHBOUR_SHARE);
	}
	qsort(offers, count, sizeof *offers, by_rank);
	return count;
}

static bool is_repeat(const struct page *page, size_t i, const uint16_t *shapes_shown)
{
	const struct line *line = &page->lines.items[i];
	if (page->slots[i].shown)
		return false;
	if (page->slots[line->first].said)
		return true;
	bool routine = line->heat == 0 && !(line->signs & (SIGN(PLACE) | SIGN(ITEM)));
	if (page->choice != CHOOSE_FAILURE)
		return *shapes_shown >= (line->alike < ROUTINE_REPEATS ? ROUTINE_REPEATS : 1);
	return line->alike >= (routine ? FAILURE_REPEATS : 4 * FAILURE_REPEATS) &&
	       *shapes_shown >= (routine ? 2 : ROUTINE_REPEATS);
}

static void take_offers(struct page *page, struct arena *arena)
{
	struct offer *offers = arena_alloc(arena, 2 * page->lines.len * sizeof *offers);
	uint16_t shapes_shown[1 << 11] = {0};
	size_t count = make_offers(page, offers);
	for (size_t n = 0; n < count; n++) {
		size_t i = offers[n].index;
		uint16_t *shown = &shapes_shown[page->lines.items[i].shape >> 21];
		if (page->choice == CHOOSE_ERRORS && offers[n].rank < offers[0].rank * ERRORS_FLOOR)
			break;
		if (is_repeat(page, i, shown))
			continue;
		take(page, i, offers[n].len);
		if (n == 0)
			take_within(page, i, 2);
		*shown += page->slots[i].shown > 0;
	}
}

static void write_page(struct page *page, struct buf *out)
{
	for (size_t i = 0; i < page->lines.len; i++) {
		const struct line *line = &page->lines.items[i];
		if (!page->slots[i].shown)
			continue;
		if (page->choice == CHOOSE_ERRORS) {
			digest_add_cut(out, text_trim(line->text), page->slots[i].shown);
			buf_add_char(out, '\n');
			continue;
		}
		if (continues(page, i))
			buf_printf(out, "%.*s", line->blanks, "\n\n\n");
		else
			buf_printf(out, "@%" PRId64 "\n", line->number);
		buf_add_string(out, looks_like_number(line->text) ? " " : "");
		digest_add_cut(out, line->text, page->slots[i].shown);
		buf_add_char(out, '\n');
		size_t repeats = repeats_after(page, i);
		if (repeats < ROUTINE_REPEATS)
			continue;
		size_t start = out->len;
		buf_printf(out, "@%" PRId64 "-%" PRId64 " alike\n", line->number + 1,
		           line->number + (int64_t)repeats);
		if (out->len - start > page->room)
			out->len = start;
		page->room -= out->len - start;
	}
}

void digest_choose(line_list lines, enum choice choice, size_t budget, struct buf *out)
{
	struct arena arena = {0};
	struct page page = {lines, arena_alloc(&arena, lines.len * sizeof *page.slots), choice,
	                    budget};
	if (choice != CHOOSE_ERRORS)
		take_end_and_summary(&page);
	take_offers(&page, &arena);
	write_page(&page, out);
	arena_free(&arena);
}
