#include "base/suggest.h"

/* Longer than any word of ours. */
#define LONGEST 24
/* With more slips than one in this many letters, it is another word. */
#define LETTERS_FOR_A_SLIP 3

/* A slip is a letter added, dropped or changed, or two that changed places. */
static size_t slips_between(struct text a, struct text b)
{
	size_t slips[LONGEST + 1][LONGEST + 1];
	for (size_t i = 0; i <= a.len; i++) {
		for (size_t j = 0; j <= b.len; j++) {
			if (!i || !j) {
				slips[i][j] = i + j;
				continue;
			}
			size_t changed =
				slips[i - 1][j - 1] + (ascii_lower(a.data[i - 1]) != b.data[j - 1]);
			slips[i][j] = MIN(changed, MIN(slips[i - 1][j], slips[i][j - 1]) + 1);
			if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] &&
			    a.data[i - 2] == b.data[j - 1])
				slips[i][j] = MIN(slips[i][j], slips[i - 2][j - 2] + 1);
		}
	}
	return slips[a.len][b.len];
}

void suggest_consider(struct suggestion *suggestion, const char *word)
{
	struct text typed = suggestion->typed;
	struct text right = text_of(word);
	if (typed.len > LONGEST || right.len > LONGEST)
		return;
	bool begins = typed.len >= LETTERS_FOR_A_SLIP &&
	              text_equals(text_slice(right, 0, MIN(typed.len, right.len)), typed);
	size_t slips = begins ? 1 : slips_between(typed, right);
	if (slips <= typed.len / LETTERS_FOR_A_SLIP &&
	    (!suggestion->best || slips < suggestion->slips))
		*suggestion = (struct suggestion){typed, word, slips};
}
