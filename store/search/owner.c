#include "store/search/owner.h"

#include "base/file.h"
#include "store/entries.h"
#include "store/forks.h"
#include "store/index/batch.h"
#include "store/record.h"
#include "store/search/owner.sql.h"

/* How far back to look for an owner that is nearer than the newest. */
#define OWNERS_MAX 32

struct names {
	enum document_role role;
	int64_t about;
	struct text source;
	struct text path;
};

struct owner_row {
	int64_t ref, kind, time;
	struct text session, host, worktree;
	int64_t version; /* of an item */
	int64_t event, session_id;
	int64_t flags, detail;
};

static struct row *query_owners(struct db *db, const struct filter *filter, int64_t text,
                                const struct names *names)
{
	struct filter_ids ids = names->role == DOCUMENT_ITEM ? filter->items : filter->events;
	struct db_value first = db_int(ids.first);
	struct db_value last = db_int(ids.last ? ids.last : INT64_MAX);
	if (names->role == DOCUMENT_SUBJECT)
		return db_query(db, SQL_SUBJECT_OWNERS,
		                DB_ARGS(FILTER_ARGS(filter), first, last, db_int(text)));
	if (names->role == DOCUMENT_DETAIL)
		return db_query(db, SQL_DETAIL_OWNERS,
		                DB_ARGS(FILTER_ARGS(filter), first, last, db_int(text),
		                        db_id(names->about)));
	return db_query(db, SQL_ITEM_OWNERS,
	                DB_ARGS(FILTER_ARGS(filter), first, last, db_int(text),
	                        db_text(names->source), db_text(names->path)));
}

static bool next_owner(struct db *db, struct row *row, struct owner_row *owner)
{
	return db_fetch(db, row, NULL, &owner->ref, &owner->kind, &owner->time, &owner->session,
	                &owner->host, &owner->worktree, &owner->version, &owner->event,
	                &owner->session_id, &owner->flags, &owner->detail);
}

static void take_owner(struct arena *arena, const struct owner_row *owner, struct hit *hit)
{
	hit->ref = owner->ref;
	hit->time = owner->time;
	hit->failed = owner->flags & EVENT_FAILED;
	hit->session = owner->session.len ? arena_string(arena, owner->session) : NULL;
	hit->host = owner->session.len ? arena_string(arena, owner->host) : NULL;
}

static enum nearness nearness_of(const struct search *search, const forebear_list *forebears,
                                 const struct owner_row *owner)
{
	if ((search->session && text_is(owner->session, search->session)) ||
	    forks_inherit(forebears, owner->session, owner->time))
		return NEAR_SESSION;
	bool here = search->worktree && text_is(owner->worktree, search->worktree);
	return here ? NEAR_WORKTREE : NEAR_PROJECT;
}

static void name_item(struct arena *arena, const struct owner_row *owner, const struct names *names,
                      struct owner *document)
{
	int64_t kind = owner->kind;
	document->hit.kind = item_kind_name(kind);
	document->hit.source =
		arena_string(arena, document_is_labelled(names->source, names->path) ? names->source
	                                                                             : names->path);
	if (names->path.len && !text_is(names->path, document->hit.source))
		document->hit.path = arena_string(arena, names->path);
	document->is_output = kind == ITEM_OUTPUT;
	document->file = kind == ITEM_FILE ? arena_string(arena, names->path) : NULL;
	document->version = owner->version;
}

/* False if its source or file is not the one asked for. */
static bool name_event(struct arena *arena, struct db *db, const struct search *search,
                       const struct owner_row *owner, const struct names *names,
                       struct owner *document)
{
	int64_t kind = owner->kind;
	bool own_words = names->role == DOCUMENT_SUBJECT;
	bool named = kind >= EVENT_COMMAND && kind <= EVENT_TOOL;
	struct arena scratch = {0};
	const struct filter *filter = &search->filter;
	bool on_file = kind == EVENT_EDIT || kind == EVENT_READ;
	struct text source =
		entries_source(&scratch, db, kind, own_words ? document->text : names->about);
	bool passes = (!filter->source || text_contains(source, filter->source)) &&
	              (!filter->file || (on_file && filter_has_file(filter, source)));
	if (passes) {
		document->hit.kind = event_kind_name(kind);
		document->hit.source = arena_string(arena, text_head(source, SOURCE_MAX));
		document->hit.quotes_source = named && own_words;
		document->is_path = on_file && own_words;
		document->patch = kind == EVENT_EDIT ? owner->detail : 0;
		document->event = owner->event;
		document->session = owner->session_id;
	}
	arena_free(&scratch);
	return passes;
}

static void choose_owner(struct arena *arena, struct db *db, const struct search *search,
                         const struct names *names, struct owner *document)
{
	enum nearness nearest = search->session ? NEAR_SESSION : NEAR_WORKTREE;
	forebear_list forebears = forks_forebears(arena, db, search->session);
	struct owner_row *owner = &(struct owner_row){0};
	struct row *row = query_owners(db, &search->filter, document->text, names);
	for (int seen = 0; seen < OWNERS_MAX && next_owner(db, row, owner); seen++) {
		enum nearness nearness = nearness_of(search, &forebears, owner);
		if (document->owned && nearness <= document->nearness)
			continue;
		if (names->role == DOCUMENT_ITEM)
			name_item(arena, owner, names, document);
		else if (!name_event(arena, db, search, owner, names, document))
			break;
		document->owned = true;
		document->nearness = nearness;
		take_owner(arena, owner, &document->hit);
		document->hit.is_item = names->role == DOCUMENT_ITEM;
		document->about = names->about;
		document->is_subject = names->role == DOCUMENT_SUBJECT;
		if (nearness == nearest)
			break;
	}
	db_done(row);
}

static bool item_passes(const struct filter *filter, const struct names *names)
{
	return (!filter->source || text_contains(names->source, filter->source) ||
	        text_contains(names->path, filter->source)) &&
	       (!filter->file || filter_has_file(filter, names->path));
}

void owner_find(struct arena *arena, struct db *db, const struct search *search, int64_t id,
                struct owner *document)
{
	*document = (struct owner){0};
	struct row *row = db_query(db, SQL_DOCUMENT, DB_ARGS(db_int(id)));
	struct names names;
	if (!db_fetch(db, row, NULL, &document->text, &document->size, &document->first,
	              &document->count, &names.role, &names.about, &names.source, &names.path))
		return;
	names.role = MIN(names.role, DOCUMENT_ITEM);
	if (names.role != DOCUMENT_ITEM || item_passes(&search->filter, &names))
		choose_owner(arena, db, search, &names, document);
	db_done(row);
}

void owner_edits(struct arena *arena, struct db *db, struct filter filter, const struct owner *path,
                 owner_list *edits)
{
	if (filter.kinds && !(filter.kinds & 1U << EVENT_EDIT))
		return;
	filter.kinds = 1U << EVENT_EDIT;
	struct row *row =
		query_owners(db, &filter, path->text, &(struct names){.role = DOCUMENT_SUBJECT});
	for (struct owner_row owner; next_owner(db, row, &owner);) {
		struct owner edit = *path;
		take_owner(arena, &owner, &edit.hit);
		edit.hit.kind = event_kind_name(EVENT_EDIT);
		edit.patch = owner.detail;
		list_push(arena, edits, edit);
	}
}

int64_t owner_open_question(struct db *db, const struct search *search)
{
	return db_value(db, SQL_OPEN_QUESTION, DB_ARGS(db_string(search->session)));
}

static struct text text_of_value(sqlite3_value *value)
{
	const char *data = sqlite3_value_blob(value);
	return (struct text){data, (size_t)sqlite3_value_bytes(value)};
}

/* contains(part, path, source) is several times as fast as instr() on both. */
static void contains(sqlite3_context *result, int count, sqlite3_value **values)
{
	(void)count;
	struct text part = text_of_value(values[0]);
	struct text path = text_of_value(values[1]);
	struct text source = text_of_value(values[2]);
	sqlite3_result_int(result, text_find(path, part) != TEXT_NOT_FOUND ||
	                                   (document_is_labelled(source, path) &&
	                                    text_find(source, part) != TEXT_NOT_FOUND));
}

void owner_prepare(struct db *db)
{
	if (sqlite3_create_function(db->sqlite, "contains", 3, SQLITE_UTF8, NULL, contains, NULL,
	                            NULL) != SQLITE_OK)
		error_fatal("out of memory");
}

enum hit_state owner_state(const struct owner *document)
{
	struct stat status;
	if (!document->file)
		return HIT_CURRENT;
	if (stat(document->file, &status) != 0)
		return HIT_GONE;
	return file_version(&status) == document->version ? HIT_CURRENT : HIT_CHANGED;
}

static void read_neighbours(struct db *db, const char *sql, const struct owner *document,
                            int64_t passages[NEIGHBOURS])
{
	struct row *row =
		db_query(db, sql, DB_ARGS(db_int(document->event), db_int(document->session)));
	for (size_t i = 0; i < NEIGHBOURS && db_fetch(db, row, NULL, &passages[i]);)
		i++;
	db_done(row);
}

struct neighbours owner_neighbours(struct db *db, const struct owner *document)
{
	struct neighbours neighbours = {0};
	if (document->event && document->session) {
		read_neighbours(db, SQL_EVENTS_BEFORE, document, neighbours.before);
		read_neighbours(db, SQL_EVENTS_AFTER, document, neighbours.after);
	}
	return neighbours;
}
