#include "report/stats.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/events.h"
#include "store/format.h"
#include "store/holdings.h"
#include "store/recovery/recovery.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Beyond this many names, the rest share one row. */
#define ROWS_MAX 200

static void add_to_row(struct arena *arena, stats_rows *rows, struct text name,
                       const struct tally *tally)
{
	list_each (row, rows) {
		if (text_is(name, row->name) || row == rows->items + ROWS_MAX) {
			tally_add(&row->tally, tally);
			return;
		}
	}
	list_push(arena, rows,
	          (struct stats_row){rows->len < ROWS_MAX ? arena_string(arena, name) : "others",
	                             *tally});
}

static void add_to_totals(void *context, const struct tally_part *part)
{
	struct stats *stats = context;
	tally_add(&stats->total, &part->tally);
	if (stats->session && text_is(part->session, stats->session))
		tally_add(&stats->of_session, &part->tally);
}

static void add_to_hour(struct stats *stats, int64_t time, const struct tally *tally)
{
	int64_t cut = stats->cut.minute * MINUTE_MS;
	time += (time % HOUR_MS >= cut ? cut : 0) - time % HOUR_MS;
	if (stats->hours.len == 0 || stats->hours.items[stats->hours.len - 1].time != time)
		list_push(stats->arena, &stats->hours, (struct stats_hour){.time = time});
	tally_add(&stats->hours.items[stats->hours.len - 1].tally, tally);
}

static bool is_wanted(const struct stats *stats, const struct tally_part *part)
{
	return !stats->only_host || text_is(part->host, stats->only_host);
}

/* The part has been counted at the start of its hour. */
static void move_past_cut(void *context, const struct tally_part *part)
{
	const struct tally *late = &part->tally;
	if (!is_wanted(context, part))
		return;
	add_to_hour(context, part->time, late);
	add_to_hour(context, part->time - part->time % HOUR_MS,
	            &(struct tally){.events = -late->events,
	                            .failures = -late->failures,
	                            .offered = -late->offered,
	                            .sent = -late->sent,
	                            .added = -late->added});
}

struct tally_cut stats_cut(int64_t january, int64_t july)
{
	return (struct tally_cut){MAX(january % 60, july % 60), {january / 60, july / 60}};
}

static void add_part(void *context, const struct tally_part *part)
{
	struct stats *stats = context;
	if (!is_wanted(stats, part))
		return;
	add_to_totals(stats, part);
	add_to_row(stats->arena, &stats->hosts, part->host.len ? part->host : TEXT("no session"),
	           &part->tally);
	if (part->kind == TALLY_BILL)
		return;
	if (part->tool.len)
		add_to_row(stats->arena, &stats->tools, part->tool, &part->tally);
	if (part->kind != TALLY_USAGE)
		add_to_row(stats->arena, &stats->kinds, text_of(event_kind_name(part->kind)),
		           &part->tally);
	add_to_hour(stats, part->time, &part->tally);
}

static const char *state_of(const struct error *err)
{
	switch (err->kind) {
	case ERROR_DAMAGED:
		return "damaged";
	case ERROR_BUSY:
		return "locked";
	case ERROR_NEWER:
		return "newer";
	default:
		return "unreadable";
	}
}

/* Gives NULL both for a fault and for a database that does not exist yet, which is none. */
static struct store *look(const struct stats *stats, const struct project *project, bool *ok,
                          struct error *err)
{
	bool is_open = stats->open && strcmp(stats->open->project.key, project->key) == 0;
	struct store *store = is_open ? stats->open : store_open(project, STORE_LOOK, err);
	*ok = store || err->kind == ERROR_MISSING;
	return store;
}

static void look_away(const struct stats *stats, struct store *store)
{
	if (store != stats->open)
		store_close(store);
}

bool stats_glance(struct stats *stats, const struct project *project, struct error *err)
{
	bool ok;
	struct store *store = look(stats, project, &ok, err);
	ok = ok && tally_each(project, store, add_to_totals, stats, err);
	look_away(stats, store);
	return ok;
}

static const char *loss_of(struct arena *arena, struct store *store)
{
	struct recovery_past past = recovery_past(arena, &store->db);
	int64_t lately = clock_now() - RECOVERY_TOLD_FOR;
	if (past.lost > lately)
		return arena_printf(
			arena,
			"its database had been deleted or emptied, and was started afresh %s",
			clock_age(arena, past.lost));
	if (past.recovered > lately && past.lost_events)
		return arena_printf(arena, "its database was rebuilt %s: %s",
		                    clock_age(arena, past.recovered), past.outcome);
	return NULL;
}

int64_t stats_count_partial(const project_stats_list *projects)
{
	int64_t count = 0;
	list_each (project, projects)
		count += project->fault || project->loss;
	return count;
}

struct project_stats stats_add_project(struct stats *stats, const struct project *project)
{
	struct project_stats found = {
		.project = *project,
		.state = "ok",
		.last_seen = project_last_seen(project),
		.disk_bytes = file_disk_use(project->folder),
		.gone = project_is_gone(project),
	};
	struct error err;
	bool ok;
	struct tally others = stats->total;
	struct store *store = look(stats, project, &ok, &err);
	if (store) {
		struct holdings_total held = holdings_total(&store->db);
		found.items = held.items;
		found.item_bytes = held.bytes;
		found.loss = loss_of(stats->arena, store);
		if (stats->cut.minute)
			tally_each_after_cut(store, stats->cut, move_past_cut, stats);
	} else if (ok && file_exists(project_file(stats->arena, project, DATABASE "-shm"))) {
		found.loss = "its database has been deleted";
	}
	stats->total = (struct tally){0};
	ok = tally_each(project, store, add_part, stats, &err) && ok;
	look_away(stats, store);
	found.tally = stats->total;
	tally_add(&stats->total, &others);

	struct error bad_settings;
	if (!settings_load(stats->arena, project->root, project->key, &found.settings,
	                   &bad_settings))
		found.settings_fault = arena_string(stats->arena, text_of(bad_settings.message));
	else if (!found.settings.keep)
		found.expires = found.last_seen + found.settings.project_days * DAY_MS;
	if (!ok) {
		found.state = state_of(&err);
		found.fault = arena_string(stats->arena, text_of(err.message));
	}
	return found;
}

static int latest_first(const void *a, const void *b)
{
	int64_t first = ((const struct project_stats *)a)->last_seen;
	int64_t second = ((const struct project_stats *)b)->last_seen;
	return (first < second) - (first > second);
}

bool stats_add_all(struct stats *stats, const char *root, project_stats_list *projects,
                   struct error *err)
{
	project_list all;
	*projects = (project_stats_list){0};
	if (!project_all(stats->arena, root, &all, err))
		return false;
	list_each (project, &all) {
		const struct project_stats *known = stats->known;
		bool is_known = known && strcmp(known->project.key, project->key) == 0;
		if (is_known)
			tally_add(&stats->total, &known->tally);
		list_push(stats->arena, projects,
		          is_known ? *known : stats_add_project(stats, project));
	}
	if (projects->len)
		qsort(projects->items, projects->len, sizeof(*projects->items), latest_first);
	if (!stats->only_host)
		stats->expired = tally_of_removed(root);
	tally_add(&stats->total, &stats->expired);
	return true;
}

int64_t stats_read_backs(struct store *store)
{
	return events_read_back(&store->db);
}

void stats_describe_rows(const stats_rows *rows, cJSON *array)
{
	list_each (row, rows) {
		cJSON *object = json_add_object(array, NULL);
		json_add_string(object, "name", row->name);
		tally_describe(&row->tally, object);
	}
}

void stats_describe_project(struct arena *arena, const struct project_stats *project, cJSON *object)
{
	json_add_string(object, "key", project->project.key);
	json_add_string(object, "path", project->project.path);
	json_add_string(object, "state", project->state);
	json_add_string(object, "fault", project->fault);
	json_add_string(object, "loss", project->loss);
	json_add_string(object, "settings_fault", project->settings_fault);
	json_add_bool(object, "gone", project->gone);
	tally_describe(&project->tally, object);
	json_add_int(object, "items", project->items);
	json_add_int(object, "item_bytes", project->item_bytes);
	json_add_int(object, "item_limit", project->settings.project_mb * MEGABYTE);
	json_add_int(object, "disk_bytes", project->disk_bytes);
	json_add_string(object, "last_seen", clock_iso(arena, project->last_seen));
	json_add_string(object, "expires",
	                project->expires ? clock_iso(arena, project->expires) : NULL);
	json_add_string(object, "expiry_day", stats_expiry_day(arena, project));
}

const char *stats_expiry_day(struct arena *arena, const struct project_stats *project)
{
	return project->expires ? arena_printf(arena, "%.10s", clock_local(arena, project->expires))
	                        : NULL;
}

const char *stats_number(struct arena *arena, int64_t number)
{
	int64_t size = imaxabs(number);
	if (size < 1000)
		return arena_printf(arena, "%" PRId64, number);
	return arena_printf(arena, "%.1f%c", (double)number / (size < 999950 ? 1e3 : 1e6),
	                    size < 999950 ? 'k' : 'M');
}

const char *stats_tokens(struct arena *arena, int64_t bytes)
{
	return arena_printf(arena, "about %s tokens", stats_number(arena, bytes / BYTES_PER_TOKEN));
}
