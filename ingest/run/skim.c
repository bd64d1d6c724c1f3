/*
 * Keeps the lines of an output that have the rarest words of each query.
 *
 *  1. Cut the output into passages, and those into tokens.
 *  2. Once for each new term, see to which queries it matters: it is theirs, or looks like theirs.
 *  3. Score each line that has such a term by the rarity of its terms so far.
 *  4. Shelve it if it beats the worst of a shelf. Each query has one for lines with its own terms,
 *     and one for lines with a word that may be meant by a term that no line has.
 *  5. At the end, join the shelved lines that touch.
 */
#include "ingest/run/skim.h"

#include "base/escape.h"
#include "store/index/pairs.h"
#include "store/index/passages.h"
#include "store/index/shape.h"
#include "store/search/query.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Several times the hits that a query shows. */
#define SHELF_SIZE 40
/* Of lines that differ only in numbers, or that are shelved for the same word. */
#define ALIKE_MAX 8
/* Of the lines after a match: more than a snippet has. */
#define TAIL_SIZE 320
/* Words that start with the same so many bytes may be forms of one. */
#define START_SIZE 4
/* Of words that the tokenizer remembers. */
#define MEMORY_MAX ((size_t)2 << 20)

/* What one line has of one query. */
struct yield {
	uint64_t terms;
	uint64_t resembled;
	bool has_phrase;
	uint32_t likeness; /* equal for lines that are alike */
};

struct shelved {
	struct yield yield;
	int64_t start; /* in the output */
	int64_t lines_before;
	struct buf text;
};

struct shelf {
	struct shelved lines[SHELF_SIZE];
	size_t count;
	struct shelved *worst; /* once it is full. NULL until someone asks. */
};

struct quest {
	const struct query *query;
	int64_t lines_with[QUERY_TERMS_MAX];
	double rarity[QUERY_TERMS_MAX];
	struct shelf sure;
	struct shelf guessed;
};

struct skim {
	struct arena *arena;
	const text_list *queries;
	struct quest *quests;
	struct tokenizer *tokenizer;
	struct arena parsed;     /* the queries, in the tokenizer's present numbers */
	LIST(uint32_t) concerns; /* by term, a bit for each query to which it matters */
	struct buf waiting;
	struct buf passage;
	int64_t start; /* of the passage */
	int64_t lines; /* before the line that is being read */
};

static void free_parsed(void *parsed)
{
	arena_free(parsed);
}

static void parse_queries(struct skim *skim)
{
	arena_free(&skim->parsed);
	skim->concerns.len = 0;
	text_list sought = {0};
	for (size_t i = 0; i < skim->queries->len; i++) {
		const struct query *query =
			query_parse(&skim->parsed, skim->tokenizer, skim->queries->items[i]);
		for (size_t n = 0; n < query->count; n++)
			list_push(&skim->parsed, &sought, query->terms[n].text);
		skim->quests[i].query = query;
	}
	tokenizer_seek(skim->tokenizer, &sought);
}

struct skim *skim_new(struct arena *arena, const text_list *queries)
{
	struct skim *skim = arena_alloc(arena, sizeof(*skim));
	*skim = (struct skim){arena,
	                      queries,
	                      arena_alloc(arena, queries->len * sizeof(struct quest)),
	                      tokenizer_new(arena),
	                      .waiting.arena = arena,
	                      .passage.arena = arena};
	arena_defer(arena, free_parsed, &skim->parsed);
	parse_queries(skim);
	return skim;
}

/* They start alike, or differ in one place, by no more than a swap of two letters. */
static bool resembles(struct text word, const struct query_term *term)
{
	size_t shorter = MIN(word.len, term->text.len);
	size_t longer = MAX(word.len, term->text.len);
	if (!term->word.len || term->stop || longer < START_SIZE || ascii_is_digit(word.data[0]))
		return false;
	size_t head = 0;
	size_t tail = 0;
	while (head < shorter && word.data[head] == term->text.data[head])
		head++;
	while (head + tail < shorter &&
	       word.data[word.len - 1 - tail] == term->text.data[term->text.len - 1 - tail])
		tail++;
	size_t swap = (unsigned char)word.data[0] < 0x80 ? 2 : 4;
	return head >= START_SIZE || (head + tail + swap >= longer && shorter >= START_SIZE - 1);
}

static void add_term(const struct skim *skim, const struct query *query, uint32_t number,
                     struct yield *yield)
{
	struct text word = tokenizer_term(skim->tokenizer, number);
	for (size_t i = 0; i < query->count; i++) {
		if (query->terms[i].number == number && !query->terms[i].stop) {
			yield->terms |= query_bit(i);
		} else if (resembles(word, &query->terms[i])) {
			yield->resembled |= query_bit(i);
			yield->likeness = pairs_hash(word);
		}
	}
}

static void learn_concerns(struct skim *skim)
{
	while (skim->concerns.len < tokenizer_term_count(skim->tokenizer)) {
		uint32_t concerns = 0;
		for (size_t i = 0; i < skim->queries->len; i++) {
			struct yield yield = {0};
			add_term(skim, skim->quests[i].query, (uint32_t)skim->concerns.len, &yield);
			concerns |= (uint32_t)(yield.terms || yield.resembled) << i;
		}
		list_push(skim->arena, &skim->concerns, concerns);
	}
}

static uint32_t concerns_of(const struct skim *skim, const struct term_token *token)
{
	return token->term == TERM_UNSOUGHT ? 0 : skim->concerns.items[token->term];
}

static bool starts_phrase(const struct query *query, const struct term_token *token,
                          const struct term_token *end)
{
	list_each (phrase, &query->phrases) {
		size_t found = 0;
		for (const struct term_token *at = token; at < end && found < phrase->numbers.len;
		     at++) {
			if (token_takes_place(at) && at->term != phrase->numbers.items[found])
				break;
			found += token_takes_place(at);
		}
		if (found == phrase->numbers.len)
			return true;
	}
	return false;
}

static void weigh_terms(struct quest *quest, int64_t lines)
{
	for (size_t i = 0; i < quest->query->count; i++)
		quest->rarity[i] = quest->query->terms[i].weight *
		                   log(2 + (double)lines / (double)(1 + quest->lines_with[i]));
	quest->sure.worst = quest->guessed.worst = NULL;
}

static double score_of(const struct quest *quest, const struct yield *yield)
{
	double score = 0;
	for (uint64_t rest = yield->terms | yield->resembled; rest; rest &= rest - 1) {
		size_t i = (size_t)__builtin_ctzll(rest);
		if (yield->terms & query_bit(i) || !quest->lines_with[i])
			score += quest->rarity[i];
	}
	return yield->has_phrase ? 2 * score : score;
}

/* Among equals, the last. */
static struct shelved *worst_of(const struct quest *quest, struct shelf *shelf)
{
	struct shelved *worst = NULL;
	double least = 0;
	for (struct shelved *line = shelf->lines; line < shelf->lines + shelf->count; line++) {
		double score = score_of(quest, &line->yield);
		if (!worst || score < least || (score == least && line->start > worst->start)) {
			worst = line;
			least = score;
		}
	}
	return worst;
}

static bool has_room(const struct quest *quest, struct shelf *shelf, const struct yield *yield)
{
	if (shelf->count < SHELF_SIZE)
		return true;
	if (!shelf->worst)
		shelf->worst = worst_of(quest, shelf);
	return score_of(quest, yield) > score_of(quest, &shelf->worst->yield);
}

static void shelve(struct skim *skim, struct shelf *shelf, const struct yield *yield,
                   struct text line)
{
	size_t alike = 0;
	for (const struct shelved *other = shelf->lines; other < shelf->lines + shelf->count;
	     other++)
		if (other->yield.likeness == yield->likeness &&
		    other->yield.terms == yield->terms &&
		    other->yield.has_phrase == yield->has_phrase && ++alike == ALIKE_MAX)
			return;
	size_t start = (size_t)(line.data - skim->passage.data);
	struct text text = text_from(buf_text(&skim->passage), start);
	if (text.len > line.len + TAIL_SIZE)
		text = text_head(text, line.len + TAIL_SIZE);
	struct shelved *place =
		shelf->count < SHELF_SIZE ? &shelf->lines[shelf->count++] : shelf->worst;
	*place = (struct shelved){*yield, skim->start + (int64_t)start, skim->lines, place->text};
	place->text.arena = skim->arena;
	place->text.len = 0;
	buf_add(&place->text, text);
	shelf->worst = NULL;
}

static void read_line(struct skim *skim, size_t index, struct text line,
                      const struct term_token *token, const struct term_token *end)
{
	struct quest *quest = &skim->quests[index];
	struct yield yield = {0};
	for (; token < end; token++) {
		if (concerns_of(skim, token) >> index & 1)
			add_term(skim, quest->query, token->term, &yield);
		yield.has_phrase = yield.has_phrase || starts_phrase(quest->query, token, end);
	}
	bool guesses = false;
	for (size_t i = 0; i < quest->query->count; i++) {
		quest->lines_with[i] += (yield.terms & query_bit(i)) != 0;
		guesses |= yield.resembled >> i & 1 && !quest->lines_with[i];
	}
	if (guesses && has_room(quest, &quest->guessed, &yield))
		shelve(skim, &quest->guessed, &yield, line);
	yield.resembled = 0;
	if (yield.terms && has_room(quest, &quest->sure, &yield)) {
		yield.likeness = shape_of_line(line);
		shelve(skim, &quest->sure, &yield, line);
	}
}

static void read_passage(struct skim *skim, struct text text)
{
	if (tokenizer_trim(skim->tokenizer, MEMORY_MAX))
		parse_queries(skim);
	skim->passage.len = 0;
	escape_strip(&skim->passage, text);
	struct text rest = buf_text(&skim->passage);
	const token_list *tokens = tokenizer_split(skim->tokenizer, rest);
	learn_concerns(skim);
	for (size_t i = 0; i < skim->queries->len; i++)
		weigh_terms(&skim->quests[i], skim->lines);
	size_t at = 0;
	for (struct text line; text_split(&rest, '\n', &line);) {
		size_t first = at;
		size_t end = (size_t)(line.data - skim->passage.data) + line.len;
		uint32_t concerns = 0;
		for (; at < tokens->len && tokens->items[at].start <= end; at++)
			concerns |= concerns_of(skim, &tokens->items[at]);
		for (; concerns; concerns &= concerns - 1)
			read_line(skim, (size_t)__builtin_ctz(concerns), line,
			          tokens->items + first, tokens->items + at);
		skim->lines += end < skim->passage.len;
	}
	skim->start += (int64_t)skim->passage.len;
}

/* Until at most `left` bytes wait. */
static void read_passages(struct skim *skim, size_t left)
{
	struct text rest = buf_text(&skim->waiting);
	while (rest.len > left) {
		size_t size = passages_next(&(struct passages){0}, rest).size;
		read_passage(skim, text_slice(rest, 0, size));
		rest = text_from(rest, size);
	}
	buf_drop(&skim->waiting, skim->waiting.len - rest.len);
}

void skim_feed(struct skim *skim, struct text piece)
{
	buf_add(&skim->waiting, piece);
	read_passages(skim, PASSAGE_SIZE);
}

typedef LIST(struct shelved) shelved_list;

/* Takes those that are at least half as good as the shelf's best. */
static void take_best(struct skim *skim, const struct quest *quest, const struct shelf *shelf,
                      shelved_list *taken)
{
	double best = 0;
	for (size_t i = 0; i < shelf->count; i++)
		best = MAX(best, score_of(quest, &shelf->lines[i].yield));
	for (size_t i = 0; i < shelf->count && best > 0; i++)
		if (2 * score_of(quest, &shelf->lines[i].yield) >= best)
			list_push(skim->arena, taken, shelf->lines[i]);
}

static int compare_starts(const void *a, const void *b)
{
	int64_t difference =
		((const struct shelved *)a)->start - ((const struct shelved *)b)->start;
	return (difference > 0) - (difference < 0);
}

excerpt_list skim_finish(struct skim *skim)
{
	read_passages(skim, 0);
	shelved_list taken = {0};
	for (struct quest *quest = skim->quests; quest < skim->quests + skim->queries->len;
	     quest++) {
		weigh_terms(quest, skim->lines);
		take_best(skim, quest, &quest->sure, &taken);
		take_best(skim, quest, &quest->guessed, &taken);
	}
	if (taken.len)
		qsort(taken.items, taken.len, sizeof(*taken.items), compare_starts);
	excerpt_list excerpts = {0};
	for (size_t i = 0; i < taken.len;) {
		struct shelved *first = &taken.items[i];
		while (++i < taken.len) {
			int64_t overlap =
				first->start + (int64_t)first->text.len - taken.items[i].start;
			if (overlap < 0)
				break;
			buf_add(&first->text,
			        text_from(buf_text(&taken.items[i].text), (size_t)overlap));
		}
		list_push(skim->arena, &excerpts,
		          (struct skim_excerpt){first->lines_before, buf_text(&first->text)});
	}
	return excerpts;
}
