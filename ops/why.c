#include "ops/why.h"

#include "base/file.h"
#include "base/path.h"
#include "ingest/written.h"
#include "ops/reader.h"
#include "report/readback.h"
#include "report/why.h"

#include <inttypes.h>

/* No source is larger. Following a line takes some ten times the file's size. */
#define FILE_MAX ((size_t)16 << 20)
/* More than one edit takes to print. */
#define EDIT_SIZE 2500
/* The answer is mostly among so many of the newest edits. Each takes a read of the disk. */
#define EDITS_FIRST 500

static const struct printer_limits limits = {.model = 5, .people = 10, .programs = -1};

static const struct param params[] = {
	{"file", PARAM_TEXT, .flags = REQUIRED},
	{"limit", PARAM_NUMBER, .option = "--limit N",
         .help = "the newest N (10, or all with --json)"},
	{"offset", PARAM_NUMBER, .option = "--offset N", .help = "skip the first N"},
	{0},
};

struct why_question {
	struct call *call;
	struct db *db;
	struct gate *gate;
	const char *typed;
	const char *path;
	int64_t line; /* 0 for the whole file */
	size_t wanted;

	const char *withheld;
	LIST(struct why_edit) answers;
	bool at_origin; /* of the line: older edits do not matter */
};

/* Takes ":NUMBER" from the end. */
static bool take_number(struct text *file, int64_t *number)
{
	size_t at = file->len;
	while (at && file->data[at - 1] != ':')
		at--;
	if (at < 2 || !text_to_int(text_from(*file, at), number))
		return false;
	file->len = at - 1;
	return true;
}

bool why_names_line(struct text file)
{
	int64_t line;
	return take_number(&file, &line);
}

static bool read_place(struct why_question *question, struct error *err)
{
	struct call *call = question->call;
	struct text file = json_text(call->args, "file");
	bool has_line = false;
	/* Compilers add a column. A file's own name may end in a number too. */
	for (int numbers = 0;; numbers++) {
		question->typed = arena_string(call->arena, file);
		question->path = path_absolute(call->arena, call->folder,
		                               path_expand(call->arena, question->typed));
		int64_t line;
		if (numbers == 2 || file_exists(question->path) || !take_number(&file, &line))
			break;
		question->line = line;
		has_line = true;
	}
	if (has_line && question->line < 1)
		return error_usage(err, "lines count from 1");
	if (file_is_folder(question->path))
		return error_usage(err, "%s is a folder: name a file", question->path);
	return true;
}

static bool passes_gate(struct why_question *question, const struct file_edit *edit)
{
	const char *why = withhold_judge(question->gate, edit->event.ref).why;
	question->withheld = why ? why : question->withheld;
	return !why;
}

static bool read_lines(const struct why_question *question, text_list *lines, struct error *err)
{
	struct arena *arena = question->call->arena;
	struct text rest;
	if (!file_read(arena, question->path, FILE_MAX, &rest, err))
		return false;
	rest = text_without_bom(rest);
	for (struct text line; text_split(&rest, '\n', &line);)
		list_push(arena, lines, line);
	if (!lines->items || question->line > (int64_t)lines->len)
		return error_usage(err, "%s has no line %" PRId64 ": its last is %zu",
		                   question->typed, question->line, lines->len);
	/* A patch has a mark where the line has a secret. */
	struct text *line = &lines->items[question->line - 1];
	if (line->len < SOURCE_MAX / 2)
		*line = record_source(arena, *line);
	return true;
}

static bool follow_line(struct why_question *question, const file_edit_list *edits,
                        struct error *err)
{
	struct arena *arena = question->call->arena;
	text_list lines = {0};
	if (!read_lines(question, &lines, err))
		return false;
	struct blame *blame = blame_begin(arena, &lines, (size_t)question->line - 1);
	struct why_edit guess = {0};
	bool found = false;
	list_each (edit, edits) {
		struct arena scratch = {0};
		struct blame_finding line =
			blame_step(blame, file_edits_patch(&scratch, question->db, edit));
		if (line.verdict) {
			line.wrote = arena_text(arena, line.wrote);
			line.replaced = arena_text(arena, line.replaced);
		}
		arena_free(&scratch);
		found |= line.verdict == BLAME_YES;
		if (line.verdict == BLAME_YES && passes_gate(question, edit))
			list_push(arena, &question->answers, (struct why_edit){edit, line});
		if (line.verdict == BLAME_MAYBE && !guess.edit)
			guess = (struct why_edit){edit, line};
		question->at_origin = line.is_origin && question->answers.len;
		if (line.is_origin || question->answers.len == question->wanted)
			break;
	}
	if (!found && guess.edit && passes_gate(question, guess.edit))
		list_push(arena, &question->answers, guess);
	return true;
}

/* A file is read only if the caller may see some edit of it, and its own text is never shown. */
static bool answer(struct why_question *question, const file_edit_list *edits, struct error *err)
{
	list_each (edit, edits) {
		if (question->answers.len == question->wanted)
			break;
		if (!passes_gate(question, edit))
			continue;
		if (question->line)
			return follow_line(question, edits, err);
		list_push(question->call->arena, &question->answers,
		          (struct why_edit){.edit = edit});
	}
	return true;
}

static void print_answers(struct why_question *question, size_t offset, size_t edits)
{
	struct call *call = question->call;
	struct printer *printer = call->printer;
	struct work work = {.arena = call->arena, .db = question->db};
	size_t end = MIN(question->answers.len, question->wanted - 1);
	size_t at = offset;
	for (; at < end && !(call->tool && printer->out.len + EDIT_SIZE > READBACK_MAX); at++)
		why_print(printer, &work, question->gate, &question->answers.items[at]);
	if (at < question->answers.len)
		printer_printf(printer, COLOUR_FAINT, "[more with %soffset %zu]\n",
		               call->by_options ? "--" : "", at);
	else if (question->answers.len && at == offset)
		printer_printf(printer, COLOUR_FAINT, "No more edits.\n");
	if (question->withheld)
		printer_aside(
			printer, COLOUR_NOTE, "[",
			arena_printf(call->arena, "some edits are withheld %s", question->withheld),
			"]");
	else if (!edits)
		call_print_none(call,
		                arena_printf(call->arena, "stored edit wrote %s%s", question->typed,
		                             file_exists(question->path)
		                                     ? ""
		                                     : ", and there is no such file"));
	else if (!question->answers.len)
		printer_printf(printer, COLOUR_FAINT,
		               "No stored edit wrote line %" PRId64
		               " of %s. Edits of the file: %zu.\n",
		               question->line, question->typed, edits);
}

static bool run(struct call *call, struct error *err)
{
	struct why_question question = {.call = call};
	int64_t limit = json_int(call->args, "limit", printer_limit(call->printer, limits));
	size_t offset = (size_t)json_int(call->args, "offset", 0);
	if (limit == 0)
		return error_usage(err, "%s must be 1 or more", call_spell(call, "limit"));
	/* One more than is shown tells whether there are more. */
	question.wanted = limit < 0 ? SIZE_MAX : offset + (size_t)limit + 1;
	struct store *store = read_place(&question, err) ? call_store(call, err) : NULL;
	if (!store)
		return false;
	/* With the index behind, the answer is the same and takes longer. */
	if (!call->behind && !written_update(store, err) && err->kind == ERROR_DAMAGED)
		return false;
	question.db = &store->db;
	question.gate = reader_gate(call, store);
	int64_t since = writes_since(question.db, text_of(path_name(question.path)), EDITS_FIRST);
	file_edit_list edits = file_edits_find(call->arena, store, question.path, since);
	if (!answer(&question, &edits, err))
		return false;
	if (since && !question.at_origin && question.answers.len < question.wanted) {
		question.answers.len = 0;
		edits = file_edits_find(call->arena, store, question.path, 0);
		if (!answer(&question, &edits, err))
			return false;
	}
	if (!db_check(question.db, err))
		return false;
	print_answers(&question, offset, edits.len);
	return db_check(question.db, err);
}

const struct op op_why = {.params = params, .run = run, .repeatable = true, .only_reads = true};
