#include "store/search/score.h"

#include "store/block.h"
#include "store/record.h"

#include <math.h>
#include <stdlib.h>

/* The best are scored again until they are this many, or have cost this many bytes to unpack. */
#define BEST_MAX 40
#define BEST_BYTES ((int64_t)448 << 10)
/* Reading a byte counts as unpacking this many. */
#define READING_COST 6

/* Of the features: see features.h. */
#define CLOSENESS_WEIGHT 0.3
#define LITERAL_BONUS 0.3
#define NAME_BONUS 0.2
#define LINE_BONUS 0.6
#define DESCRIBED_BONUS 0.5
/* What a synonym scores, in units of its term's idf: mentioned, and in a defined name. */
#define SYNONYM_SCORE 1.0
#define DEFINED_SYNONYM_SCORE 1.5
/* Of an event's score, the share that is the best score in its session. */
#define SESSION_SHARE 0.25
/* Many outputs and reads name a file or a function, but the edit is what was done to it. */
#define EDIT_FACTOR 1.25
/* A read holds nothing but its path. */
#define READ_FACTOR 0.8
/* For each step of nearness: enough to decide among equals. */
#define NEARNESS_BONUS 0.04
/* The share of a term's score that counts for the next event too, and for the one before, */
#define FORWARD_SHARE 0.7
#define BACKWARD_SHARE 0.4
/* and what is left of that with each further event. */
#define FURTHER_SHARE 0.9
/* It counts as far as it exceeds this share of the event's own score for the term. */
#define OWN_SHARE 0.5
/* How many of the very best bring their neighbours in. */
#define WITH_NEIGHBOURS_MAX 12

/* An answer seldom repeats the words of its question, so the terms of the events around count. */
struct neighbour_scores {
	const struct match *centre;
	bool may_join;                  /* whether a neighbour that matches joins the best */
	double scores[QUERY_TERMS_MAX]; /* the most that a neighbour gives for each term */
};

static void add_neighbour(struct scorer *scorer, struct neighbour_scores *around, int64_t passage,
                          double share)
{
	struct candidates *candidates = scorer->candidates;
	struct matches *matches = candidates->matches;
	size_t at = match_locate(matches, passage);
	if (passage == around->centre->passage)
		return;
	if (at == matches->list.len || matches->list.items[at].passage != passage) {
		double scores[QUERY_TERMS_MAX];
		match_unsifted_scores(matches, candidates->query, passage, scores);
		for (size_t i = 0; i < candidates->query->count; i++)
			around->scores[i] = fmax(around->scores[i], share * scores[i]);
		return;
	}
	struct match *neighbour = &matches->list.items[at];
	for (size_t i = 0; i < candidates->query->count; i++)
		around->scores[i] =
			fmax(around->scores[i], share * match_term_score(matches, neighbour, i, 0));
	struct candidate *joined = around->may_join && neighbour->state == MATCH_WAITING
	                                   ? candidates_take(candidates, neighbour)
	                                   : NULL;
	if (joined)
		list_push(candidates->arena, &scorer->best, joined);
}

static struct neighbour_scores look_around(struct scorer *scorer, const struct candidate *candidate,
                                           bool may_join)
{
	struct neighbour_scores around = {.centre = candidate->match, .may_join = may_join};
	struct neighbours neighbours =
		owner_neighbours(scorer->candidates->db, candidate->document);
	double share = 1;
	for (size_t n = 0; n < NEIGHBOURS; n++, share *= FURTHER_SHARE) {
		add_neighbour(scorer, &around, neighbours.before[n], share * FORWARD_SHARE);
		add_neighbour(scorer, &around, neighbours.after[n], share * BACKWARD_SHARE);
	}
	return around;
}

static double factor_of_kind(const struct hit *hit)
{
	struct text kind = text_of(hit->kind);
	return text_is(kind, event_kind_name(EVENT_EDIT))   ? EDIT_FACTOR
	       : text_is(kind, event_kind_name(EVENT_READ)) ? READ_FACTOR
	                                                    : 1;
}

static double score_of(const struct candidates *candidates, const struct candidate *candidate,
                       const struct neighbour_scores *around)
{
	const struct passage_features *features = &candidate->features;
	double score = 0;
	for (size_t i = 0; i < candidates->query->count; i++) {
		double idf = candidates->matches->postings[i].idf;
		double own = match_term_score(candidates->matches, candidate->match, i,
		                              candidate->length);
		double synonym = features->defined_synonyms & query_bit(i) ? DEFINED_SYNONYM_SCORE
		                 : features->synonyms & query_bit(i)       ? SYNONYM_SCORE
		                                                           : 0;
		score += MAX(synonym * idf, own);
		score += MAX(around->scores[i] - OWN_SHARE * own, 0);
		if (candidates->query->terms[i].stop && features->terms & query_bit(i))
			score += idf;
	}
	score += CLOSENESS_WEIGHT * features->closeness;
	score *= candidate->repeated ? REPEAT_FACTOR : 1;
	score *= factor_of_kind(&candidate->document->hit);
	return score *
	       ((1 + LITERAL_BONUS * features->literals) * (1 + NAME_BONUS * features->named) *
	        (1 + LINE_BONUS * features->line) * (1 + DESCRIBED_BONUS * features->described) *
	        (1 + NEARNESS_BONUS * candidate->document->nearness));
}

/* A session keeps to its subject, so the one with the best match is likely to have more. */
static void share_in_sessions(struct scorer *scorer)
{
	list_each (candidate, &scorer->best) {
		int64_t session = (*candidate)->document->session;
		double most = (*candidate)->score;
		list_each (other, &scorer->best)
			if (session && (*other)->document->session == session)
				most = MAX(most, (*other)->score);
		(*candidate)->score += SESSION_SHARE * (most - (*candidate)->score);
	}
}

/* Among equals the newer document, and in it the earlier passage. */
static int compare_candidates(const void *a, const void *b)
{
	const struct candidate *first = *(const struct candidate *const *)a;
	const struct candidate *second = *(const struct candidate *const *)b;
	if (first->score != second->score)
		return first->score > second->score ? -1 : 1;
	if (first->document->hit.time != second->document->hit.time)
		return first->document->hit.time > second->document->hit.time ? -1 : 1;
	return first->match < second->match ? -1 : 1;
}

struct scorer score_begin(struct candidates *candidates)
{
	struct scorer scorer = {candidates, .lowest = INFINITY};
	struct candidate *candidate;
	if (candidates->search->timeline)
		return scorer;
	candidates->measuring = true;
	for (int64_t bytes = 0; scorer.best.len < BEST_MAX && bytes < BEST_BYTES &&
	                        (candidate = candidates_next(candidates));) {
		list_push(candidates->arena, &scorer.best, candidate);
		bytes += MIN(candidate->document->size, (int64_t)BLOCK_SIZE) +
		         READING_COST * candidate->size;
	}
	for (size_t i = 0, chosen = scorer.best.len; i < scorer.best.len; i++) {
		candidate = scorer.best.items[i];
		struct neighbour_scores around =
			look_around(&scorer, candidate, i < MIN(chosen, WITH_NEIGHBOURS_MAX));
		candidates_read(candidates, candidate);
		candidate->score = score_of(candidates, candidate, &around);
	}
	candidates->measuring = false;
	share_in_sessions(&scorer);
	if (scorer.best.len)
		qsort(scorer.best.items, scorer.best.len, sizeof(struct candidate *),
		      compare_candidates);
	return scorer;
}

struct candidate *score_next(struct scorer *scorer)
{
	struct candidates *candidates = scorer->candidates;
	bool best = scorer->given < scorer->best.len;
	struct candidate *candidate =
		best ? scorer->best.items[scorer->given++] : candidates_next(candidates);
	for (size_t i = 0; candidate && !best && i < candidates->query->count; i++)
		candidate->score += match_term_score(candidates->matches, candidate->match, i, 0);
	if (candidate && !candidates->search->timeline)
		scorer->lowest = candidate->score = MIN(candidate->score, scorer->lowest);
	return candidate;
}
