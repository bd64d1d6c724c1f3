#include "store/tally.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/json.h"
#include "base/path.h"
#include "store/bills.h"
#include "store/journal.h"
#include "store/sessions.h"
#include "store/tally.sql.h"

#include <math.h>

#define REMOVED_FILE "lifetime.json"

#define FIELD(name) {#name, offsetof(struct tally, name)},

static const struct field {
	const char *name;
	size_t offset;
} fields[] = {EACH(FIELD, events, failures, folds, offered, sent, added, prunings, billed_without,
                   billed_with)};

static int64_t *field_of(const struct tally *tally, size_t number)
{
	return (int64_t *)((const char *)tally + fields[number].offset);
}

void tally_add(struct tally *sum, const struct tally *part)
{
	for (size_t i = 0; i < COUNT(fields); i++)
		*field_of(sum, i) =
			(int64_t)((uint64_t)*field_of(sum, i) + (uint64_t)*field_of(part, i));
}

int64_t tally_net(const struct tally *tally)
{
	return tally->offered - tally->sent - tally->added;
}

double tally_share(const struct tally *tally)
{
	return tally->billed_without > 0
	               ? 1 - (double)tally->billed_with / (double)tally->billed_without
	               : 0;
}

static void describe(const struct tally *tally, size_t end, cJSON *object)
{
	for (size_t i = 0; i < COUNT(fields) && fields[i].offset < end; i++)
		json_add_int(object, fields[i].name, *field_of(tally, i));
	json_add_int(object, "net", tally_net(tally));
}

void tally_describe(const struct tally *tally, cJSON *object)
{
	describe(tally, offsetof(struct tally, prunings), object);
}

void tally_describe_whole(const struct tally *tally, cJSON *object)
{
	describe(tally, sizeof(*tally), object);
	cJSON_AddNumberToObject(object, "billed_saved", round(1e4 * tally_share(tally)) / 1e4);
}

struct tally_visit {
	tally_visitor *visit;
	void *context;
	struct arena arena;
	bill_backlogs waiting;
};

static void visit_record(void *context, const struct record *record)
{
	struct tally_visit *visit = context;
	const struct event *event = &record->event;
	struct tally_part part = {record->host, record->session,    record->time,
	                          TALLY_USAGE,  record->usage.what, {.added = record->usage.sent}};
	if (event->ref) {
		part.kind = event->kind;
		part.tool = event->tool;
		part.tally = (struct tally){.events = 1,
		                            .failures = (event->flags & EVENT_FAILED) != 0,
		                            .folds = (event->flags & EVENT_FOLDED) != 0,
		                            .offered = event->offered,
		                            .sent = event->sent,
		                            .prunings = event->kind == EVENT_PRUNING};
	}
	if (event->ref || record->usage.what.len)
		visit->visit(visit->context, &part);
	bills_add_waiting(&visit->arena, &visit->waiting, record);
}

/* They come a session at a time. */
static void visit_stored(struct db *db, tally_visitor *visit, void *context)
{
	struct arena arena = {0};
	struct row *row = db_query(db, SQL_PARTS, DB_NO_ARGS);
	struct tally_part part = {0};
	struct tally *sum = &part.tally;
	for (int64_t id, named = 0;
	     db_fetch(db, row, NULL, &id, &part.time, &part.kind, &part.tool, &sum->events,
	              &sum->failures, &sum->folds, &sum->offered, &sum->sent);
	     named = id) {
		if (id != named) {
			arena_free(&arena);
			struct session_row session = sessions_get(&arena, db, id);
			part.host = session.host;
			part.session = session.name;
		}
		part.time *= HOUR_MS;
		if (part.kind == TALLY_USAGE)
			*sum = (struct tally){.added = sum->sent};
		sum->prunings = part.kind == EVENT_PRUNING ? sum->events : 0;
		visit(context, &part);
		sum->added = 0;
	}
	arena_free(&arena);
}

bool tally_each(const struct project *project, struct store *store, tally_visitor *visit,
                void *context, struct error *err)
{
	if (store)
		visit_stored(&store->db, visit, context);
	struct tally_visit peek = {.visit = visit, .context = context};
	journal_peek(project, visit_record, &peek);
	bills_each(store, &peek.waiting, visit, context);
	arena_free(&peek.arena);
	return !store || db_check(&store->db, err);
}

void tally_each_after_cut(struct store *store, struct tally_cut cut, tally_visitor *visit,
                          void *context)
{
	struct row *row =
		db_query(&store->db, SQL_LATE_PARTS,
	                 DB_ARGS(db_int(cut.minute), db_int(cut.hours[0]), db_int(cut.hours[1]),
	                         db_int((clock_now() - DAY_MS) / HOUR_MS)));
	struct tally_part part = {0};
	struct tally *sum = &part.tally;
	while (db_fetch(&store->db, row, NULL, &part.host, &part.time, &sum->events, &sum->failures,
	                &sum->offered, &sum->sent, &sum->added)) {
		part.time = part.time * HOUR_MS + cut.minute * MINUTE_MS;
		visit(context, &part);
	}
}

struct tally tally_of_removed(const char *root)
{
	struct arena arena = {0};
	struct error ignored;
	struct tally tally = {0};
	const cJSON *stored =
		json_read_settings(&arena, path_join(&arena, root, REMOVED_FILE), &ignored);
	for (size_t i = 0; i < COUNT(fields); i++)
		*field_of(&tally, i) = json_int(stored, fields[i].name, 0);
	arena_free(&arena);
	return tally;
}

static void add_part(void *sum, const struct tally_part *part)
{
	tally_add(sum, &part->tally);
}

struct tally tally_of(const struct project *project, struct store *store)
{
	struct error ignored;
	struct tally sum = {0};
	tally_each(project, store, add_part, &sum, &ignored);
	return sum;
}

bool tally_note_removed(const char *root, const struct tally *tally, struct error *err)
{
	struct arena arena = {0};
	struct tally sum = tally_of_removed(root);
	cJSON *stored = json_new_object(&arena);
	tally_add(&sum, tally);
	tally_describe_whole(&sum, stored);
	bool ok = file_replace(path_join(&arena, root, REMOVED_FILE),
	                       json_file_text(&arena, stored), FILE_CACHED, err);
	arena_free(&arena);
	return ok;
}
