#include "report/brief.h"

#include "base/printer.h"
#include "report/brief.sql.h"
#include "store/record.h"
#include "store/texts.h"

static const struct section {
	const char *label;
	enum event_kind kind;
	bool failed;
	int most;
	size_t size;
} sections[] = {
	{"Last request", EVENT_PROMPT, false, 1, 600},
	{"Failed", EVENT_COMMAND, true, 1, 300},
	{"Edited", EVENT_EDIT, false, 5, 100},
};

bool brief_write(struct store *store, const char *session, const char *branch, struct buf *out,
                 struct error *err)
{
	struct db *db = &store->db;
	size_t start = out->len;
	for (const struct section *section = sections; section < sections + COUNT(sections);
	     section++) {
		struct row *row = db_query(db, SQL_LATEST,
		                           DB_ARGS(db_string(session), db_int(section->kind),
		                                   db_int(section->failed), db_int(section->most)));
		while (db_next(db, row)) {
			buf_printf(out, "%s:", section->label);
			for (int column = 0; column <= section->failed; column++) {
				struct text text = texts_head(out->arena, db, row_int(row, column),
				                              BLOCK_SIZE);
				buf_printf(out, " %s",
				           printer_one_line(out->arena, text, section->size).data);
			}
			buf_add_char(out, '\n');
		}
	}
	if (branch && out->len > start)
		buf_printf(out, "Branch: %.100s\n", branch);
	return db_check(db, err);
}
