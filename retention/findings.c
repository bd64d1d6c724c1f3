#include "retention/findings.h"

#include "base/clock.h"
#include "base/file.h"
#include "store/erase.h"
#include "store/expire.h"
#include "store/format.h"
#include "store/journal.h"

/*
 * It holds the database's format, the state of its files, the earliest use and the bytes of text of
 * the items that are not spared, and the deadline for erasing.
 */
#define FINDINGS "swept"

static const cJSON *load(struct arena *arena, const struct project *project)
{
	struct error ignored;
	return json_read_settings(arena, project_file(arena, project, FINDINGS), &ignored);
}

static bool save(struct arena *arena, const struct project *project, const cJSON *found,
                 struct error *err)
{
	struct buf text = {.arena = arena};
	json_print(&text, found);
	return file_replace(project_file(arena, project, FINDINGS), buf_text(&text), FILE_CACHED,
	                    err);
}

/* Changes with every write to the database, once its file has been backdated. */
static int64_t files_state(struct arena *arena, const struct project *project)
{
	struct stat status;
	if (file_exists(project_file(arena, project, DATABASE "-wal")) ||
	    lstat(project_file(arena, project, DATABASE), &status) != 0)
		return 0;
	return file_version(&status);
}

static bool wants_erasing(const cJSON *found, int64_t now)
{
	return erase_is_ripe(json_int(found, "deadline", 0), now);
}

bool findings_spare(struct arena *arena, const struct project *project,
                    const struct settings *settings, int64_t now)
{
	struct error ignored;
	const cJSON *found = load(arena, project);
	int64_t state = files_state(arena, project);
	string_list orphans;
	return state && state == json_int(found, "files", 0) &&
	       json_int(found, "format", 0) == DATABASE_FORMAT &&
	       json_is_true(found, "spared") == settings->keep &&
	       json_int(found, "earliest", 0) > now - settings->item_days * DAY_MS &&
	       json_int(found, "bytes", INT64_MAX) <= settings->project_mb * MEGABYTE &&
	       !wants_erasing(found, now) && journal_backlog(project, JOURNAL_EVENTS) == 0 &&
	       journal_backlog(project, JOURNAL_USAGE) == 0 &&
	       journal_idle_attachments(arena, project, &orphans, &ignored) && orphans.len == 0;
}

bool findings_want_erasing(struct arena *arena, const struct project *project, int64_t now)
{
	return wants_erasing(load(arena, project), now);
}

void findings_note_deadline(struct arena *arena, const struct project *project, int64_t deadline)
{
	struct error ignored;
	cJSON *found = json_new_object(arena);
	json_add_int(found, "deadline", deadline);
	save(arena, project, found, &ignored);
}

bool findings_save(struct arena *arena, struct store *store, const struct settings *settings,
                   struct error *err)
{
	struct project project = store->project;
	cJSON *found = json_new_object(arena);
	int64_t earliest, bytes;
	json_add_bool(found, "spared", settings->keep);
	json_add_int(found, "deadline", erase_deadline(&store->db));
	if (expire_foresee(&store->db, settings->keep, &earliest, &bytes)) {
		json_add_int(found, "earliest", earliest ? earliest : INT64_MAX / 2);
		json_add_int(found, "bytes", bytes);
	}
	store_close(store);
	json_add_int(found, "format", DATABASE_FORMAT);
	if (file_backdate(project_file(arena, &project, DATABASE)))
		json_add_int(found, "files", files_state(arena, &project));
	return save(arena, &project, found, err);
}

bool findings_remove(struct arena *arena, const struct project *project, struct error *err)
{
	return file_remove(project_file(arena, project, FINDINGS), err);
}
