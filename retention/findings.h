/*
 * Findings: what the last sweep of a project found, in a small file, so that the next need not open
 * its database.
 */
#pragma once

#include "store/settings.h"
#include "store/store.h"

/* Whether a sweep would have nothing to do. */
bool findings_spare(struct arena *arena, const struct project *project,
                    const struct settings *settings, int64_t now);
/* Whether expired text may be ripe for erasing: see store/erase.h. */
bool findings_want_erasing(struct arena *arena, const struct project *project, int64_t now);

/* Notes only when to look for text to erase: 0 is never. A failure costs no more than a look. */
void findings_note_deadline(struct arena *arena, const struct project *project, int64_t deadline);
/* Notes all, after a sweep that is complete. Closes the store, which changes its files. */
bool findings_save(struct arena *arena, struct store *store, const struct settings *settings,
                   struct error *err);
bool findings_remove(struct arena *arena, const struct project *project, struct error *err);
