/*
 * Rewriting: building a database anew from its rows, so that no byte of a deleted one stays in it.
 *
 * The new one is built in memory and then takes the place of the old in one transaction, through
 * the WAL. So each page that stays is written twice, a crash leaves the old or the new one whole,
 * and other programs go on with the file that they have open. VACUUM would write each page a third
 * time, and the merged index twice more.
 */
#pragma once

#include "store/db.h"

/*
 * Keeps writers out meanwhile, and leaves the WAL to the caller. If it `may_spill`, what does not
 * fit a bounded cache waits in a temporary file.
 */
bool rewrite_run(struct db *db, bool may_spill, struct error *err);
