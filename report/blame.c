/*
 * The file is held as a row of units, in two ways: as whole lines, and as words and marks without
 * what formatters change. The lines speak first. For each hunk, newest first:
 *
 * 1. The target's units are sought in the hunk. The place whose neighbours agree longest with the
 *    target's is its place, unless that agrees still longer with another part of the file.
 * 2. If the hunk added that place, it wrote the line.
 * 3. The hunk is undone, so that older hunks meet the text and the neighbours that they knew.
 */
#include "report/blame.h"

#include "base/hash.h"
#include "report/hunks.h"

#include <string.h>

/* In bytes without white space: a text that is unlikely to be written twice by chance. */
#define TELLING 16
/* How many units are compared on each side of a place. */
#define REACH 400
/* Places that are compared, in a hunk or the file. It bounds the time for rows of equal lines. */
#define PLACES_MAX 5000

struct blame_unit {
	uint64_t key;
	uint32_t weight;
	uint32_t line;
};

typedef LIST(struct blame_unit) unit_list;

struct blame_span {
	size_t start;
	size_t end;
};

struct blame_view {
	bool by_words;
	unit_list file; /* as it was before the patches so far */
	struct blame_span target;
	bool borrowed; /* the line has no words, and the target is the one before it */
};

struct blame {
	struct arena *arena;
	struct blame_view lines;
	struct blame_view words;
};

static bool is_in_word(char c)
{
	return ascii_is_alnum(c) || c == '_' || (unsigned char)c >= 0x80;
}

static void add_words(struct arena *arena, unit_list *units, struct text text, uint32_t line)
{
	size_t at = 0;
	/* A comment that is wrapped anew has its marks in other places. */
	while (at < text.len && strchr(" \t/*#", text.data[at]))
		at++;
	while (at < text.len) {
		size_t start = at++;
		if (ascii_is_space(text.data[start]) || strchr("'\"`,;()\\", text.data[start]))
			continue;
		while (is_in_word(text.data[start]) && at < text.len && is_in_word(text.data[at]))
			at++;
		list_push(arena, units,
		          (struct blame_unit){hash_text(text_slice(text, start, at), 0),
		                              (uint32_t)(at - start), line});
	}
}

static void add_units(struct arena *arena, const struct blame_view *view, unit_list *units,
                      struct text text, size_t line)
{
	if (view->by_words)
		add_words(arena, units, text, (uint32_t)line);
	else
		list_push(arena, units,
		          (struct blame_unit){hunks_key(text), (uint32_t)text_trim(text).len,
		                              (uint32_t)line});
}

static unit_list units_of(struct arena *arena, const struct blame_view *view,
                          const hunk_lines *lines)
{
	unit_list units = {0};
	for (size_t i = 0; i < lines->len; i++)
		add_units(arena, view, &units, lines->items[i].text, i);
	return units;
}

static struct blame_span span_of_lines(const unit_list *units, size_t first, size_t last)
{
	struct blame_span span = {0};
	while (span.start < units->len && units->items[span.start].line < first)
		span.start++;
	for (span.end = span.start; span.end < units->len && units->items[span.end].line <= last;)
		span.end++;
	return span;
}

struct blame *blame_begin(struct arena *arena, const text_list *lines, size_t line)
{
	struct blame *blame = arena_alloc(arena, sizeof(*blame));
	*blame = (struct blame){.arena = arena, .words.by_words = true};
	for (size_t i = 0; i < lines->len; i++) {
		add_units(arena, &blame->lines, &blame->lines.file, lines->items[i], i);
		add_units(arena, &blame->words, &blame->words.file, lines->items[i], i);
	}
	blame->lines.target = (struct blame_span){line, line + 1};
	struct blame_span *target = &blame->words.target;
	*target = span_of_lines(&blame->words.file, line, line);
	blame->words.borrowed =
		target->start == target->end && target->start && text_trim(lines->items[line]).len;
	target->start -= blame->words.borrowed;
	return blame;
}

/* Moves `*at` to the next place in `units` that has the run. */
static bool seek(const unit_list *units, const struct blame_unit *run, size_t len, size_t *at)
{
	if (!len || !units->items || *at + len > units->len)
		return false;
	const struct blame_unit *last = units->items + units->len - len;
	uint64_t first_key = run->key;
	for (const struct blame_unit *unit = units->items + *at; unit <= last; unit++) {
		if (__builtin_expect(unit->key != first_key, true))
			continue;
		size_t same = 1;
		while (same < len && unit[same].key == run[same].key)
			same++;
		if (same == len) {
			*at = (size_t)(unit - units->items);
			return true;
		}
	}
	return false;
}

/* The weight of the neighbours that two places with the same `len` units have in common. */
static size_t agreement(const unit_list *a, size_t i, const unit_list *b, size_t j, size_t len)
{
	size_t weight = 0;
	for (size_t n = 1; n <= MIN(MIN(i, j), REACH) && a->items[i - n].key == b->items[j - n].key;
	     n++)
		weight += 1 + a->items[i - n].weight;
	for (size_t n = len; n < len + REACH && i + n < a->len && j + n < b->len &&
	                     a->items[i + n].key == b->items[j + n].key;
	     n++)
		weight += 1 + a->items[i + n].weight;
	return weight;
}

static bool is_whole_lines(const unit_list *units, size_t at, size_t len)
{
	const struct blame_unit *first = units->items + at;
	return (at == 0 || first[-1].line != first->line) &&
	       (at + len == units->len || first[len].line != first[len - 1].line);
}

/* Step 1. `place` gets the target's units in the hunk. */
static enum blame_verdict find_target(const struct blame_view *view, const unit_list *after,
                                      struct blame_span *place)
{
	const unit_list *file = &view->file;
	size_t start = view->target.start;
	size_t len = view->target.end - start;
	if (!len || !file->items || !after->items)
		return BLAME_NO;
	const struct blame_unit *run = file->items + start;
	size_t best = 0;
	size_t tried = 0;
	for (size_t at = 0; tried < PLACES_MAX && seek(after, run, len, &at); at++) {
		size_t agreed = agreement(file, start, after, at, len);
		if (!tried++ || agreed > best) {
			best = agreed;
			*place = (struct blame_span){at, at + len};
		}
	}
	size_t copies = 0;
	for (size_t at = 0; tried && copies < PLACES_MAX && seek(file, run, len, &at);
	     at++, copies++)
		if (agreement(file, at, after, place->start, len) > best)
			return BLAME_NO;
	if (!tried)
		return BLAME_NO;
	size_t own = 0;
	for (size_t i = 0; i < len; i++)
		own += run[i].weight;
	bool whole = is_whole_lines(after, place->start, len);
	if (best >= TELLING || (whole && copies == 1 && own + best >= TELLING))
		return BLAME_YES;
	return whole && copies == 1 ? BLAME_MAYBE : BLAME_NO;
}

/* Where all of the hunk stands in the file, if that is certain enough to undo it. */
static bool find_hunk(const struct blame_view *view, const struct hunk *hunk,
                      const unit_list *before, const unit_list *after, size_t *start)
{
	size_t count = 0;
	bool on_target = false;
	for (size_t at = 0; count < PLACES_MAX && seek(&view->file, after->items, after->len, &at);
	     at++, count++) {
		*start = on_target ? *start : at;
		on_target |= at < view->target.end && at + after->len > view->target.start;
	}
	if (count < 2)
		return count == 1;
	/* A replacement of every occurrence leaves none. */
	size_t at = 0;
	return on_target && hunk->partial && before->len && hunk->after.len == 1 &&
	       !seek(&view->file, before->items, before->len, &at);
}

static void splice(struct arena *arena, unit_list *file, struct blame_span gone,
                   const unit_list *from, struct blame_span part)
{
	size_t len = part.end - part.start;
	size_t tail = file->len - gone.end;
	size_t size = gone.start + len + tail;
	while (file->len < size)
		list_push(arena, file, (struct blame_unit){0});
	memmove(file->items + gone.start + len, file->items + gone.end,
	        tail * sizeof(*file->items));
	if (len)
		memcpy(file->items + gone.start, from->items + part.start,
		       len * sizeof(*file->items));
	file->len = size;
}

/* Step 2, for the hunk's lines at `place`. `earlier` gets the units that they were before. */
static struct blame_finding judge(const struct hunk *hunk, const unit_list *before,
                                  const unit_list *after, struct blame_span place,
                                  struct blame_span *earlier)
{
	struct blame_finding finding = {0};
	size_t first = HUNK_NO_LINE;
	size_t last = 0;
	for (size_t n = after->items[place.start].line; n <= after->items[place.end - 1].line;
	     n++) {
		const struct hunk_line *line = &hunk->after.items[n];
		if (line->was != HUNK_NO_LINE) {
			first = MIN(first, line->was);
			last = MAX(last, line->was);
		}
		if (!line->changed || finding.verdict)
			continue;
		finding = (struct blame_finding){.verdict = BLAME_YES, .wrote = line->text};
		if (line->was != HUNK_NO_LINE)
			finding.replaced = hunk->before.items[line->was].text;
	}
	*earlier = span_of_lines(before, first, last);
	/* A file that is written whole may have had the line already. */
	finding.is_origin = first == HUNK_NO_LINE && hunk->before.len;
	return finding;
}

/* `settled` says that the view has found the hunk or the target in it, whatever the verdict. */
static struct blame_finding step_view(struct blame *blame, struct blame_view *view,
                                      struct arena *scratch, const struct hunk *hunk, bool *settled)
{
	unit_list before = units_of(scratch, view, &hunk->before);
	unit_list after = units_of(scratch, view, &hunk->after);
	struct blame_span *target = &view->target;
	struct blame_span place = {0};
	struct blame_span earlier = {0};
	size_t start = 0;
	bool found = (hunk->before.len || !view->by_words) &&
	             find_hunk(view, hunk, &before, &after, &start);
	size_t end = start + after.len;
	enum blame_verdict verdict = BLAME_NO;
	if (!found) {
		verdict = find_target(view, &after, &place);
	} else if (MAX(start, target->start) < MIN(end, target->end)) {
		place = (struct blame_span){MAX(start, target->start) - start,
		                            MIN(end, target->end) - start};
		verdict = BLAME_YES;
	}
	*settled = found || verdict == BLAME_YES;
	struct blame_finding finding = {0};
	if (verdict && after.items)
		finding = judge(hunk, &before, &after, place, &earlier);
	finding.verdict =
		MIN(finding.verdict, MIN(verdict, view->borrowed ? BLAME_MAYBE : BLAME_YES));
	finding.is_origin &= finding.verdict == BLAME_YES;

	if (found && hunk->before.len) {
		splice(blame->arena, &view->file, (struct blame_span){start, end}, &before,
		       (struct blame_span){0, before.len});
		size_t moved_end = target->end + before.len - after.len;
		if (verdict) {
			target->start =
				target->start < start ? target->start : start + earlier.start;
			target->end = target->end > end ? moved_end : start + earlier.end;
		} else if (target->start >= end) {
			*target = (struct blame_span){target->start + before.len - after.len,
			                              moved_end};
		} else if (target->end > start) {
			*target = (struct blame_span){0}; /* an empty one, inside the hunk */
		}
	} else if (finding.verdict == BLAME_YES && hunk->before.len) {
		splice(blame->arena, &view->file, *target, &before, earlier);
		target->end = target->start + earlier.end - earlier.start;
	}
	return finding;
}

struct blame_finding blame_step(struct blame *blame, struct text patch)
{
	struct arena scratch = {0};
	struct blame_finding best = {0};
	hunk_list hunks = hunks_read(&scratch, patch);
	for (size_t i = hunks.len; i-- > 0 && !best.is_origin;) {
		bool settled;
		bool ignored;
		struct blame_finding finding =
			step_view(blame, &blame->lines, &scratch, &hunks.items[i], &settled);
		struct blame_finding loose =
			step_view(blame, &blame->words, &scratch, &hunks.items[i], &ignored);
		if (!settled && loose.verdict > finding.verdict)
			finding = loose;
		if (finding.verdict > best.verdict)
			best = finding;
		best.is_origin |= finding.is_origin;
	}
	arena_free(&scratch);
	return best;
}
