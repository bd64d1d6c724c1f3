/* Fetching a URL, under the address rules and within limits. Threads may fetch at once. */
#pragma once

#include "ingest/address.h"
#include "rules/rules.h"

struct fetch {
	const char *url;
	const struct rules *rules; /* asked about the URL and each redirect; NULL for none */
	struct address_policy policy;
	int cancel; /* a descriptor that becomes readable to stop it, or -1 */

	/* The answer. */
	struct text content; /* decompressed */
	struct text type;    /* its Content-Type */
};

/* Any status but 2xx is an error. No message holds the URL's credentials. */
bool fetch_run(struct arena *arena, struct fetch *fetch, struct error *err);
