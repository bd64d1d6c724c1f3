#include "store/search/postings.h"

#include "store/search/postings.sql.h"

static int column_of(const Fts5ExtensionApi *api, Fts5Context *row, size_t term)
{
	Fts5PhraseIter columns;
	int column = 0;
	api->xPhraseFirstColumn(row, (int)term, &columns, &column);
	return MAX(column, 0);
}

/* Keeps the row, until there is no more room. */
static int keep_row(const Fts5ExtensionApi *api, Fts5Context *row, void *context)
{
	struct postings_request *request = context;
	int64_t passage = api->xRowid(row);
	if (passage > request->span.last)
		return SQLITE_DONE;
	if (request->within && !bits_has(request->within, passage))
		return SQLITE_OK;
	if (request->having) {
		bits_add(request->having, passage);
		if (request->own && !bits_has(request->own, passage) && column_of(api, row, 0))
			bits_add(request->own, passage);
		return SQLITE_OK;
	}
	if (request->room == 0)
		return SQLITE_DONE;
	for (size_t i = 0; i < request->terms; i++) {
		int_list *list = &request->into[i]->list;
		list->items[list->len++] = (int64_t)((uint64_t)passage << POSTING_COLUMN_BITS) |
		                           column_of(api, row, i);
	}
	request->room--;
	return SQLITE_OK;
}

/* take(words) keeps one row. take(words, 1) keeps all rows at once, which is faster. */
static void take(const Fts5ExtensionApi *api, Fts5Context *row, sqlite3_context *result, int all,
                 sqlite3_value **values)
{
	(void)values;
	void *request = api->xUserData(row);
	int status =
		all ? api->xQueryPhrase(row, 0, request, keep_row) : keep_row(api, row, request);
	if (status == SQLITE_OK || status == SQLITE_DONE)
		sqlite3_result_int(result, status == SQLITE_DONE);
	else
		sqlite3_result_error_code(result, status);
}

bool postings_prepare(struct store *store, struct postings_request *shared)
{
	fts5_api *api = NULL;
	struct row *row = db_query(&store->db, SQL_FIND_FTS5, DB_NO_ARGS);
	if (row)
		sqlite3_bind_pointer((sqlite3_stmt *)row, 1, (void *)&api, "fts5_api_ptr", NULL);
	bool unused; /* the answer comes through the pointer */
	if (db_fetch(&store->db, row, NULL, &unused))
		db_done(row);
	if (api && api->xCreateFunction(api, "take", shared, take, NULL) != SQLITE_OK)
		error_fatal("out of memory");
	return api != NULL;
}

static void reverse(int_list *list)
{
	for (size_t i = 0; i < list->len / 2; i++) {
		int64_t early = list->items[i];
		list->items[i] = list->items[list->len - 1 - i];
		list->items[list->len - 1 - i] = early;
	}
}

static void make_room(struct arena *arena, const struct postings_request *request, size_t room)
{
	for (size_t i = 0; i < request->terms; i++) {
		int_list *list = &request->into[i]->list;
		list->capacity = list->len + room;
		list->items = arena_resize(arena, list->items, list->capacity * sizeof(int64_t));
	}
}

bool postings_read(struct arena *arena, struct store *store, struct postings_request *request)
{
	const char *expression =
		request->tags ? arena_printf(arena, "(%s)%s", request->expression, request->tags)
			      : request->expression;
	bool at_once = request->at_once && !request->tags;
	make_room(arena, request, request->room);
	store->searcher->request = *request;
	bool more = at_once ? db_value(&store->db, SQL_ALL_POSTINGS, DB_ARGS(db_string(expression)))
	                    : db_value(&store->db, SQL_NEWEST_POSTINGS,
	                               DB_ARGS(db_string(expression), db_int(request->span.first),
	                                       db_int(request->span.last)));
	request->room = store->searcher->request.room;
	make_room(arena, request, 0);
	if (at_once && request->terms)
		reverse(&request->into[0]->list);
	return more;
}

/* A term holds no quotation mark. */
const char *postings_quoted(struct arena *arena, struct text term)
{
	return arena_printf(arena, "\"%.*s\"", TEXT_ARGS(term));
}
