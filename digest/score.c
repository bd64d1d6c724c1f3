#include "digest/score.h"

#include "base/approximate.h"
#include "digest/features.h"

static const float weights[] = {
#define FEATURE(name, guess, weight) (float)(weight),
#include "digest/weights.h"
#undef FEATURE
};

#define ROUTINE_SHARE 0.02F /* of its value is left to a line amid passes and chores */

/* High for the first of its kind, and for one that no other failure comes just before. */
static float headline_of(const struct pool_line *line, const float *row)
{
	if (line->heat < HEADLINE_HEAT)
		return 0;
	float news = line->heat * (row[FEATURE_NOVEL] + line->heat / 10);
	float first = (1 - 0.4F * row[FEATURE_JUST_AFTER]) / (1 + row[FEATURE_NTH_START] / 2);
	float fatal = (1 - 0.7F * row[FEATURE_AFTERMATH]) * (1 - row[FEATURE_ENDS_WELL] / 2);
	return news * first * fatal * approximate_exp(approximate_log(line->value) / 4);
}

/* Such a line should not fill the room that a short failure leaves. */
static bool is_amid_routine(const struct pool_line *line, const float *row)
{
	return row[FEATURE_ROUTINE] > 0.2F && line->heat < HEADLINE_HEAT &&
	       MAX(row[FEATURE_AFTER], row[FEATURE_BEFORE]) < HEADLINE_HEAT;
}

void digest_score(line_list lines)
{
	struct arena arena = {0};
	feature_row *rows = digest_features(&arena, lines);
	float total = 0;
	for (size_t i = 0; i < lines.len; i++) {
		float sum = 0;
#pragma GCC unroll 128 /* the weights become constants, and lines overlap */
		for (size_t f = 0; f < FEATURE_COUNT; f++)
			sum += weights[f] * rows[i][f];
		lines.items[i].value = approximate_exp(sum);
		lines.items[i].headline = headline_of(&lines.items[i], rows[i]);
		if (is_amid_routine(&lines.items[i], rows[i]))
			lines.items[i].value *= ROUTINE_SHARE;
		total += lines.items[i].value;
	}
	list_each (line, &lines)
		line->value /= total;
	arena_free(&arena);
}
