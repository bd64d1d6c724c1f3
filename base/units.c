#include "base/units.h"

#include <inttypes.h>

const char *units_size(struct arena *arena, int64_t bytes)
{
	if (bytes > -1000 && bytes < 1000)
		return arena_printf(arena, "%" PRId64 " B", bytes);
	const char *prefix = "KMGT";
	double amount = (double)bytes / 1000;
	for (; (amount >= 999.5 || amount <= -999.5) && prefix[1]; prefix++)
		amount /= 1000;
	return arena_printf(arena, "%.*f %cB", amount > -99.95 && amount < 99.95, amount, *prefix);
}

const char *units_count(struct arena *arena, int64_t count, const char *noun)
{
	return arena_printf(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}
