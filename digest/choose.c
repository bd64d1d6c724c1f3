#include "digest/choose.h"

#include "digest/clean.h"
#include "digest/signs.h"
#include "digest/words.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
	SHORT_LINE = 160,     /* characters other than spaces; the rest has to earn its place */
	LONG_LINE = 600,      /* bytes */
	RUN_BLANKS = 3,       /* more blank lines than these cost as much as a new number */
	LINE_OVERHEAD = 12,   /* added to a line's size in ranking, so that scraps do not lead */
	ROUTINE_REPEATS = 8,  /* so many lines of one shape are collapsed */
	FAILURE_REPEATS = 40, /* likewise near a failure, whose lists are long */
	SHAPE_BITS = 11,
	PASSAGE_ROOM = 1800, /* what headlines leave for the usual passage of a failure */
};

/* Shares of a line's rank. */
#define SEED_SHARE 0.3F      /* if it would stand alone, where it says less and needs a number */
#define REST_SHARE 0.1F      /* for what lies past SHORT_LINE */
#define NEIGHBOUR_SHARE 0.4F /* for the lines beside it, so that passages stay whole */
#define ERRORS_FLOOR 0.1F    /* below this share of the best, a line explains nothing */
#define HEADLINE_FLOOR 0.15F /* likewise */

#define NOISE_RANK 1e-6F   /* a line below this is left out even if there is room */
#define HEADLINE_NEWS 0.4F /* the share of a headline's words that no other may have */

enum offer_kind {
	OFFER_JOIN, /* a line, if it adds to a passage */
	OFFER_SEED, /* a line that starts a passage */
	OFFER_REST, /* more of a long line */
	OFFER_KINDS,
};

struct offer {
	float rank;
	uint16_t index;
	uint16_t kind;
};

struct slot {
	float rank;     /* value for each byte */
	uint16_t len;   /* of its first part */
	uint16_t shown; /* bytes */
	bool said;      /* this text is shown, here or in a later line */
};

struct page {
	line_list lines;
	struct slot *slots;
	enum choice choice;
	size_t room;
	uint16_t shapes_shown[1 << SHAPE_BITS];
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

static uint16_t *shown_alike(struct page *page, size_t i)
{
	return &page->shapes_shown[page->lines.items[i].shape >> (32 - SHAPE_BITS)];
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
	*shown_alike(page, i) += !shown;
	page->slots[page->lines.items[i].first].said = true;
}

/* Takes as much of a line as fits in a share of the room. */
static void take_within(struct page *page, size_t i, size_t share)
{
	size_t len = page->slots[i].len;
	if (len <= page->room / share || page->room / share >= LINE_OVERHEAD)
		take(page, i, MIN(len, page->room / share));
}

/* The last few lines that have one of these signs, or any last lines for no signs. */
static void take_last(struct page *page, unsigned signs, size_t count)
{
	for (size_t i = page->lines.len; i-- && count;) {
		const struct line *line = &page->lines.items[i];
		if (signs && (!(line->signs & signs) || line->alike >= ROUTINE_REPEATS))
			continue;
		if (!page->slots[line->first].said)
			take_within(page, i, page->choice == CHOOSE_SUCCESS ? 4 : 10);
		count--;
	}
}

static void take_end_and_summary(struct page *page)
{
	take_last(page, 0, 1);
	if (page->choice == CHOOSE_FAILURE) {
		take_last(page, SIGN(EXIT), 1);
		take_last(page, SIGN(TALLY), 2);
	}
	take_last(page, SIGN(SUMMARY), 1);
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
	return a->index != b->index ? a->index - b->index : a->kind - b->kind;
}

static void rank_lines(struct page *page)
{
	struct slot *slots = page->slots;
	size_t count = page->lines.len;
	for (size_t i = 0; i < count; i++) {
		const struct line *line = &page->lines.items[i];
		float value = page->choice == CHOOSE_SUCCESS ? success_value(page->lines, i)
		                                             : line->value;
		slots[i].len = (uint16_t)short_length(line->text);
		slots[i].rank = value / (float)(slots[i].len + LINE_OVERHEAD);
	}
	for (size_t i = 1; i < count && page->choice == CHOOSE_FAILURE; i++) {
		slots[i].rank = MAX(slots[i].rank, slots[i - 1].rank * NEIGHBOUR_SHARE);
		struct slot *above = &slots[count - 1 - i];
		above->rank = MAX(above->rank, above[1].rank * NEIGHBOUR_SHARE);
	}
}

/* Best first. Gives their number. */
static size_t make_offers(const struct page *page, struct offer *offers)
{
	static const float shares[OFFER_KINDS] = {1, SEED_SHARE, REST_SHARE};
	float floor = NOISE_RANK;
	for (size_t i = 0; i < page->lines.len && page->choice == CHOOSE_ERRORS; i++)
		floor = MAX(floor, page->slots[i].rank * ERRORS_FLOOR);
	size_t count = 0;
	for (size_t i = 0; i < page->lines.len; i++) {
		bool is_cut = page->lines.items[i].text.len > page->slots[i].len;
		for (int kind = 0; kind < (is_cut ? OFFER_KINDS : OFFER_REST); kind++) {
			offers[count] = (struct offer){page->slots[i].rank * shares[kind],
			                               (uint16_t)i, kind};
			count += offers[count].rank >= floor;
		}
	}
	qsort(offers, count, sizeof *offers, by_rank);
	return count;
}

static bool is_repeat(struct page *page, size_t i)
{
	const struct line *line = &page->lines.items[i];
	size_t shown = *shown_alike(page, i);
	if (page->slots[line->first].said)
		return true;
	if (page->choice != CHOOSE_FAILURE)
		return line->alike >= ROUTINE_REPEATS &&
		       shown >= (page->choice == CHOOSE_SUCCESS ? 2 : 1);
	if (line->heat == 0 && !(line->signs & (SIGN(PLACE) | SIGN(ITEM))))
		return line->alike >= FAILURE_REPEATS && shown;
	return line->alike >= 4 * FAILURE_REPEATS && shown >= ROUTINE_REPEATS;
}

/* Takes lines from `i` on, up or down, while they rank high enough. Repeats are passed over. */
static void take_passage(struct page *page, size_t i, int step, float rank)
{
	for (size_t passed = 0; i < page->lines.len && passed < ROUTINE_REPEATS; i += step) {
		if (page->slots[i].rank < rank || page->slots[i].shown)
			return;
		if (!is_repeat(page, i))
			take(page, i, page->slots[i].len);
		passed += !page->slots[i].shown;
	}
}

static void take_offers(struct page *page, struct arena *arena)
{
	struct offer *offers = arena_alloc(arena, OFFER_KINDS * page->lines.len * sizeof *offers);
	size_t count = make_offers(page, offers);
	for (const struct offer *offer = offers; offer < offers + count; offer++) {
		size_t i = offer->index;
		const struct slot *slot = &page->slots[i];
		bool joins = (i && slot[-1].shown) || (i + 1 < page->lines.len && slot[1].shown);
		if (offer->kind == OFFER_REST && slot->shown) {
			take(page, i, MIN(page->lines.items[i].text.len, LONG_LINE));
		} else if (offer->kind == OFFER_SEED || (offer->kind == OFFER_JOIN && joins)) {
			take_passage(page, i, 1, offer->rank);
			take_passage(page, i - 1, -1, offer->rank);
		}
	}
}

/* One line for each kind of failure, so that many of one kind cannot crowd out the others. */
static void take_headlines(struct page *page, struct arena *arena)
{
	struct offer *offers = arena_alloc(arena, page->lines.len * sizeof *offers);
	size_t count = 0;
	for (size_t i = 0; i < page->lines.len; i++)
		if (page->lines.items[i].headline > 0)
			offers[count++] =
				(struct offer){page->lines.items[i].headline, (uint16_t)i, 0};
	qsort(offers, count, sizeof *offers, by_rank);
	struct vocabulary shown = {0};
	size_t reserved = page->choice == CHOOSE_ERRORS ? 0 : MIN(page->room * 3 / 4, PASSAGE_ROOM);
	for (size_t n = 0; n < count && page->room > reserved; n++) {
		size_t i = offers[n].index;
		const struct line *line = &page->lines.items[i];
		if (offers[n].rank < offers[0].rank * HEADLINE_FLOOR)
			break;
		if (vocabulary_novelty(&shown, line->text) < HEADLINE_NEWS)
			continue;
		vocabulary_add(&shown, line->text);
		take_within(page, i, 2);
		if (i + 1 < page->lines.len && line[1].signs & SIGN(PLACE) && line[1].heat == 0)
			take_within(page, i + 1, 8);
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

/* Some room to say where lines were collapsed, if most of the text is such lines. */
static size_t room_for_notes(line_list lines, size_t budget)
{
	size_t repeats = 0;
	for (size_t i = 1; i < lines.len; i++)
		repeats += lines.items[i].shape == lines.items[i - 1].shape;
	return repeats > lines.len / 2 ? budget / 32 : 0;
}

void digest_choose(line_list lines, enum choice choice, size_t budget, struct buf *out)
{
	struct arena arena = {0};
	struct page page = {.lines = lines, .choice = choice, .room = budget};
	page.slots = arena_alloc(&arena, lines.len * sizeof *page.slots);
	rank_lines(&page);
	size_t notes = choice == CHOOSE_ERRORS ? 0 : room_for_notes(lines, budget);
	page.room -= notes;
	if (choice != CHOOSE_ERRORS)
		take_end_and_summary(&page);
	if (choice != CHOOSE_SUCCESS)
		take_headlines(&page, &arena);
	take_offers(&page, &arena);
	page.room += notes;
	write_page(&page, out);
	arena_free(&arena);
}
