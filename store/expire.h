/* Expiring: removing the items that are unused, and then those that are over the size limit. */
#pragma once

#include "store/holdings.h"
#include "store/store.h"

struct expiry {
	int64_t now;
	int64_t used_until; /* an item that was last used then, or earlier, goes */
	int64_t bytes_max;
	bool spares_notes; /* they are neither taken nor counted */
	bool dry_run;

	/* What each limit took. */
	struct holdings_total unused;
	struct holdings_total excess;
};

/* No reader finds the items afterwards. Their erasing is deferred: see erase.h. */
bool expire_run(struct store *store, struct expiry *expiry, struct error *err);
/* Of the items that may expire: the earliest use, or 0, and the bytes of text. Errors stick. */
bool expire_foresee(struct db *db, bool spares_notes, int64_t *earliest, int64_t *bytes);
