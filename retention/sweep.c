/*
 * For each project, the idle ones first: see that it is closed, take its turn and its lock, and
 * then remove it whole (idle.h) or expire its items. In a project that is in use, only erase what
 * has expired earlier.
 */
#include "retention/sweep.h"

#include "base/clock.h"
#include "base/file.h"
#include "ingest/written.h"
#include "retention/findings.h"
#include "retention/idle.h"
#include "retention/schedule.h"
#include "store/bills.h"
#include "store/drain.h"
#include "store/erase.h"
#include "store/expire.h"
#include "store/index/index.h"
#include "store/joined.h"
#include "store/room.h"
#include "store/root.h"
#include "store/scrub.h"
#include "store/session.h"
#include "store/settings.h"
#include "store/trace.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>

#define TURN "sweep-lock"
/* A command has the project for a moment. A server keeps it. */
#define LOCK_PATIENCE 50
/* Longer than a hook takes, and far shorter than a model does. */
#define LULL 50
#define LULL_PATIENCE SECOND_MS

/* Whether any session of the project is live. Removes the state of those that are not. */
static bool has_live_session(struct sweep *sweep, const session_list *sessions,
                             const struct project *project)
{
	struct error ignored;
	bool live = false;
	list_each (session, sessions) {
		if (project && strcmp(session->project.key, project->key) != 0)
			continue;
		if (process_is_alive(session_process(session)))
			live = true;
		else if (!sweep->dry_run && session_lock(session, &ignored)) {
			if (!process_is_alive(session_process(session)))
				session_end(session, &ignored);
			file_close(&session->lock);
		}
	}
	return live;
}

static bool is_live_now(struct sweep *sweep, const struct project *project)
{
	struct error ignored;
	session_list sessions;
	return !session_all(sweep->arena, sweep->root, &sessions, &ignored) ||
	       has_live_session(sweep, &sessions, project);
}

static void note(struct sweep *sweep, const struct project *project, struct sweep_action action)
{
	action.key = project->key;
	list_push(sweep->arena, &sweep->actions, action);
}

static void note_expired(struct sweep *sweep, const struct project *project, enum sweep_rule rule,
                         int64_t limit, struct holdings_total total, int64_t deadline)
{
	if (total.items)
		note(sweep, project,
		     (struct sweep_action){.rule = rule,
		                           .limit = limit,
		                           .items = total.items,
		                           .bytes = total.bytes,
		                           .erase_at = deadline});
}

static bool expire_items(struct sweep *sweep, struct store *store, const struct settings *settings,
                         struct error *err)
{
	struct expiry expiry = {.now = sweep->now,
	                        .used_until = sweep->now - settings->item_days * DAY_MS,
	                        .bytes_max = settings->project_mb * MEGABYTE,
	                        /* Any other item can be run, read or fetched again. */
	                        .spares_notes = settings->keep,
	                        .dry_run = sweep->dry_run};
	/* Scrubbing and joining take room, and can wait until there is some. */
	bool scrubs = !sweep->dry_run && !room_is_short(&store->project);
	if (!drain_all(store, err) || (scrubs && !scrub_run(store, err)) ||
	    !expire_run(store, &expiry, err) || (scrubs && !joined_update(store, sweep->now, err)))
		return false;
	if (scrubs)
		bills_settle(store);
	bool ok = sweep->dry_run || erase_if_ripe(store, sweep->now, err);
	int64_t deadline = ok && !sweep->dry_run ? erase_deadline(&store->db) : 0;
	note_expired(sweep, &store->project, SWEEP_ITEM_DAYS, settings->item_days, expiry.unused,
	             deadline);
	note_expired(sweep, &store->project, SWEEP_PROJECT_MB, settings->project_mb, expiry.excess,
	             deadline);
	/* The space need not wait for the rewrite. */
	return ok && (!deadline || !(expiry.unused.items || expiry.excess.items) ||
	              room_release(store, err));
}

static bool sweep_items(struct sweep *sweep, const struct project *project,
                        const struct settings *settings, struct error *err)
{
	struct store *store = store_open(project, STORE_HELD, err);
	/* If we get no further than the delete, the next sweep looks, though the project be in use.
	 */
	if (store && !sweep->dry_run && !room_is_short(project))
		findings_note_deadline(sweep->arena, project, sweep->now);
	bool ok = store && (expire_items(sweep, store, settings, err) ||
	                    (err->kind == ERROR_DAMAGED && store_repair(store, err) &&
	                     expire_items(sweep, store, settings, err)));
	if (ok && !sweep->dry_run && !scrub_is_due(&store->db) && !room_is_short(project))
		return findings_save(sweep->arena, store, settings, err);
	if (ok && !sweep->dry_run && erase_deadline(&store->db))
		findings_note_deadline(sweep->arena, project, erase_deadline(&store->db));
	store_close(store);
	return ok;
}

static bool is_idle(const struct sweep *sweep, const struct project *project,
                    const struct settings *settings)
{
	return !settings->keep &&
	       project_last_seen(project) <= sweep->now - settings->project_days * DAY_MS;
}

/* By its settings as they are now. */
static bool is_due(struct sweep *sweep, const struct project *project)
{
	struct settings settings;
	struct error ignored;
	return settings_load(sweep->arena, sweep->root, project->key, &settings, &ignored) &&
	       is_idle(sweep, project, &settings);
}

static bool is_still_idle(void *sweep, const struct project *project)
{
	return is_due(sweep, project) && !is_live_now(sweep, project);
}

/* Background work on a project goes in turns, so that none takes another for a live user. */
static int take_turn(const struct project *project, int64_t patience, struct error *err)
{
	struct arena arena = {0};
	int fd = file_open(project_file(&arena, project, TURN), O_RDONLY | O_CREAT | O_NOFOLLOW,
	                   err);
	if (fd >= 0 && !file_lock(fd, LOCK_EX, patience)) {
		error_fill(err, ERROR_BUSY, "project %s is being swept", project->key);
		file_close(&fd);
	}
	arena_free(&arena);
	return fd;
}

/* The project's turn and its lock. */
struct sweep_locks {
	int turn;
	int lock;
};

/* Call unlock() even if this fails. */
static bool lock_alone(const struct project *project, struct sweep_locks *locks, struct error *err)
{
	locks->turn = take_turn(project, MINUTE_MS, err);
	/* If its file cannot be created for lack of room, nobody else has the turn. */
	bool may = locks->turn >= 0 || (err->kind == ERROR_FAILED && room_is_short(project));
	locks->lock = may ? project_lock(project, LOCK_EX, LOCK_PATIENCE, err) : -1;
	return locks->lock >= 0;
}

static void unlock(struct sweep_locks *locks)
{
	file_close(&locks->lock);
	file_close(&locks->turn);
}

static bool remove_idle(struct sweep *sweep, const struct project *project,
                        const struct settings *settings, struct error *err)
{
	struct sweep_action action = {.rule = SWEEP_PROJECT_DAYS,
	                              .limit = settings->project_days,
	                              .bytes = file_disk_use(project->folder)};
	struct idle_removal removal = {
		.project = project,
		.trace = {.time = sweep->now, .days = settings->project_days},
		.still_idle = is_still_idle,
		.context = sweep};
	struct sweep_locks locks;
	bool ok = lock_alone(project, &locks, err);
	if (ok && !sweep->dry_run && room_is_short(project)) {
		/* The tombstones may need these inodes. The lock keeps other sweepers out. */
		repository_expire_cache(sweep->root, INT64_MAX);
		file_close(&locks.turn);
		ok = file_remove(project_file(sweep->arena, project, TURN), err) &&
		     findings_remove(sweep->arena, project, err);
	}
	ok = ok && (sweep->dry_run || idle_remove(&removal, err));
	unlock(&locks);
	if (ok || removal.emptied)
		note(sweep, project, action);
	return (!removal.emptied || idle_record(&removal, err)) && ok;
}

static bool sweep_closed(struct sweep *sweep, const struct project *project,
                         const struct settings *settings, struct error *err)
{
	struct sweep_locks locks;
	/* A session that starts now must not wait while the database is rewritten. */
	bool ok = lock_alone(project, &locks, err) &&
	          ((!is_live_now(sweep, project) && file_lock(locks.lock, LOCK_SH, MINUTE_MS)) ||
	           error_of(err, ERROR_BUSY, "project %s is in use", project->key)) &&
	          sweep_items(sweep, project, settings, err);
	unlock(&locks);
	return ok || room_after_failure(project, NULL, err);
}

static bool apply_limits(struct sweep *sweep, const struct project *project,
                         const session_list *sessions, struct error *err)
{
	struct settings settings;
	if (!settings_load(sweep->arena, sweep->root, project->key, &settings, err))
		return false;
	if (!sweep->dry_run)
		project_recognise(project);
	if (has_live_session(sweep, sessions, project)) {
		if (!sweep->dry_run)
			project_touch(project, err);
		return error_of(err, ERROR_BUSY, "project %s is in use", project->key);
	}
	if (is_idle(sweep, project, &settings))
		return remove_idle(sweep, project, &settings, err);
	return findings_spare(sweep->arena, project, &settings, sweep->now) ||
	       sweep_closed(sweep, project, &settings, err);
}

/* Beside the project's users, if it has any. Call unlock() even if this gives NULL. */
static struct store *open_shared(const struct project *project, struct sweep_locks *locks,
                                 struct error *err)
{
	locks->lock = locks->turn < 0 ? -1 : project_lock(project, LOCK_SH, MINUTE_MS, err);
	return locks->lock < 0 ? NULL : store_open(project, STORE_HELD, err);
}

/* A session may last for weeks, and what went before it must not stay as long. */
static bool erase_in_use(struct sweep *sweep, const struct project *project, struct error *err)
{
	struct sweep_locks locks = {.turn = take_turn(project, MINUTE_MS, err)};
	struct store *store = open_shared(project, &locks, err);
	bool ok = store && erase_if_ripe(store, sweep->now, err);
	if (ok)
		findings_note_deadline(sweep->arena, project, erase_deadline(&store->db));
	store_close(store);
	unlock(&locks);
	return ok;
}

static bool sweep_project(struct sweep *sweep, const struct project *project,
                          const session_list *sessions, struct error *err)
{
	if (apply_limits(sweep, project, sessions, err))
		return true;
	struct error failure;
	if (err->kind == ERROR_BUSY && !sweep->dry_run &&
	    findings_want_erasing(sweep->arena, project, sweep->now) &&
	    !erase_in_use(sweep, project, &failure))
		*err = failure;
	return false;
}

/* Hooks come in bursts, and would share the processor with us. The host waits for them. */
static void wait_for_lull(const struct project *project)
{
	int64_t deadline = clock_steady() + LULL_PATIENCE;
	for (int64_t before = 0, backlog;
	     (backlog = journal_backlog(project, JOURNAL_EVENTS)) > before &&
	     clock_steady() < deadline;
	     before = backlog)
		clock_sleep(LULL);
}

bool sweep_catch_up(const struct project *project, bool erases, struct error *err)
{
	struct sweep_locks locks = {.turn = take_turn(project, 0, err)};
	if (locks.turn < 0)
		return err->kind == ERROR_BUSY;
	wait_for_lull(project);
	struct store *store = open_shared(project, &locks, err);
	bool ok = store && drain_all(store, err) && scrub_run(store, err) &&
	          index_update(store, err) && written_update(store, err);
	if (ok)
		bills_settle(store);
	ok = ok && (!erases || erase_if_ripe(store, clock_now(), err));
	store_close(store);
	unlock(&locks);
	return ok;
}

/* Their room may be what the others need to expire their items. */
static project_list idle_first(struct sweep *sweep, const project_list *projects)
{
	project_list idle = {0};
	project_list others = {0};
	list_each (project, projects) {
		project_list *group = is_due(sweep, project) ? &idle : &others;
		list_push(sweep->arena, group, *project);
	}
	list_each (project, &others)
		list_push(sweep->arena, &idle, *project);
	return idle;
}

bool sweep_run(struct sweep *sweep, struct error *err)
{
	project_list projects = {0};
	session_list sessions;
	struct project only;
	struct settings general;
	if (sweep->only && !project_by_key(sweep->arena, sweep->root, sweep->only, &only, err))
		return false;
	if (sweep->only)
		list_push(sweep->arena, &projects, only);
	if (!settings_load(sweep->arena, sweep->root, NULL, &general, err) ||
	    !session_all(sweep->arena, sweep->root, &sessions, err) ||
	    (!sweep->only && !project_all(sweep->arena, sweep->root, &projects, err)))
		return false;

	sweep->projects = projects.len;
	/* What killed programs left is room that costs nothing. */
	bool tidies = !sweep->only && !sweep->dry_run;
	bool ok = !tidies || project_finish_removals(sweep->root, err);
	if (tidies)
		root_tidy(sweep->root);
	project_list ordered = idle_first(sweep, &projects);
	list_each (project, &ordered) {
		struct error failure;
		if (!sweep_project(sweep, project, &sessions, &failure) &&
		    project_is_stored(project))
			note(sweep, project,
			     (struct sweep_action){
				     .rule = failure.kind == ERROR_BUSY ? SWEEP_LIVE : SWEEP_FAILED,
				     .failure =
					     arena_string(sweep->arena, text_of(failure.message))});
	}
	if (!sweep->dry_run)
		trace_expire(sweep->root, sweep->now);
	if (!tidies)
		return true;
	is_live_now(sweep, NULL);
	repository_expire_cache(sweep->root, sweep->now - general.project_days * DAY_MS);
	schedule_note_sweep(sweep->root);
	return ok;
}
