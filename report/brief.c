#include "report/brief.h"

#include "base/clock.h"
#include "report/brief_layout.h"
#include "report/quote.h"
#include "store/events.h"
#include "store/forks.h"
#include "store/sessions.h"

#include <string.h>

#define FAILURES_MAX 3
/* In bytes, as they are shown. */
#define PREVIOUS_SIZE 100
#define ID_SIZE 120

static bool has_news(const struct brief *brief)
{
	const struct talk *talk = &brief->talk;
	return talk->last.id || talk->reply.id || talk->prose_plan.id || talk->steps.len ||
	       brief->failures.len || brief->files.len || brief->pass;
}

static const char *branch_of(struct arena *arena, const struct repository *here,
                             const char *worktree)
{
	struct repository there =
		strcmp(here->worktree, worktree) == 0 ? *here : repository_find(arena, worktree);
	/* The worktree may be gone. */
	return strcmp(there.worktree, worktree) == 0 ? repository_branch(arena, &there) : NULL;
}

/* Gives why the step's errors are withheld, or NULL. */
static const char *screen_step(struct gate *gate, struct work *work, const struct step *step)
{
	struct verdict verdict = withhold_judge(gate, step->event.ref);
	if (verdict.subject_too)
		work->steps.items[step - work->steps.items].command = TEXT("[withheld]");
	return verdict.why;
}

/* The brief points into `work`. */
static struct brief load(struct arena *arena, struct db *db, struct session_row session,
                         struct work *work)
{
	*work = (struct work){
		.arena = arena, .db = db, .session = session.id, .worktree = session.worktree.data};
	work_load(work, 0);
	struct brief brief = {.arena = arena, .talk = talk_load(arena, db, session.id)};
	brief.pass = work_last_pass(work);
	brief.failures = work_open_failures(work, FAILURES_MAX);
	brief.files = work_edited(work, work->steps.len, BRIEF_FILES_MAX);
	return brief;
}

static bool has_event(struct db *db, int64_t session, enum event_kind kind)
{
	struct event_row event;
	struct row *row = events_query(db, (struct event_filter){session, kind, .most = 1});
	bool found = events_next(db, row, &event);
	if (found)
		db_done(row);
	return found;
}

/* Until it edits or is compacted, a session has only looked around, and has forgotten nothing. */
static bool is_new(struct db *db, int64_t session)
{
	return !has_event(db, session, EVENT_EDIT) && !has_event(db, session, EVENT_COMPACTION);
}

static struct session_row choose(struct arena *arena, struct db *db, const char *worktree,
                                 struct brief_wish wish)
{
	if (wish.named)
		return sessions_named(arena, db, wish.named, wish.host);
	struct session_row own = {0};
	if (wish.caller)
		own = sessions_named(arena, db, wish.caller, wish.host);
	if (own.id && (!is_new(db, own.id) || forks_forebears(arena, db, wish.caller).len))
		return own;
	struct session_row other = sessions_latest(arena, db, worktree, wish.caller);
	return other.id && (!own.id || has_event(db, other.id, EVENT_PROMPT)) ? other : own;
}

static const char *age_of(struct arena *arena, const struct work *work, const struct talk *talk)
{
	int64_t time = MAX(talk->last.time, talk->reply.time);
	if (work->steps.len)
		time = MAX(time, work->steps.items[work->steps.len - 1].event.time);
	return clock_age(arena, time);
}

bool brief_write_through(struct gate *gate, struct store *store, const struct repository *here,
                         struct brief_wish wish, struct buf *out, struct error *err)
{
	struct db *db = &store->db;
	struct arena *arena = out->arena;
	db_begin(db, DB_READ);
	struct session_row session = choose(arena, db, here->worktree, wish);
	if (!session.id)
		return db_commit(db, err) &&
		       (wish.named ? error_of(err, ERROR_MISSING,
		                              "this project has no session \"%.100s\"", wish.named)
		                   : error_of(err, ERROR_MISSING,
		                              "no session was captured in this worktree"));
	struct work work;
	struct brief brief = load(arena, db, session, &work);
	brief.whose = "this session";
	if (wish.caller && !text_is(session.name, wish.caller))
		brief.whose = arena_printf(arena, "%s session (%s)",
		                           wish.named ? "another" : "the previous",
		                           age_of(arena, &work, &brief.talk));
	if (brief.pass)
		screen_step(gate, &work, brief.pass);
	list_each (failure, &brief.failures)
		if ((failure->withheld = screen_step(gate, &work, failure->step)))
			failure->errors = TEXT("");
	if (!db_commit(db, err))
		return false;
	brief.branch = branch_of(arena, here, work.worktree);
	if (has_news(&brief))
		brief_lay_out(&brief, out);
	return true;
}

bool brief_write(struct store *store, const struct repository *here, const char *host,
                 const char *id, struct buf *out, struct error *err)
{
	return brief_write_through(withhold_begin(out->arena, store, here->worktree, NULL), store,
	                           here, (struct brief_wish){id, id, host}, out, err);
}

static void add_open(struct buf *out, size_t count, const char *thing)
{
	if (count)
		buf_printf(out, " %zu %s%s open.", count, thing, count == 1 ? "" : "s");
}

static void add_quoted(struct buf *out, const char *lead, const struct saying *saying)
{
	if (saying->text.len)
		buf_printf(out, " %s \"%.*s\".", lead,
		           TEXT_ARGS(quote_ends(out->arena, saying->text, PREVIOUS_SIZE)));
}

static void write_ending(const struct brief *brief, struct buf *out)
{
	const struct talk *talk = &brief->talk;
	const struct saying *last = talk->continued.id ? &talk->continued : &talk->last;
	add_quoted(out, "began with", talk->first.id ? &talk->first : last);
	if (talk->first.id)
		add_quoted(out, "Its last request was", last);
	if (talk->reply.id > talk->last.id)
		add_quoted(out, "It ended with the reply", &talk->reply);
	else
		buf_add_string(out, " No reply is logged after that.");
	size_t steps = 0;
	list_each (step, &talk->steps)
		steps += step->state != 'x';
	add_open(out, brief->failures.len, "failure");
	add_open(out, steps, "plan item");
}

bool brief_write_previous(struct store *store, const struct repository *here, const char *id,
                          bool all_tools, struct buf *out, struct error *err)
{
	struct db *db = &store->db;
	struct arena *arena = out->arena;
	struct session_row session = sessions_latest(arena, db, here->worktree, id);
	struct work work;
	struct brief brief = session.id ? load(arena, db, session, &work) : (struct brief){0};
	if (brief.talk.last.id) {
		buf_printf(out, "The previous session here (%s)",
		           age_of(arena, &work, &brief.talk));
		write_ending(&brief, out);
		buf_printf(out, " Only if asked to go on with it: %s %.*s\n",
		           all_tools ? "ctx_resume with session"
		                     : "run context-mode resume --session",
		           TEXT_ARGS(quote_short(arena, session.name, ID_SIZE)));
	}
	return db_check(db, err);
}
