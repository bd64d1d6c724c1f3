#include "prune/stub.h"

#include "base/path.h"
#include "base/printer.h"
#include "base/redact/redact.h"
#include "base/units.h"
#include "prune/gist.h"
#include "prune/names.h"
#include "store/ref.h"

#include <inttypes.h>

#define OPENING "[Pruned: "
/* The first line, as a rule. */
#define HEAD_SIZE 60
/* All that an edit's receipt adds to its call. */
#define RECEIPT OPENING "ok]"
/* The names get a sixth of the result's size, and no more than some five lines of a terminal. */
#define NAMES_SHARE 6
#define NAMES_MAX 500
/* No stub is longer, with the longest path. */
#define STUB_MAX 8192
/* So many definitions are named even if they stand elsewhere, to say what the file is. */
#define DEFINED_ALWAYS 3

bool stub_is_one(struct text text)
{
	text = text_trim(text);
	return text_starts_with(text, OPENING) && text_ends_with(text, "]") &&
	       text.len <= STUB_MAX && text_count(text, '\n') < 4;
}

struct text stub_refusal(struct arena *arena, const cJSON *arguments)
{
	const cJSON *member;
	struct text refusal = {0};
	cJSON_ArrayForEach (member, arguments)
		if (!refusal.len && !text_starts_with(text_of(member->string), "old"))
			refusal = stub_refusal(arena, member);

	struct text text = json_as_text(arguments);
	size_t in_patch = text_starts_with(text, "*** Begin Patch")
	                          ? text_find(text, TEXT("\n+" OPENING))
	                          : TEXT_NOT_FOUND;
	if (in_patch == TEXT_NOT_FOUND && !stub_is_one(text))
		return refusal;
	struct text head;
	text = text_from(text, in_patch == TEXT_NOT_FOUND ? text_find(text, TEXT(OPENING))
	                                                  : in_patch + 2);
	text_split(&text, '\n', &head);
	return text_of(arena_printf(
		arena,
		"The new text is the stub of a pruned result, not its text. Get the real text as the stub says, and write that: %.*s",
		TEXT_ARGS(text_head(head, STUB_MAX))));
}

static size_t room_for_names(const struct result *result)
{
	return MIN(result->call.output.len / NAMES_SHARE, NAMES_MAX);
}

size_t stub_likely_size(const struct result *result)
{
	return result->is_receipt ? sizeof(RECEIPT) : HEAD_SIZE + room_for_names(result);
}

static void write_file_head(struct buf *stub, const struct result *result, const struct gist *gist)
{
	const struct moment *call = &result->call;
	const char *below = path_below(call->cwd, result->files.items[0]);
	struct text path = redact(stub->arena, text_of(below ? below : result->files.items[0]));
	path = printer_one_line(stub->arena, path, STUB_MAX / 2);
	/* A host counts its offset from 0 or from 1. Other numbers are the file's own text. */
	int64_t offset = json_int(call->arguments, "offset", 1);
	offset = MAX(MIN(offset, INT32_MAX), 1);
	bool numbered = gist->first_line == offset || gist->first_line == offset + 1;
	int64_t first = numbered ? gist->first_line : offset;
	int64_t last = numbered ? gist->last_line : first + gist->lines - 1;
	if (call->tool == TOOL_EDIT)
		buf_printf(stub, "the edit succeeded. Read %.*s for its text.", TEXT_ARGS(path));
	else
		buf_printf(stub,
		           "lines %" PRId64 "-%" PRId64 " of %.*s. Read again to quote or edit.",
		           first, last, TEXT_ARGS(path));
}

static void write_head(struct buf *stub, const struct result *result, const struct gist *gist)
{
	struct ref_name ref = ref_name(result->ref);
	buf_add_string(stub, OPENING);
	if (result->way == WAY_FILE) {
		write_file_head(stub, result, gist);
		return;
	}
	buf_printf(stub, "%s, %s. ", result->call.failed ? "failed" : "ok",
	           result->is_digest ? "a digest" : units_count(stub->arena, gist->lines, "line"));
	if (result->way == WAY_REF)
		buf_printf(stub, "Full text: ctx_read ref %s", ref.text);
	else
		buf_add_string(stub, "The same call gives it again.");
	if (gist->ending.len)
		buf_printf(stub, "\nLast line: %.*s", TEXT_ARGS(gist->ending));
}

/* Writes a line of the names that `told` lacks, and of the first `always`, up to the offset `end`.
 */
static void write_names(struct buf *stub, const char *label, const text_list *names, size_t always,
                        size_t end, struct name_set *told)
{
	struct arena scratch = {0};
	struct name_set here = {.arena = &scratch};
	size_t written = 0;
	list_each (name, names) {
		bool must = written < always && !names_count(&here, *name);
		if (!must && (stub->len + name->len > end || !names_add(told, *name)))
			continue;
		buf_add_string(stub, written++ ? ", " : label);
		buf_add(stub, *name);
		if (must) {
			names_add(told, *name);
			names_add(&here, *name);
		}
	}
	arena_free(&scratch);
	if (written && written < names->len)
		buf_add_string(stub, ", …");
}

static void note_arguments(struct name_set *told, const cJSON *value)
{
	const cJSON *member;
	names_add_all(told, json_as_text(value));
	cJSON_ArrayForEach (member, value)
		note_arguments(told, member);
}

void stub_write_all(struct conversation *conversation)
{
	const struct gist *gist = gist_read_all(conversation);
	/* Calls and earlier stubs stay for good, and so do the names in them. */
	struct name_set told = {.arena = conversation->arena};
	list_each (result, &conversation->results) {
		note_arguments(&told, result->call.arguments);
		if (stub_is_one(result->call.output))
			names_add_all(&told, result->call.output);
	}
	for (size_t i = 0; i < conversation->results.len; i++, gist++) {
		struct result *result = &conversation->results.items[i];
		struct buf stub = {.arena = conversation->arena};
		if (result->is_receipt)
			result->stub = TEXT(RECEIPT);
		if (!result->chosen || result->is_receipt)
			continue;
		write_head(&stub, result, gist);
		size_t end = stub.len + room_for_names(result);
		write_names(&stub, gist->is_prose ? "\nSections: " : "\nDefines: ", &gist->defined,
		            result->call.tool == TOOL_READ ? DEFINED_ALWAYS : 0, end, &told);
		write_names(&stub, "\nMentions: ", &gist->mentioned, 0, end, &told);
		buf_add_char(&stub, ']');
		result->stub = buf_text(&stub);
	}
}
