#include "report/log.h"

#include "base/clock.h"
#include "base/path.h"
#include "report/hits.h"
#include "store/inventory.h"
#include "store/record.h"
#include "store/ref.h"
#include "store/search/edits.h"
#include "store/texts.h"

#include <inttypes.h>
#include <stdlib.h>

#define TEXT_SHOWN 100

struct shown_entry {
	struct db *db;
	struct log_entry entry;
	int64_t clip;
	const char *project;
	struct text change;
};

/* An event as it is printed, under the heading of its session. */
struct log_line {
	struct entry_key key;
	const char *heading;
	struct printer printed;
};

static void add_clipped(struct arena *arena, struct db *db, int64_t id, int64_t clip, cJSON *record,
                        const char *key)
{
	struct text head =
		texts_head(arena, db, id, (size_t)(clip ? MIN(clip, BODY_MAX) : BODY_MAX));
	json_add_text(record, key, head);
	if (clip && (int64_t)head.len < texts_body(NULL, db, id).size)
		json_add_bool(record, "clipped", true);
}

static void describe_entry(struct arena *arena, cJSON *record, const void *data)
{
	const struct shown_entry *shown = data;
	const struct log_entry *entry = &shown->entry;
	struct ref_name output = ref_name(entry->output);
	struct ref_name ref = ref_name(entry->ref);
	json_add_string(record, "ref", ref.text);
	json_add_string(record, "session", entry->session);
	json_add_string(record, "host", entry->host);
	json_add_string(record, "time", clock_iso(arena, entry->time));
	json_add_string(record, "kind", event_kind_name(entry->kind));
	add_clipped(arena, shown->db, entry->subject, shown->clip, record, "text");
	json_add_bool(record, "failed", entry->flags & EVENT_FAILED);
	json_add_string(record, "output", entry->output ? output.text : NULL);
	struct inventory_item item;
	if (entry->output && !inventory_get(arena, shown->db, entry->output, &item))
		json_add_bool(record, "output_gone", true);
	json_add_string(record, "worktree", entry->worktree);
	if (shown->project)
		json_add_string(record, "project", shown->project);
	if (shown->change.len)
		json_add_text(record, "change", shown->change);
	if (entry->exit_code != EXIT_UNKNOWN)
		json_add_int(record, "exit_code", entry->exit_code);
	if (entry->tool.len)
		json_add_text(record, "tool", entry->tool);
	if (entry->detail)
		json_add_bool(record, "detail", true);
	if (entry->detail && shown->clip)
		add_clipped(arena, shown->db, entry->detail, shown->clip, record, "excerpt");
	if (entry->flags & EVENT_FOLDED)
		json_add_bool(record, "folded", true);
	if (entry->flags & EVENT_CUT)
		json_add_bool(record, "cut", true);
}

static void print_entry(struct printer *printer, const void *data)
{
	const struct shown_entry *shown = data;
	const struct log_entry *entry = &shown->entry;
	struct arena *arena = printer->out.arena;
	struct ref_name ref = ref_name(entry->ref);
	struct ref_name output = ref_name(entry->output);
	struct text subject = texts_head(arena, shown->db, entry->subject, (size_t)16 * TEXT_SHOWN);
	if (entry->kind == EVENT_EDIT || entry->kind == EVENT_READ)
		subject = text_of(path_from(entry->worktree, arena_string(arena, subject)));
	printer_printf(printer, COLOUR_NOTE, "%s", ref.text);
	printer_printf(printer, COLOUR_FAINT, " %s ", clock_local(arena, entry->time));
	printer_printf(printer, COLOUR_NONE, "%-7s %s", event_kind_name(entry->kind),
	               printer_one_line(arena, subject, TEXT_SHOWN).data);
	if (entry->flags & EVENT_FAILED)
		printer_printf(printer, COLOUR_BAD, " [failed]");
	if (entry->output)
		printer_printf(printer, COLOUR_FAINT, " [output %s]", output.text);
	printer_text(printer, TEXT("\n"));
	hits_print_snippet(printer, shown->change);
}

static const struct printer_form entry_form = {print_entry, describe_entry};

typedef LIST(struct entry_key) key_list;

static bool passes_gate(struct arena *arena, struct log_request *request, int64_t ref)
{
	/* Only a clipped record has more of an event than its subject. */
	const char *why = request->clip ? withhold_judge(request->gate, ref).why
	                                : withhold_subject(request->gate, ref);
	if (why && !request->withheld)
		request->withheld = arena_string(arena, text_of(why));
	return !why;
}

/* How many of the newest events decide the page: one more than it reaches, or all. */
static size_t reach_of(const struct log_request *request)
{
	return request->limit < 0 ? SIZE_MAX : (size_t)(request->offset + request->limit + 1);
}

/* Newest first, and none older than `floor`. */
static key_list choose(struct arena *lasting, struct db *db, struct log_request *request,
                       int64_t floor)
{
	key_list keys = {0};
	struct filter filter = request->filter;
	filter.after = MAX(filter.after, floor);
	struct arena scratch = {0};
	struct entries entries = entries_begin(&scratch, db, &filter);
	for (struct entry_key key; keys.len < reach_of(request) && entries_next(&entries, &key);)
		if (passes_gate(lasting, request, key.ref))
			list_push(lasting, &keys, key);
	entries_end(&entries);
	arena_free(&scratch);
	return keys;
}

/* It has no heading if the event has gone. */
static struct log_line make_line(struct arena *arena, struct db *db,
                                 const struct log_request *request, const struct printer *printer,
                                 struct entry_key key)
{
	struct log_line line = {key, .printed = *printer};
	struct shown_entry shown = {db, .clip = request->clip, .project = request->project};
	const struct log_entry *entry = &shown.entry;
	line.printed.out = (struct buf){.arena = arena};
	line.printed.streams = false;
	if (!entries_get(arena, db, key.ref, &shown.entry))
		return line;
	if (request->changes && entry->kind == EVENT_EDIT &&
	    !withhold_judge(request->gate, key.ref).why)
		shown.change = edits_change(arena, db, entry->detail);
	line.heading = entry->session
	                       ? arena_printf(arena, "%s session %s", entry->host, entry->session)
	                       : "outside any session";
	if (request->project)
		line.heading = arena_printf(arena, "%s in %s", line.heading,
		                            path_short(arena, request->project));
	printer_show(&line.printed, &entry_form, &shown);
	return line;
}

static void print_line(struct log_request *request, struct printer *printer,
                       const struct log_line *line, const char **heading)
{
	if (!line->heading)
		return;
	if (!text_is(text_of(*heading), line->heading)) {
		*heading = arena_string(printer->out.arena, text_of(line->heading));
		printer_printf(printer, COLOUR_BOLD, "%s\n", *heading);
	}
	if (request->count++ == 0)
		request->oldest = line->key.ref;
	printer_pass(printer, &line->printed);
}

/* Where the page ends among so many of the newest. */
static size_t end_page(struct log_request *request, size_t found)
{
	request->more = found == reach_of(request);
	return found - request->more;
}

bool log_print(struct store *store, struct log_request *request, struct printer *printer,
               struct error *err)
{
	key_list keys = choose(printer->out.arena, &store->db, request, 0);
	const char *heading = NULL;
	/* No read is left open while the printer may wait: a pager would hold up every purge. */
	for (size_t i = end_page(request, keys.len);
	     i-- > (size_t)request->offset && !printer->broken;) {
		struct arena arena = {0};
		struct log_line line =
			make_line(&arena, &store->db, request, printer, keys.items[i]);
		print_line(request, printer, &line, &heading);
		arena_free(&arena);
	}
	return db_check(&store->db, err);
}

static int compare_lines(const void *a, const void *b)
{
	const struct entry_key *first = &((const struct log_line *)a)->key;
	const struct entry_key *second = &((const struct log_line *)b)->key;
	if (first->time != second->time)
		return first->time > second->time ? -1 : 1;
	return (first->id < second->id) - (first->id > second->id);
}

bool log_gather(struct store *store, struct log_request *request, struct printer *printer,
                struct error *err)
{
	struct arena *lasting = printer->out.arena;
	size_t reach = reach_of(request);
	size_t before = request->gathered.len;
	key_list keys = choose(lasting, &store->db, request,
	                       before == reach ? request->gathered.items[reach - 1].key.time : 0);
	list_each (key, &keys) {
		struct arena arena = {0};
		struct log_line line = make_line(&arena, &store->db, request, printer, *key);
		struct text printed = arena_text(lasting, buf_text(&line.printed.out));
		line.printed.out = (struct buf){.data = (char *)printed.data, .len = printed.len};
		if (line.heading) {
			line.heading = arena_string(lasting, text_of(line.heading));
			list_push(lasting, &request->gathered, line);
		}
		arena_free(&arena);
	}
	bool ok = db_check(&store->db, err);
	if (ok && keys.len)
		qsort(request->gathered.items, request->gathered.len, sizeof(struct log_line),
		      compare_lines);
	request->gathered.len = ok ? MIN(request->gathered.len, reach) : before;
	return ok;
}

void log_print_gathered(struct log_request *request, struct printer *printer)
{
	const char *heading = NULL;
	for (size_t i = end_page(request, request->gathered.len);
	     i-- > (size_t)request->offset && !printer->broken;)
		print_line(request, printer, &request->gathered.items[i], &heading);
}
