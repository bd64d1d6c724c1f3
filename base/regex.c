/* Runs a pattern's automaton: all its paths advance together, so none is ever tried twice. */
#include "base/regex.h"

#include "base/regex_program.h"

#include <string.h>

/* A few tenths of a second, and for each byte more than an everyday pattern takes. */
#define WORK_AT_FIRST 50000000
#define WORK_PER_BYTE 16
/* In place of a character, on either side of the text. */
#define LINE_EDGE (-2)
#define CUT_EDGE (-3)

struct regex_path {
	int step;
	size_t start;
};

struct regex {
	regex_program program;
	bool opens[256];    /* the bytes that a match may start with */
	struct text needed; /* what every match holds, in some case */
	int64_t work_left;
	uint64_t round;
	uint64_t *reached; /* for each step, the last round that came to it */
	int *pending;
	struct regex_path *arrived; /* paths that have just taken a character */
	struct regex_path *waiting; /* paths that need one */
	size_t waiting_len;
};

static bool set_has(const struct regex_set *set, int32_t code)
{
	if (code >= 0 && code < 128)
		return set->ascii[code] != set->negated;
	list_each (range, &set->beyond)
		if (code >= range->first && code <= range->last)
			return !set->negated;
	return set->negated;
}

static bool is_of_word(int32_t code)
{
	return ascii_is_alnum(code) || code == '_' || code > 127;
}

/* `around` has the characters on both sides of the place. With NULL, every anchor holds. */
static bool anchor_holds(char anchor, const int32_t *around)
{
	if (!around)
		return true;
	if (anchor == '^' || anchor == '$')
		return around[anchor == '$'] == LINE_EDGE;
	if (around[0] == CUT_EDGE || around[1] == CUT_EDGE)
		return false;
	if (is_of_word(around[0]) == is_of_word(around[1]))
		return anchor == 'B';
	return anchor == 'b' || anchor == (is_of_word(around[1]) ? '<' : '>');
}

/* Follows a path to each step that needs a character. True if it comes to the end. */
static bool follow(struct regex *regex, struct regex_path path, const int32_t *around)
{
	size_t pending = 0;
	for (regex->pending[pending++] = path.step; pending; regex->work_left--) {
		int at = regex->pending[--pending];
		if ((size_t)at == regex->program.len)
			return true;
		if (regex->reached[at] == regex->round)
			continue;
		regex->reached[at] = regex->round;
		const struct regex_step *step = &regex->program.items[at];
		if (step->action == REGEX_TAKE)
			regex->waiting[regex->waiting_len++] = (struct regex_path){at, path.start};
		if (step->action == REGEX_FORK || step->action == REGEX_JUMP)
			regex->pending[pending++] = at + step->jump;
		if (step->action == REGEX_FORK ||
		    (step->action == REGEX_ANCHOR && anchor_holds(step->anchor, around)))
			regex->pending[pending++] = at + 1;
	}
	return false;
}

static void find_openings(struct regex *regex)
{
	bool matches_empty = follow(regex, (struct regex_path){0}, NULL);
	memset(regex->opens, matches_empty, sizeof(regex->opens));
	for (size_t i = 0; i < regex->waiting_len; i++) {
		const struct regex_set *set = regex->program.items[regex->waiting[i].step].set;
		for (int c = 0; c < 256; c++)
			regex->opens[c] |=
				c < 128 ? set_has(set, c) : set->negated || set->beyond.len;
	}
}

/* The character that a step takes, if that is one of ASCII in either case or both. Or else -1. */
static int only_character(const struct regex_step *step)
{
	if (step->action != REGEX_TAKE || step->set->negated || step->set->beyond.len)
		return -1;
	int only = -1;
	for (int c = 0; c < 128; c++) {
		if (step->set->ascii[c] && only >= 0 && only != ascii_lower((char)c))
			return -1;
		only = step->set->ascii[c] ? ascii_lower((char)c) : only;
	}
	return only;
}

/* The longest row of such steps that no path jumps over. Most texts lack it, and are not run. */
static struct text find_needed(struct arena *arena, const regex_program *program)
{
	char *characters = arena_alloc(arena, program->len);
	struct text longest = {0};
	for (int at = 0, row = 0, skipped_to = 0; (size_t)at < program->len; at++) {
		const struct regex_step *step = &program->items[at];
		if (step->action == REGEX_FORK || step->action == REGEX_JUMP)
			skipped_to = MAX(skipped_to, at + step->jump);
		int character = at < skipped_to ? -1 : only_character(step);
		characters[at] = (char)character;
		row = character < 0 ? 0 : row + 1;
		if ((size_t)row > longest.len)
			longest = (struct text){characters + at + 1 - row, (size_t)row};
	}
	return longest;
}

struct regex *regex_compile(struct arena *arena, struct text pattern, struct error *err)
{
	struct regex *regex = arena_alloc(arena, sizeof(*regex));
	*regex = (struct regex){.work_left = WORK_AT_FIRST, .round = 1};
	if (!regex_parse(arena, pattern, &regex->program, err))
		return NULL;
	size_t room = regex->program.len + 1;
	regex->reached = arena_alloc(arena, room * sizeof(*regex->reached));
	regex->pending = arena_alloc(arena, room * sizeof(*regex->pending));
	regex->arrived = arena_alloc(arena, room * sizeof(*regex->arrived));
	regex->waiting = arena_alloc(arena, room * sizeof(*regex->waiting));
	find_openings(regex);
	regex->needed = find_needed(arena, &regex->program);
	return regex;
}

/* Lets the waiting paths take a character, and gives the number that could. */
static size_t advance(struct regex *regex, int32_t code)
{
	size_t arrived = 0;
	for (size_t i = 0; i < regex->waiting_len; i++) {
		struct regex_path path = regex->waiting[i];
		const struct regex_set *set = regex->program.items[path.step++].set;
		if (code > 127)
			regex->work_left -= (int64_t)set->beyond.len;
		if (set_has(set, code))
			regex->arrived[arrived++] = path;
	}
	return arrived;
}

bool regex_find(struct regex *regex, struct text text, unsigned cut, size_t *start,
                struct error *err)
{
	int32_t around[2] = {cut & REGEX_CUT_START ? CUT_EDGE : LINE_EDGE};
	size_t arrived = 0;
	regex->work_left += WORK_PER_BYTE * (int64_t)(text.len + 1);
	*start = TEXT_NOT_FOUND;
	if (regex->needed.len && text_find_folded(text, regex->needed) == TEXT_NOT_FOUND)
		return true;
	for (size_t at = 0; regex->work_left > 0; around[0] = around[1]) {
		/* To an anchor, a byte beyond ASCII is as good as its character. */
		while (!arrived && at < text.len && !regex->opens[(unsigned char)text.data[at]])
			around[0] = (unsigned char)text.data[at++];
		around[1] = cut & REGEX_CUT_END ? CUT_EDGE : LINE_EDGE;
		size_t len = at < text.len ? text_decode(text_from(text, at), &around[1]) : 0;
		regex->round++;
		regex->waiting_len = 0;
		regex->arrived[arrived++] = (struct regex_path){0, at};
		for (size_t i = 0; i < arrived; i++) {
			*start = regex->arrived[i].start;
			if (follow(regex, regex->arrived[i], around))
				return true;
		}
		*start = TEXT_NOT_FOUND;
		if (!len)
			return true;
		arrived = advance(regex, around[1]);
		at += len;
	}
	return error_usage(
		err, "the regex takes too long on this text: simplify it, or ask for fewer lines");
}
