#include "report/quote.h"

#include "digest/clean.h"
#include "digest/signs.h"
#include "ingest/error_key.h"

#define GAP " […] "
/* A cut moves this far at most to fall between words. */
#define WORD_MAX 12
#define ERROR_LINE_MAX 220
#define ERROR_FRAME (sizeof("  \n") - 1)

struct text quote_line(struct arena *arena, struct text text)
{
	struct buf out = {.arena = arena};
	for (struct text line; text_split(&text, '\n', &line);) {
		digest_clean(line, &out);
		buf_add_char(&out, ' ');
	}
	out.len = digest_squeeze(buf_string(&out), out.len);
	return text_trim(buf_text(&out));
}

struct text quote_ends(struct arena *arena, struct text line, size_t limit)
{
	if (line.len <= limit || limit < 2 * sizeof(GAP))
		return text_head(line, limit);
	size_t room = limit - TEXT(GAP).len;
	struct text start = text_head(line, room * 3 / 5);
	struct text end = text_tail(line, room - start.len);
	for (size_t cut = 1; cut <= MIN(WORD_MAX, start.len / 2); cut++) {
		if (start.data[start.len - cut] == ' ') {
			start.len -= cut;
			break;
		}
	}
	size_t space = text_find(text_slice(end, 0, MIN(WORD_MAX, end.len / 2)), TEXT(" "));
	end = text_from(end, space == TEXT_NOT_FOUND ? 0 : space + 1);
	return text_of(arena_printf(arena, "%.*s" GAP "%.*s", TEXT_ARGS(start), TEXT_ARGS(end)));
}

struct text quote_short(struct arena *arena, struct text text, size_t limit)
{
	return quote_ends(arena, quote_line(arena, text), limit);
}

struct error_line {
	struct text text;
	float weight;
	bool judged;
	bool shown;
};

/* A message that names something comes before a mere verdict. Negative if it says nothing. */
static float weight_of(struct arena *arena, const struct signs *signs, struct text line)
{
	bool worded = false;
	for (size_t i = 0; i < line.len; i++)
		worded |= ascii_is_alnum(line.data[i]) ||
		          (line.data[i] & 0x80 && line.len > WORD_MAX);
	if (!worded || text_starts_with(line, "Traceback (most recent"))
		return -1;
	return signs_heat(signs_of(signs, line)) + (error_key_of(arena, line) ? 1.0F : 0.0F);
}

void quote_errors(struct buf *out, struct text errors, size_t size)
{
	LIST(struct error_line) lines = {0};
	const struct signs *signs = signs_new(out->arena);
	size_t longest = MIN(ERROR_LINE_MAX, size - MIN(size, ERROR_FRAME));
	for (struct text line; text_split(&errors, '\n', &line);) {
		line = quote_line(out->arena, line);
		float weight = weight_of(out->arena, signs, line);
		if (weight >= 0 && longest)
			list_push(out->arena, &lines,
			          (struct error_line){.text = quote_ends(out->arena, line, longest),
			                              .weight = weight});
	}
	for (;;) {
		struct error_line *best = NULL;
		list_each (line, &lines)
			if (!line->judged && (!best || line->weight > best->weight))
				best = line;
		if (!best)
			break;
		best->judged = true;
		best->shown = best->text.len + ERROR_FRAME <= size;
		size -= best->shown ? best->text.len + ERROR_FRAME : 0;
	}
	list_each (line, &lines)
		if (line->shown)
			buf_printf(out, "  %.*s\n", TEXT_ARGS(line->text));
}
