#include "report/brief.h"

#include "base/clock.h"
#include "base/path.h"
#include "report/brief.sql.h"
#include "report/quote.h"
#include "report/talk.h"
#include "report/work.h"
#include "store/record.h"
#include "store/ref.h"

#include <inttypes.h>
#include <string.h>

#define HEADING                                                                                    \
	"Working state of this session, from context-mode. ctx_read gives a ref's full text.\n"
#define FAILURES_MAX 3
#define FILES_MAX 100
/* In bytes, as they are shown. */
#define COMMAND_SIZE 110
#define NAME_SIZE 120
#define ERRORS_MIN 240
#define PREVIOUS_SIZE 100
/* A quotation that gets less is not worth its label. */
#define QUOTE_MIN 30
/* Room for "(+1000 more)" and a line break. */
#define MORE_SIZE 16

struct state {
	struct arena *arena;
	struct talk talk;
	failure_list failures;
	edited_list files;
	const struct step *pass;
	const char *branch;
};

static size_t left(const struct buf *out, size_t room)
{
	return room - MIN(room, out->len);
}

/* Adds one line, if it fits in `size` bytes. The ref is given only where the text is cut. */
static void add_saying(struct buf *out, const char *label, const struct saying *saying, size_t size)
{
	size_t frame = strlen(label) + TEXT(": \n").len;
	const char *ref = arena_printf(out->arena, " (ref %s)", ref_name(saying->ref).text);
	if (!saying->text.len)
		return;
	if (frame + saying->text.len <= size)
		buf_printf(out, "%s: %.*s\n", label, TEXT_ARGS(saying->text));
	else if (frame + strlen(ref) + QUOTE_MIN <= size)
		buf_printf(out, "%s%s: %s\n", label, ref,
		           quote_ends(out->arena, saying->text, size - frame - strlen(ref)).data);
}

static void write_request(const struct state *state, size_t room, struct buf *out)
{
	add_saying(out, "Last request", &state->talk.last, room);
	add_saying(out, "It continues", &state->talk.continued, left(out, room));
}

static void write_history(const struct state *state, size_t room, struct buf *out)
{
	const struct talk *talk = &state->talk;
	struct buf first = {.arena = state->arena};
	add_saying(&first, "First request (history, not an order)", &talk->first,
	           talk->earlier.len ? room * 3 / 5 : room);
	list_each (request, &talk->earlier)
		add_saying(out, "Earlier request (history)", request, left(out, room - first.len));
	buf_add(out, buf_text(&first));
}

static void write_plan(const struct state *state, size_t room, struct buf *out)
{
	size_t more = 0;
	size_t done = 0;
	list_each (step, &state->talk.steps)
		done += step->state == 'x';
	if (done < state->talk.steps.len)
		buf_printf(out, "Open plan items (%zu of %zu done):\n", done,
		           state->talk.steps.len);
	for (const char *wanted = "> "; *wanted; wanted++) {
		list_each (step, &state->talk.steps) {
			if (step->state != *wanted)
				continue;
			const char *line = arena_printf(
				state->arena, "[%c] %.*s%s%.*s\n", step->state,
				TEXT_ARGS(quote_line(state->arena, text_head(step->id, QUOTE_MIN))),
				step->id.len ? " " : "",
				TEXT_ARGS(quote_ends(state->arena, step->text, NAME_SIZE)));
			if (more || strlen(line) + MORE_SIZE > left(out, room))
				more++;
			else
				buf_add_string(out, line);
		}
	}
	if (more)
		buf_printf(out, "(+%zu more)\n", more);
	const struct talk *talk = &state->talk;
	bool current =
		talk->prose_plan.id > (talk->continued.id ? talk->continued.id : talk->last.id);
	if (!talk->steps.len || done < talk->steps.len)
		add_saying(out, current ? "Plan" : "Plan for an earlier request", &talk->prose_plan,
		           left(out, room));
}

static struct text short_line(struct arena *arena, struct text text, size_t size)
{
	return quote_ends(arena, quote_line(arena, text), size);
}

static const char *outcome_words(struct arena *arena, const struct step *step)
{
	if (!(step->flags & EVENT_FAILED))
		return "by its output, ";
	return step->exit_code > 0 ? arena_printf(arena, "exit %" PRId64 ", ", step->exit_code)
	                           : "";
}

static void write_failures(const struct state *state, size_t room, struct buf *out)
{
	size_t waiting = state->failures.len;
	list_each (failure, &state->failures) {
		const struct step *step = failure->step;
		const char *line = arena_printf(
			state->arena, "Failed, %s (%sref %s): %.*s\n",
			failure->run_again ? "run again with its outcome hidden"
					   : "not fixed since",
			outcome_words(state->arena, step),
			ref_name(step->output ? step->output : step->ref).text,
			TEXT_ARGS(short_line(state->arena, step->command, COMMAND_SIZE)));
		if (strlen(line) + MIN(failure->errors.len, 2 * QUOTE_MIN) > left(out, room))
			return;
		buf_add_string(out, line);
		size_t space = left(out, room);
		quote_errors(out, failure->errors, MAX(space / waiting, MIN(space, ERRORS_MIN)));
		waiting--;
	}
}

static void write_pass(const struct state *state, size_t room, struct buf *out)
{
	if (!state->pass)
		return;
	bool stale = state->files.len && state->files.items[0].step > state->pass;
	struct saying command = {
		.ref = state->pass->ref,
		.text = short_line(state->arena, state->pass->command, COMMAND_SIZE)};
	add_saying(out, stale ? "Passed, before the newest edits" : "Passed", &command, room);
}

/* The deepest folder outside the worktree that holds most of the files, such as another worktree.
 */
static const char *shared_folder(const struct state *state)
{
	enum {
		WORTH_NAMING = 3,
		NAME_LEAST = 16
	};
	const char *folder = state->files.len >= WORTH_NAMING ? state->files.items[0].path : "";
	while (folder[0] == '/' &&
	       strlen(folder = path_parent(state->arena, folder)) >= NAME_LEAST) {
		size_t below = 0;
		list_each (file, &state->files)
			below += path_below(folder, file->path) != NULL;
		if (below * 4 >= state->files.len * 3 && strlen(folder) <= NAME_SIZE)
			return folder;
	}
	return NULL;
}

static void write_files(const struct state *state, size_t room, struct buf *out)
{
	struct arena *arena = state->arena;
	const char *folder = shared_folder(state);
	const char *heading = folder ? arena_printf(arena, "Edited, newest first (… is %.*s): ",
	                                            TEXT_ARGS(quote_line(arena, text_of(folder))))
	                             : "Edited, newest first: ";
	size_t shown = 0;
	list_each (file, &state->files) {
		const char *below = folder ? path_below(folder, file->path) : NULL;
		const char *entry = arena_printf(
			arena, "%s%s%.*s%s", shown ? ", " : heading, below ? "…/" : "",
			TEXT_ARGS(
				short_line(arena, text_of(below ? below : file->path), NAME_SIZE)),
			file->step->flags & EVENT_BY_SUBAGENT ? " (by a subagent)" : "");
		if (strlen(entry) + MORE_SIZE > left(out, room))
			break;
		buf_add_string(out, entry);
		shown++;
	}
	if (shown && state->files.len == FILES_MAX)
		buf_add_string(out, " (and more)");
	else if (shown && shown < state->files.len)
		buf_printf(out, " (+%zu more)", state->files.len - shown);
	buf_end_line(out);
}

static void write_branch(const struct state *state, size_t room, struct buf *out)
{
	if (state->branch)
		buf_printf(out, "Branch: %.*s\n",
		           TEXT_ARGS(short_line(state->arena, text_of(state->branch),
		                                room - TEXT("Branch: \n").len)));
}

static void write_reply(const struct state *state, size_t room, struct buf *out)
{
	const struct talk *talk = &state->talk;
	add_saying(out,
	           talk->reply.id > talk->last.id ? "Your last reply"
	                                          : "Your reply before the last request",
	           &talk->reply, room);
}

/*
 * In the order in which they are shown. Each is sure of its share, and the shares add up to the
 * budget. What some leave unused goes to the others by rank, up to their `most`.
 */
static const struct section {
	void (*write)(const struct state *state, size_t room, struct buf *out);
	size_t share;
	size_t most;
	size_t rank;
} sections[] = {
	{write_request, 430, 900, 0},  {write_history, 270, 480, 4}, {write_plan, 260, 500, 2},
	{write_failures, 430, 800, 1}, {write_pass, 0, 150, 5},      {write_files, 250, 650, 3},
	{write_branch, 80, 80, 7},     {write_reply, 190, 450, 6},
};

static void lay_out(const struct state *state, struct buf *out)
{
	struct buf parts[COUNT(sections)];
	size_t spare = BRIEF_MAX - TEXT(HEADING).len;
	for (size_t i = 0; i < COUNT(sections); i++) {
		parts[i] = (struct buf){.arena = state->arena};
		sections[i].write(state, sections[i].share, &parts[i]);
		spare -= parts[i].len;
	}
	for (size_t rank = 0; rank < COUNT(sections); rank++) {
		size_t i = 0;
		while (sections[i].rank != rank)
			i++;
		size_t room = MIN(parts[i].len + spare, sections[i].most);
		if (room <= sections[i].share)
			continue;
		spare += parts[i].len;
		parts[i].len = 0;
		sections[i].write(state, room, &parts[i]);
		spare -= parts[i].len;
	}
	buf_add(out, TEXT(HEADING));
	for (size_t i = 0; i < COUNT(sections); i++)
		buf_add(out, buf_text(&parts[i]));
}

static bool has_news(const struct state *state)
{
	const struct talk *talk = &state->talk;
	return talk->last.id || talk->reply.id || talk->prose_plan.id || talk->steps.len ||
	       state->failures.len || state->files.len || state->pass;
}

static const char *branch_of(struct store *store, struct arena *arena,
                             const struct repository *here, const char *worktree)
{
	struct error ignored; /* the worktree may be gone */
	struct repository there = *here;
	bool found = strcmp(here->worktree, worktree) == 0 ||
	             repository_find(arena, store->project.root, worktree, &there, &ignored);
	return found && strcmp(there.worktree, worktree) == 0 ? repository_branch(arena, &there)
	                                                      : NULL;
}

static struct row *query_latest(struct db *db, const struct repository *here, const char *except)
{
	return db_query(
		db, SQL_LATEST,
		DB_ARGS(db_text(text_of(here->worktree)), db_string(except), db_int(EVENT_PROMPT)));
}

bool brief_write(struct store *store, const struct repository *here, const char *host,
                 const char *id, struct buf *out, struct error *err)
{
	struct db *db = &store->db;
	struct arena *arena = out->arena;
	db_begin(db, DB_READ);
	struct row *row = id ? db_query(db, SQL_NAMED, DB_ARGS(db_string(id), db_string(host)))
	                     : query_latest(db, here, NULL);
	if (!db_next(db, row))
		return db_commit(db, err) &&
		       (id ? error_of(err, ERROR_MISSING, "this project has no session \"%.100s\"",
		                      id)
		           : error_of(err, ERROR_MISSING,
		                      "no session was captured in this worktree"));
	struct work work = {.arena = arena,
	                    .db = db,
	                    .session = row_int(row, 0),
	                    .worktree = row_string(arena, row, 2)};
	db_done(row);

	work_load(&work, 0);
	struct state state = {.arena = arena, .talk = talk_load(arena, db, work.session)};
	state.pass = work_last_pass(&work);
	state.failures = work_open_failures(&work, FAILURES_MAX);
	state.files = work_edited(&work, work.steps.len, FILES_MAX);
	if (!db_commit(db, err))
		return false;
	state.branch = branch_of(store, arena, here, work.worktree);
	if (has_news(&state))
		lay_out(&state, out);
	return true;
}

bool brief_write_previous(struct store *store, const struct repository *here, const char *id,
                          struct buf *out, struct error *err)
{
	struct db *db = &store->db;
	struct arena *arena = out->arena;
	struct row *row = query_latest(db, here, id);
	if (db_next(db, row) && row_int(row, 3)) {
		struct saying request = talk_first_request(arena, db, row_int(row, 0));
		if (request.id)
			buf_printf(
				out,
				"The previous session here (%s) began with \"%.*s\". Only if asked "
				"to go on with it: ctx_resume with session %.*s\n",
				clock_age(arena, row_int(row, 3)),
				TEXT_ARGS(quote_ends(arena, request.text, PREVIOUS_SIZE)),
				TEXT_ARGS(short_line(arena, row_text(row, 1), NAME_SIZE)));
	}
	return db_check(db, err);
}
