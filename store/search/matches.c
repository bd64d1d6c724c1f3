/* From the postings of each term to one list of matches, and what can be asked of that. */
#include "store/search/match.h"

/* BM25's k1: how soon more mentions of a term stop counting. */
#define SATURATION 1.2

double match_saturate(const struct matches *matches, int column, int64_t length)
{
	double count = index_terms_count(column, length, matches->usual_length);
	return count * (SATURATION + 1) / (count + SATURATION);
}

size_t match_count_postings(const struct matches *matches, const struct query *query)
{
	size_t total = 0;
	for (size_t i = 0; i < query->count; i++)
		total += matches->postings[i].list.len;
	return total;
}

uint64_t match_counting_terms(const struct query *query, uint64_t present)
{
	uint64_t counting = 0;
	for (uint64_t rest = present; rest; rest &= rest - 1) {
		size_t i = (size_t)__builtin_ctzll(rest);
		counting |= query->terms[i].siblings & ~present ? 0 : query_bit(i);
	}
	return counting;
}

/* Those that count, or none if the passage lacks a phrase's term or has all in its context alone.
 */
static inline uint64_t matching_terms(const struct query *query, uint64_t present,
                                      const size_t *columns)
{
	uint64_t terms = query->required & ~present ? 0 : match_counting_terms(query, present);
	bool own = false;
	for (uint64_t rest = terms; rest; rest &= rest - 1)
		own |= columns[__builtin_ctzll(rest)] > 0;
	return own && !(query->required & ~terms) ? terms : 0;
}

void match_merge(struct arena *arena, const struct query *query, struct matches *matches)
{
	struct postings_cursor {
		const int64_t *at, *end;
		size_t term;
	} cursors[QUERY_TERMS_MAX];
	size_t count = 0;
	size_t total = match_count_postings(matches, query);
	for (size_t i = 0; i < query->count; i++) {
		const int_list *list = &matches->postings[i].list;
		if (list->len)
			cursors[count++] =
				(struct postings_cursor){list->items, list->items + list->len, i};
	}
	matches->list.items = arena_resize(arena, NULL, total * sizeof(struct match));
	matches->queue.items = arena_resize(arena, NULL, total * sizeof(struct queued));
	while (count) {
		int64_t passage = INT64_MIN;
		for (size_t i = 0; i < count; i++)
			passage = MAX(passage, posting_passage(*cursors[i].at));
		size_t columns[QUERY_TERMS_MAX];
		uint64_t present = 0;
		for (size_t i = count; i-- > 0;) {
			if (posting_passage(*cursors[i].at) != passage)
				continue;
			columns[cursors[i].term] = posting_column(*cursors[i].at);
			present |= query_bit(cursors[i].term);
			if (++cursors[i].at == cursors[i].end)
				cursors[i] = cursors[--count];
		}
		uint64_t terms = matching_terms(query, present, columns);
		if (!terms)
			continue;
		double score = 0;
		for (uint64_t rest = terms; rest; rest &= rest - 1) {
			size_t i = (size_t)__builtin_ctzll(rest);
			score += matches->postings[i].idf * matches->saturation[columns[i]];
		}
		uint32_t index = (uint32_t)matches->list.len;
		matches->queue.items[matches->queue.len++] = (struct queued){score, index, index};
		matches->list.items[matches->list.len++] =
			(struct match){.passage = passage, .terms = terms};
	}
}

size_t match_locate(const struct matches *matches, int64_t passage)
{
	size_t low = 0;
	for (size_t high = matches->list.len; low < high;) {
		size_t middle = (low + high) / 2;
		if (matches->list.items[middle].passage > passage)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* The oldest posting that is not older than the passage, or else the newest. There must be one. */
static int64_t find_posting(const int_list *list, int64_t passage)
{
	const int64_t *at = list->items;
	for (size_t left = list->len; left > 1; left -= left / 2)
		at += posting_passage(at[left / 2]) >= passage ? left / 2 : 0;
	return *at;
}

double match_term_score(const struct matches *matches, const struct match *match, size_t term,
                        int64_t length)
{
	if (!(match->terms & query_bit(term)))
		return 0;
	const struct postings *postings = &matches->postings[term];
	size_t column = posting_column(find_posting(&postings->list, match->passage));
	return postings->idf * (length ? match_saturate(matches, (int)column, length)
	                               : matches->saturation[column]);
}

void match_unsifted_scores(const struct matches *matches, const struct query *query,
                           int64_t passage, double scores[QUERY_TERMS_MAX])
{
	size_t columns[QUERY_TERMS_MAX] = {0};
	uint64_t present = 0;
	for (size_t i = 0; i < query->count; i++) {
		const int_list *list = &matches->unsifted[i];
		int64_t posting = list->len ? find_posting(list, passage) : -1;
		present |= posting_passage(posting) == passage ? query_bit(i) : 0;
		columns[i] = posting_column(posting);
	}
	uint64_t terms = matching_terms(query, present, columns);
	for (size_t i = 0; i < query->count; i++)
		scores[i] = terms & query_bit(i)
		                    ? matches->postings[i].idf * matches->saturation[columns[i]]
		                    : 0;
}

double match_worth(const struct matches *matches, uint64_t terms)
{
	double worth = 0;
	for (; terms; terms &= terms - 1)
		worth += matches->postings[__builtin_ctzll(terms)].idf;
	return worth;
}
