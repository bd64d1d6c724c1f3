/*
 * The sweep: the three limits on what is kept. It applies them to a project only while
 * that is closed in every host. What they took is erased within a day, in use or not.
 */
#pragma once

#include "store/project.h"

enum sweep_rule {
	SWEEP_ITEM_DAYS,
	SWEEP_PROJECT_MB,
	SWEEP_PROJECT_DAYS,
	SWEEP_LIVE,   /* nothing was done: the project is in use */
	SWEEP_FAILED, /* the project could not be swept */
};

/* What one rule did to one project. */
struct sweep_action {
	const char *key;
	enum sweep_rule rule;
	int64_t limit;
	int64_t items;
	int64_t bytes;    /* of item text, or on disk for a whole project */
	int64_t erase_at; /* when the rewrite that erases the items is due, if it has to wait */
	const char *failure;
};

struct sweep {
	struct arena *arena;
	const char *root;
	const char *only; /* one project's key, or NULL for all */
	int64_t now;
	bool dry_run;
	size_t projects; /* how many were looked at */
	LIST(struct sweep_action) actions;
};

/* A project that fails is an action, and the others go on. */
bool sweep_run(struct sweep *sweep, struct error *err);
/*
 * Drains the journal and updates the index, live or not, unless a sweeper is at work there. If it
 * `erases`, it also erases the expired text whose wait is over.
 */
bool sweep_catch_up(const struct project *project, bool erases, struct error *err);
