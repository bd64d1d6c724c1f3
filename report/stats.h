/* Stats: what was saved, net, and what is stored. Gathering them changes nothing. */
#pragma once

#include "base/printer.h"
#include "store/settings.h"
#include "store/tally.h"

/* A common rule of thumb for code and English. Each model counts in its own way. */
#define BYTES_PER_TOKEN 4

struct stats_row {
	const char *name;
	struct tally tally;
};

struct stats_hour {
	int64_t time;
	struct tally tally;
};

typedef LIST(struct stats_row) stats_rows;

/* Sums over one project or several. Zeroed but for the arena and the filters, it is empty. */
struct stats {
	struct arena *arena;
	const char *only_host; /* NULL for all */
	const char *session;   /* whose events go into `of_session`; may be NULL */
	struct store *open;    /* of a project that need not be opened again; may be NULL */
	const struct project_stats *known; /* one that is summed already, for the total alone */
	struct tally_cut cut; /* splits `hours`, so that none lies in two of the reader's days */

	struct tally total;
	struct tally expired; /* the part of the total that is of projects which were swept away */
	struct tally of_session;
	stats_rows tools; /* with guidance, briefs and the like as tools of ours */
	stats_rows hosts;
	stats_rows kinds;
	LIST(struct stats_hour) hours; /* in no order; an hour may come more than once */
};

struct project_stats {
	struct project project;
	const char *state; /* "ok", "damaged", "locked", "newer" or "unreadable" */
	const char *fault; /* why it is not ok, or NULL. Its figures are then partial. */
	const char *loss; /* what its database lost lately, or NULL. That makes them partial too. */
	const char
		*settings_fault; /* or NULL. With one, nothing is captured and nothing expires. */
	struct tally tally;
	struct settings settings;
	int64_t items;
	int64_t item_bytes;
	int64_t disk_bytes;
	int64_t last_seen;
	int64_t expires; /* when it goes if it stays idle; 0 if it is kept */
	bool gone;       /* its repository is no longer there */
};

typedef LIST(struct project_stats) project_stats_list;

/* From the minutes of the UTC day at which the reader's days begin in January and in July. */
struct tally_cut stats_cut(int64_t january, int64_t july);
/* How many of them have a fault or a loss. */
int64_t stats_count_partial(const project_stats_list *projects);
/* Adds one project to the sums. It never waits long, and a fault is only noted. */
struct project_stats stats_add_project(struct stats *stats, const struct project *project);
/* Adds every stored project, and to the total those that were swept away. Latest first. */
bool stats_add_all(struct stats *stats, const char *root, project_stats_list *projects,
                   struct error *err);
/* Only the two totals, quickly. False if the database cannot be read. */
bool stats_glance(struct stats *stats, const struct project *project, struct error *err);
/* How many folded outputs were read back. Drain both lanes first. */
int64_t stats_read_backs(struct store *store);

void stats_describe_rows(const stats_rows *rows, cJSON *array);
void stats_describe_project(struct arena *arena, const struct project_stats *project,
                            cJSON *object);
/* "2030-01-31" in the local zone, as `ctx-sweep --as-of` takes it. NULL if it does not expire. */
const char *stats_expiry_day(struct arena *arena, const struct project_stats *project);
/* "1.2k" */
const char *stats_number(struct arena *arena, int64_t number);
/* "about 1.2k tokens", at four bytes each. */
const char *stats_tokens(struct arena *arena, int64_t bytes);
