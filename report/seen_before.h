/* Seen before: how an earlier session got past the error that a command has just failed with. */
#pragma once

#include "store/store.h"

#define SEEN_BEFORE_MAX 300

struct sighting {
	const char *host;
	const char *session;
	int64_t ref; /* of the failure's event */
	int64_t error_key;
};

/* Adds the note, or nothing if no fix is known or the session has had this error before. */
bool seen_before_write(struct store *store, const struct sighting *sighting, struct buf *out,
                       struct error *err);
