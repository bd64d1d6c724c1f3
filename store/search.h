/* Search, over events and items alike. Any text is a valid query. */
#pragma once

#include "store/store.h"

enum search_scope {
	SCOPE_PROJECT,
	SCOPE_WORKTREE,
	SCOPE_SESSION,
};

struct search {
	struct text query;
	int64_t limit;
	int64_t offset;
	bool timeline; /* oldest first, not best first */

	/* Who asks. The session may be NULL. */
	const char *session;
	const char *worktree;

	/* Filters. Each may be zero. */
	enum search_scope scope;
	const char *source; /* a part of a hit's source */
	const char *host;
	const char *content; /* "code" or "prose" */
	int64_t after;
};

struct hit {
	int64_t ref;
	bool is_item;
	const char *source;
	int64_t line;
	struct text snippet;
	const char *session; /* NULL outside any session, like the host */
	const char *host;
	int64_t time;
};

struct hits {
	LIST(struct hit) list;
	bool more; /* whether a larger offset gives more */
};

/* Searches what the index holds: see index_update(). */
bool search_run(struct arena *arena, struct store *store, const struct search *search,
                struct hits *hits, struct error *err);
