#include "store/search/sieve.h"

#include "store/index/tags.h"
#include "store/record.h"
#include "store/search/sieve.sql.h"

#include <stdlib.h>
#include <string.h>

/* About a millisecond of reading rosters. If that is all there is, the sieve is complete at once.
 */
#define ENTRIES_AT_ONCE 100000

static const char *tags_for(struct arena *arena, const struct search *search)
{
	const struct filter *filter = &search->filter;
	struct buf tags = {.arena = arena};
	const char *subjects =
		filter->file ? tags_of_file(arena, TAG_SUBJECT, filter->file, filter->file_as_typed)
			     : NULL;
	if (subjects)
		buf_printf(&tags, " AND (%s OR %s)", subjects,
		           tags_of_file(arena, TAG_BODY, filter->file, filter->file_as_typed));
	if (search->content)
		buf_printf(&tags, " %s \"" TAG_CODE "\"",
		           strcmp(search->content, "code") == 0 ? "AND" : "NOT");
	return tags.len ? buf_string(&tags) : NULL;
}

struct sieve sieve_begin(struct arena *arena, struct db *db, const struct search *search)
{
	const struct filter *filter = &search->filter;
	int64_t newest = db_value(db, SQL_NEWEST_PASSAGE, DB_NO_ARGS);
	if (newest > INT32_MAX)
		db_damaged(db, "the search index");
	return (struct sieve){
		arena,
		db,
		search,
		db->failed ? 0 : newest,
		tags_for(arena, search),
		.by_owner = filter_narrows_tallies(filter) || filter->after || filter->before,
	};
}

static int64_t classes_of(const struct filter *filter)
{
	int64_t classes = (int64_t)1 << ROSTER_ANY_CLASS;
	for (int class = 0; class <= ROSTER_NO_EVENT; class ++)
		if ((!filter->kinds || filter->kinds >> class / 2 & 1) &&
		    (!filter->outcome || (filter->outcome == FILTER_FAILED) == class % 2))
			classes |= (int64_t)1 << class;
	return classes;
}

static bool asks_for_sessions(const struct filter *filter)
{
	return filter->session || filter->worktree || filter->host;
}

static bool has_session(const struct sieve *sieve, int64_t low, int64_t high)
{
	const int_list *ids = &sieve->sessions;
	size_t at = 0;
	for (size_t end = ids->len; at < end;) {
		size_t middle = (at + end) / 2;
		if (ids->items[middle] < low)
			at = middle + 1;
		else
			end = middle;
	}
	return !asks_for_sessions(&sieve->search->filter) ||
	       (at < ids->len && ids->items[at] <= high);
}

static inline bool has_time(const struct filter *filter, int64_t earliest, int64_t latest)
{
	return latest >= filter->after && (!filter->before || earliest <= filter->before);
}

/* Gives the number of entries that it has read. */
static inline size_t each_passage(struct sieve *sieve, const struct roster *roster,
                                  const int64_t *until, sieve_visitor *visit, void *context)
{
	const struct filter *filter = &sieve->search->filter;
	struct text rest = roster_read(sieve->db, roster);
	size_t entries = 0;
	for (struct roster_group next; roster_next_group(roster, &rest, &next);) {
		if (!(sieve->classes >> next.class & 1) ||
		    !has_session(sieve, next.session, next.session))
			continue;
		for (struct roster_group group = next;
		     roster_next_entry(&group) && group.time <= *until; entries++) {
			if (!has_time(filter, group.time, group.time))
				continue;
			int64_t end = MIN(group.first + group.count, sieve->newest + 1);
			for (int64_t passage = group.first; passage < end; passage++)
				if (!sieve->named || bits_has(sieve->named, passage))
					visit(context, group.time, passage);
		}
	}
	return entries;
}

void sieve_each(struct sieve *sieve, const struct roster *roster, const int64_t *until,
                sieve_visitor *visit, void *context)
{
	each_passage(sieve, roster, until, visit, context);
}

static void let_pass(void *passing, int64_t time, int64_t passage)
{
	(void)time;
	bits_add(passing, passage);
}

/* Each time twice as many, so that few stretches cover the whole index. */
static void read_more(struct sieve *sieve)
{
	const roster_list *rosters = &sieve->rosters;
	size_t least = 2 * sieve->read;
	for (size_t entries = 0;
	     sieve->read < rosters->len && (entries < ENTRIES_AT_ONCE || sieve->read < least);)
		entries += each_passage(sieve, &rosters->items[sieve->read++],
		                        &(int64_t){INT64_MAX}, let_pass, &sieve->passing);
	sieve->floor = sieve->read < rosters->len ? rosters->items[sieve->read].highest + 1 : 0;
}

static int highest_first(const void *a, const void *b)
{
	int64_t first = ((const struct roster *)a)->highest;
	int64_t second = ((const struct roster *)b)->highest;
	return (first < second) - (first > second);
}

static void choose_rosters(struct sieve *sieve)
{
	const struct filter *filter = &sieve->search->filter;
	sieve->classes = classes_of(filter);
	if (asks_for_sessions(filter)) {
		struct row *row =
			db_query(sieve->db, SQL_SESSIONS,
		                 DB_ARGS(db_string(filter->session), db_string(filter->worktree),
		                         db_string(filter->host)));
		for (int64_t id; db_fetch(sieve->db, row, NULL, &id);)
			list_push(sieve->arena, &sieve->sessions, id);
	}
	roster_list all = rosters_list(sieve->arena, sieve->db);
	list_each (roster, &all)
		if (roster->classes & sieve->classes && roster->highest <= INT32_MAX &&
		    has_time(filter, roster->earliest, roster->latest) &&
		    has_session(sieve, roster->low_session, roster->high_session))
			list_push(sieve->arena, &sieve->rosters, *roster);
	if (sieve->rosters.len)
		qsort(sieve->rosters.items, sieve->rosters.len, sizeof(struct roster),
		      highest_first);
}

void sieve_restart(struct sieve *sieve)
{
	if (!sieve->opened)
		return;
	sieve->passing = bits_new(sieve->arena, sieve->newest);
	sieve->read = 0;
	if (sieve->by_owner)
		read_more(sieve);
	else if (sieve->named)
		sieve->passing = *sieve->named;
	else
		memset(sieve->passing.words, 0xff, sieve->passing.bound / 8);
}

void sieve_open(struct sieve *sieve)
{
	if (sieve->opened)
		return;
	sieve->opened = true;
	if (sieve->by_owner || sieve->search->timeline)
		choose_rosters(sieve);
	sieve_restart(sieve);
}

/* An event without a command or path is called by its kind, which a document does not tell. */
static bool is_in_a_kind(const char *source)
{
	for (const char *const *kind = event_kinds; *kind; kind++)
		if (strstr(*kind, source))
			return true;
	return false;
}

void sieve_add_source(struct sieve *sieve)
{
	struct db *db = sieve->db;
	const char *source = sieve->search->filter.source;
	bool any_event = is_in_a_kind(source);
	struct filter by_source = {.source = source};
	struct filter_memory memory = filter_memory(sieve->arena, db, &by_source);
	sieve->named = arena_alloc(sieve->arena, sizeof(struct bits));
	*sieve->named = bits_new(sieve->arena, sieve->newest);
	struct row *row = db_query(db, SQL_DOCUMENTS_BY_SOURCE, DB_ARGS(db_string(source)));
	bool is_item;
	for (int64_t first, count, subject;
	     db_fetch(db, row, NULL, &first, &count, &is_item, &subject);)
		if (is_item || any_event || filter_has_subject(&memory, EVENT_COMMAND, subject))
			for (int64_t i = 0; i < count && i <= sieve->newest - first; i++)
				bits_add(sieve->named, first + i);
}

bool sieve_has(struct sieve *sieve, int64_t passage)
{
	while (sieve->floor > MAX(passage, 0))
		read_more(sieve);
	return bits_has(&sieve->passing, passage);
}

bool sieve_may_have(const struct sieve *sieve, int64_t passage)
{
	return passage < sieve->floor || bits_has(&sieve->passing, passage);
}

bool sieve_next_span(struct sieve *sieve, int64_t from, struct span *span)
{
	while ((span->last = bits_previous(&sieve->passing, from)) < sieve->floor && sieve->floor)
		read_more(sieve);
	span->first = span->last;
	for (int64_t next; span->first > sieve->floor; span->first = next) {
		/* A word of the set at a time. */
		span->first = MAX(span->first - span->first % 64, sieve->floor);
		next = bits_previous(&sieve->passing, span->first - 1);
		if (next < sieve->floor || span->first - next > SIEVE_GAP_MIN)
			break;
	}
	return span->last >= 0;
}

void sieve_replace(struct sieve *sieve, struct bits passing)
{
	sieve->passing = passing;
	sieve->floor = 0;
}

struct filter_ids sieve_ids(const struct sieve *sieve, enum roster_side side, int64_t until)
{
	if (!sieve->opened || !(sieve->by_owner || sieve->search->timeline))
		return (struct filter_ids){0};
	struct filter_ids ids = {INT64_MAX, 1};
	list_each (roster, &sieve->rosters) {
		if (roster->side != side || roster->earliest > until)
			continue;
		uint64_t first = (uint64_t)roster->number * ROSTER_SIZE;
		ids.first = MIN(ids.first, (int64_t)first);
		ids.last = MAX(ids.last, (int64_t)(first + ROSTER_SIZE - 1));
	}
	return ids;
}
