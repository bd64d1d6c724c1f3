#include "store/search.h"

#include "store/record.h"
#include "store/search.sql.h"
#include "store/texts.h"

#include <stdlib.h>

#define SNIPPET_SIZE 300

static bool is_word_byte(char c)
{
	return ascii_is_alnum(c) || (unsigned char)c >= 0x80;
}

static text_list words_of(struct arena *arena, struct text query)
{
	text_list words = {0};
	for (size_t at = 0, start = 0; at <= query.len; at++) {
		if (at < query.len && is_word_byte(query.data[at]))
			continue;
		if (at > start)
			list_push(arena, &words, text_slice(query, start, at));
		start = at + 1;
	}
	return words;
}

static void quote(struct arena *arena, struct db *db, struct row *match, const text_list *words,
                  struct hit *hit)
{
	struct buf passage = {.arena = arena};
	texts_read(db, row_int(match, 0), row_int(match, 1), (size_t)row_int(match, 2), &passage);
	size_t at = TEXT_NOT_FOUND;
	list_each (word, words)
		at = at == TEXT_NOT_FOUND ? text_find_folded(buf_text(&passage), *word) : at;
	struct text before = text_slice(buf_text(&passage), 0, at == TEXT_NOT_FOUND ? 0 : at);
	hit->line = row_int(match, 3) + (int64_t)text_count(before, '\n');
	size_t start = before.len - text_tail(before, SNIPPET_SIZE / 3).len;
	hit->snippet = text_head(text_from(buf_text(&passage), start), SNIPPET_SIZE);
}

static int compare_times(const void *a, const void *b)
{
	int64_t first = ((const struct hit *)a)->time;
	int64_t second = ((const struct hit *)b)->time;
	return (first > second) - (first < second);
}

bool search_run(struct arena *arena, struct store *store, const struct search *search,
                struct hits *hits, struct error *err)
{
	struct db *db = &store->db;
	text_list words = words_of(arena, search->query);
	struct buf expression = {.arena = arena};
	list_each (word, &words)
		buf_printf(&expression, "%s\"%.*s\"", expression.len ? " OR " : "",
		           TEXT_ARGS(*word));
	const char *session = search->scope == SCOPE_SESSION ? search->session : NULL;
	const char *worktree = search->scope == SCOPE_WORKTREE ? search->worktree : NULL;
	*hits = (struct hits){0};

	struct row *match = db_query(db, SQL_MATCHES, DB_ARGS(db_text(buf_text(&expression))));
	for (int64_t skip = search->offset; words.len && !hits->more && db_next(db, match);) {
		struct row *owner =
			db_query(db, SQL_OWNER,
		                 DB_ARGS(db_int(row_int(match, 0)), db_string(session),
		                         db_string(worktree), db_string(search->source),
		                         db_string(search->host), db_int(search->after)));
		if (!db_next(db, owner) || skip-- > 0)
			continue;
		struct hit hit = {.ref = row_int(owner, 0),
		                  .is_item = row_int(owner, 1),
		                  .time = row_int(owner, 4),
		                  .session = row_string(arena, owner, 5),
		                  .host = row_string(arena, owner, 6)};
		hit.source = hit.is_item ? row_string(arena, owner, 3)
		                         : event_kind_name(row_int(owner, 2));
		quote(arena, db, match, &words, &hit);
		hits->more = (int64_t)hits->list.len == search->limit;
		if (!hits->more)
			list_push(arena, &hits->list, hit);
	}
	if (search->timeline && hits->list.len)
		qsort(hits->list.items, hits->list.len, sizeof(struct hit), compare_times);
	return db_check(db, err);
}
