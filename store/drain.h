/*
 * The drain: from the journal into the database, exactly once.
 *
 * Any number of processes may drain at once. Each returns when the database has
 * all that the journal held at its start.
 */
#pragma once

#include "store/journal.h"
#include "store/store.h"

bool drain_lane(struct store *store, enum journal_lane lane, struct error *err);
/*
 * Drains both lanes, and removes the attachments that a killed writer left behind. No power cut
 * brings back what it has removed, so its records may then be deleted.
 */
bool drain_all(struct store *store, struct error *err);
