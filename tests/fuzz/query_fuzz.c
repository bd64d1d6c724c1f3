/*
 * The tokenizer, passages and search. The input's first line is a query. What follows is a text,
 * which is now and then added to the small store that is searched.
 */
#include "tests/fuzz/fuzz.h"

#include "ingest/event.h"
#include "store/drain.h"
#include "store/index/index.h"
#include "store/index/passages.h"
#include "store/index/tokenizer.h"
#include "store/search/search.h"

static uint64_t hash_tokens(struct tokenizer *tokenizer, struct text text)
{
	uint64_t hash = 0;
	const token_list *tokens = tokenizer_split(tokenizer, text);
	list_each (token, tokens) {
		struct text term = tokenizer_term(tokenizer, token->term);
		REQUIRE(token->start < token->end && token->end <= text.len && term.len);
		hash = hash_text(term, hash + token->role);
	}
	return hash;
}

/* Deleting from the index needs the very terms that went in, whatever was seen before. */
static void check_tokens(struct arena *arena, struct text text)
{
	struct tokenizer *tokenizer = tokenizer_new(arena);
	uint64_t first = hash_tokens(tokenizer, text);
	REQUIRE(hash_tokens(tokenizer, text) == first);
}

static void check_passages(struct arena *arena, struct text text, bool markdown)
{
	struct passages passages = {.markdown = markdown};
	struct buf headings = {.arena = arena};
	while (text.len) {
		struct passage passage = passages_next(&passages, text);
		REQUIRE(passage.size && passage.size <= MIN(text.len, PASSAGE_SIZE));
		REQUIRE(passage.heading <= passage.size);
		passages_add_headings(&passages, &headings);
		text = text_from(text, passage.size);
	}
}

static struct store *open_store(struct arena *arena, struct text text)
{
	struct error err;
	fuzz_forget();
	fuzz_fill_store();
	if (text.len) {
		struct record record = event_begin(fuzz_project(), NULL);
		event_fill_summary(arena, text, &record);
		record.item.kind = ITEM_NOTE;
		SUCCEEDS(journal_append(fuzz_project(), &record, &err), &err);
	}
	struct store *store = store_open(fuzz_project(), STORE_USE, &err);
	SUCCEEDS(store && drain_all(store, &err) && index_update(store, &err), &err);
	return store;
}

static struct hits find(struct arena *arena, struct store *store, struct search search)
{
	struct error err;
	struct hits hits = {0};
	search.worktree = fuzz_project()->path;
	SUCCEEDS(search_run(arena, store, &search, &hits, &err), &err);
	REQUIRE((int64_t)hits.list.len <= search.limit);
	list_each (hit, &hits.list)
		REQUIRE(hit->ref && hit->source && hit->snippet.len <= PASSAGE_SIZE);
	return hits;
}

static void check_search(struct arena *arena, struct store *store, struct text query)
{
	struct search search = {.query = query, .limit = 3, .timeline = query.len % 8 == 0};
	struct hits all = find(arena, store, search);
	if (all.list.len < 2)
		return;
	search.offset = 1;
	struct hits page = find(arena, store, search);
	REQUIRE(page.list.len && page.list.items[0].ref == all.list.items[1].ref);
}

void fuzz_one(struct arena *arena, struct text input)
{
	static struct store *store;
	struct text query = {0};
	text_split(&input, '\n', &query);
	struct text text = fuzz_stretch(arena, input);
	check_tokens(arena, fuzz_exact(arena, text_slice(text, 0, PASSAGE_SIZE)));
	check_passages(arena, text, query.len % 2);

	/* A new store costs as much as a hundred searches. */
	bool stores = text.len && hash_text(query, hash_text(input, 0)) % 16 == 0;
	if (stores || !store) {
		store_close(store);
		store = open_store(arena, stores ? text : TEXT(""));
	}
	check_search(arena, store, fuzz_exact(arena, query));
	if (stores) {
		check_search(arena, store, text_slice(text, 0, query.len));
		store_close(store);
		store = NULL;
	}
}
