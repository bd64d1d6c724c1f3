#include "report/catalog.h"

#include "base/clock.h"
#include "digest/digest.h"
#include "report/catalog.sql.h"
#include "report/talk.h"
#include "store/record.h"
#include "store/ref.h"
#include "store/texts.h"

#define TITLE_MAX 200

enum item_column {
	REF,
	KIND,
	SOURCE,
	PATH,
	TIME,
	SIZE,
	LINES,
	TEXT_ID,
	FLAGS,
	EXIT_CODE,
	OFFERED,
	SENT
};

bool catalog_print_sessions(struct store *store, struct catalog_page page, struct printer *printer,
                            struct error *err)
{
	struct db *db = &store->db;
	struct row *row = db_query(db, SQL_SESSIONS,
	                           DB_ARGS(db_string(page.host), db_int(page.limit),
	                                   db_int(page.offset), db_int(EVENT_FAILED)));
	while (db_next(db, row)) {
		struct arena arena = {0};
		cJSON *record = json_new_object(&arena);
		struct saying first = talk_first_request(&arena, db, row_int(row, 0));
		json_add_text(record, "session", row_text(row, 1));
		json_add_text(record, "host", row_text(row, 2));
		json_add_text(record, "title", printer_one_line(&arena, first.text, TITLE_MAX));
		json_add_string(record, "start", clock_iso(&arena, row_int(row, 3)));
		json_add_string(record, "end", clock_iso(&arena, row_int(row, 4)));
		json_add_int(record, "events", row_int(row, 5));
		json_add_int(record, "failures", row_int(row, 6));
		printer_record(printer, record);
		arena_free(&arena);
	}
	return db_check(db, err);
}

static cJSON *describe_item(struct arena *arena, struct row *row)
{
	cJSON *record = json_new_object(arena);
	struct ref_name ref = ref_name(row_int(row, REF));
	json_add_string(record, "ref", ref.text);
	json_add_string(record, "kind", item_kind_name(row_int(row, KIND)));
	json_add_text(record, "source", row_text(row, SOURCE));
	json_add_text(record, "path", row_text(row, PATH));
	json_add_string(record, "time", clock_iso(arena, row_int(row, TIME)));
	json_add_int(record, "bytes", row_int(row, SIZE));
	json_add_int(record, "lines", row_int(row, LINES));
	return record;
}

bool catalog_print_sources(struct store *store, struct catalog_page page, struct printer *printer,
                           struct error *err)
{
	struct db *db = &store->db;
	struct row *row =
		db_query(db, SQL_SOURCES,
	                 DB_ARGS(db_string(page.host), db_int(page.limit), db_int(page.offset)));
	while (db_next(db, row))
		printer_record(printer, describe_item(printer->out.arena, row));
	return db_check(db, err);
}

static struct text remake_digest(struct arena *arena, struct db *db, struct row *row)
{
	struct digest *digest = digest_new(arena);
	struct digest_request request = {
		.failed = row_int(row, FLAGS) & EVENT_FAILED,
		.exit_code = row_int(row, EXIT_CODE),
		.ref = row_int(row, REF),
	};
	struct buf text = {.arena = arena};
	for (int64_t block = 0; texts_read_block(db, row_int(row, TEXT_ID), block, &text);
	     block++) {
		digest_feed(digest, buf_text(&text));
		text.len = 0;
	}
	digest_write(digest, &request, &text);
	return buf_text(&text);
}

bool catalog_print_digest(struct store *store, int64_t ref, struct printer *printer,
                          struct error *err)
{
	struct db *db = &store->db;
	struct row *row = db_query(db, SQL_ITEM, DB_ARGS(db_int(ref)));
	if (!db_next(db, row)) {
		struct ref_name name = ref_name(ref);
		return db_check(db, err) &&
		       error_of(err, ERROR_MISSING,
		                "there is no item %s: it may have expired or been purged",
		                name.text);
	}
	cJSON *record = describe_item(printer->out.arena, row);
	if (row_int(row, FLAGS) & EVENT_FOLDED) {
		json_add_text(record, "digest", remake_digest(printer->out.arena, db, row));
		json_add_int(record, "offered", row_int(row, OFFERED));
		json_add_int(record, "sent", row_int(row, SENT));
	}
	printer_record(printer, record);
	return db_check(db, err);
}
