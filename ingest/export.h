/*
 * Export: a project as JSON Lines, which import/export.h reads. This is version 1 of the format,
 * and a reader refuses a later one. Each line is an object in valid UTF-8, with a `type`:
 *
 *	context-mode-export  the first line: version, and project, the repository's path
 *	record               time, host, session, worktree, and an event, an item, both, or a usage
 *	part                 item (a ref) and text: the next MiB of a long item, before its record
 *	captured             host, session: hooks saw this session
 *	tombstone            kind (session, source, ref, expired), key, time: a purge, as a hash
 *	end                  lines, their number with this one. Without it an export is incomplete.
 *
 * store/record.h explains the members of a record's objects, and store/gauge.h the gauge:
 *
 *	event  ref, kind, flags, exit_code, tool, subject, detail, output, error_key, offered,
 *	       sent, said, loaded
 *	item   ref, kind (output, file, page, note), source, path, version, text (what follows its
 *	       parts), parts (their number), cut
 *	usage  ref, what, sent, read_back, gauge
 *
 * An empty text is left out, and one that is not valid UTF-8 is {"hex": "…"}. Times are ISO 8601,
 * and hashes are hexadecimal.
 */
#pragma once

#include "base/printer.h"
#include "store/record.h"
#include "store/store.h"

#define EXPORT_FORMAT "context-mode-export"
#define EXPORT_VERSION 1

/* The names of enum tombstone_kind, ending in NULL. */
extern const char *const export_tombstone_kinds[];

/* May take parts out of a record before it is written. False leaves all of it out. */
struct export_screen {
	bool (*passes)(void *context, struct record *record);
	void *context;
};

/* `screen` may be NULL. */
bool export_write(struct store *store, const struct export_screen *screen, struct printer *printer,
                  struct error *err);
