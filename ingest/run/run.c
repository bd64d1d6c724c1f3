#include "ingest/run/run.h"

#include "base/clock.h"
#include "ingest/event.h"
#include "ingest/fold.h"
#include "ingest/rerun.h"
#include "ingest/run/intent.h"
#include "store/journal.h"
#include "store/ref.h"

#include <inttypes.h>
#include <string.h>

/* Up to here, a failure is best read as it is. Queries say that it is not. */
#define ANSWER_MAX ((size_t)8 << 10)
#define ANSWER_MAX_WITH_QUERIES ((size_t)4 << 10)
/* Room for the passages of one query. */
#define PASSAGES_SIZE ((size_t)2000)
/* What Claude Code's own shell passes to the model at most. */
#define HOST_SHELL_MAX 30000

struct capture {
	const struct run *run;
	struct output *output;
	struct intent *intent;
	struct command_view call;
	struct buf head;
	int64_t size;
};

size_t run_cost(struct text text)
{
	struct arena arena = {0};
	struct buf printed = {.arena = &arena};
	json_print_text(&printed, text);
	size_t cost = printed.len - strlen("\"\"");
	arena_free(&arena);
	return cost;
}

struct text run_fit(struct text text, size_t budget)
{
	struct text rest = text;
	size_t len = 0;
	for (struct text line; text_split(&rest, '\n', &line); len += line.len + 1) {
		size_t cost = run_cost(text_slice(text, len, len + line.len + 1));
		if (cost > budget)
			break;
		budget -= cost;
	}
	return text_slice(text, 0, len);
}

struct text run_whole(struct arena *arena, const struct run_result *result)
{
	struct buf out = {.arena = arena};
	buf_printf(&out, "%s%s\n", result->outcome, result->output.len ? "" : ", no output");
	buf_add(&out, result->output);
	return buf_text(&out);
}

static void take(void *taker, struct text piece)
{
	struct capture *capture = taker;
	capture->size += (int64_t)piece.len;
	buf_add(&capture->head, text_slice(piece, 0, RUN_REPLY_MAX - capture->head.len));
	body_write(capture->output->writer, piece);
	if (capture->run->tick)
		capture->run->tick(capture->run->ticker, capture->size);
}

static const char *outcome_of(struct arena *arena, const struct child_result *child, int64_t took)
{
	switch (child->end) {
	case CHILD_TIMED_OUT:
		return arena_printf(arena, "timed out after %.1f s", (double)took / SECOND_MS);
	case CHILD_CANCELLED:
		return "cancelled";
	case CHILD_RELEASED:
		return arena_printf(
			arena, "running in the background (stop it with: kill -- -%" PRId64 ")",
			child->group);
	default:
		return arena_printf(
			arena, "exit %d%s%s", child->status,
			child->signal ? arena_printf(arena, " (%s)", strsignal(child->signal)) : "",
			child->stragglers ? "; processes that it left running were ended" : "");
	}
}

/* What names a tool's run from one time to the next, or 0. A command's reply may be piped away. */
static uint64_t check_of(const struct run *run)
{
	return run->session && run->counted
	               ? rerun_key(run->session->state->caller, run->plan.folder, run->command)
	               : 0;
}

/* Threads share the run's session, so this changes a copy. A trace that is lost does no harm. */
static void note_run(struct arena *arena, const struct capture *capture,
                     const struct run_result *result, int64_t ref)
{
	const struct run *run = capture->run;
	struct session session;
	struct buf trace = {.arena = arena};
	struct error ignored;
	if (!check_of(run) || !session_load(arena, run->session->project.root, run->session->host,
	                                    run->session->id, &session))
		return;
	/* With less room the model has not seen what a later, shorter digest would leave out. */
	if (ref && !result->whole && run->budget >= DIGEST_FAILURE_BUDGET)
		digest_write_trace(capture->output->digest,
		                   &(struct digest_request){.failed = result->failed, .ref = ref},
		                   &trace);
	rerun_note(&session, check_of(run), buf_text(&trace), &ignored);
}

/* Empty if the output is best shown whole, and it need not be folded. */
static struct text fold(struct arena *arena, const struct capture *capture,
                        const struct run_result *result, int64_t ref, bool must)
{
	const struct run *run = capture->run;
	const struct child_result *child = &result->child;
	bool plain = child->end == CHILD_EXITED && !child->signal && !child->stragglers;
	size_t passages = MIN(run->queries.len * PASSAGES_SIZE, run->budget * 2 / 3);
	size_t room = run->budget - passages;
	struct digest_request request = {
		.failed = result->failed,
		.exit_code = plain ? child->status : EXIT_UNKNOWN,
		.outcome = plain ? NULL : result->outcome,
		.ref = ref,
		.earlier = ref && check_of(run) ? rerun_recall(run->session, check_of(run))
	                                        : (struct text){0},
		/* With no ref, the digest is all there will ever be. */
		.budget =
			ref && room >= DIGEST_FAILURE_BUDGET ? 0 : MIN(room, DIGEST_FAILURE_BUDGET),
	};
	struct buf out = {.arena = arena};
	fold_write(&capture->call, capture->output, &request, must, &out);
	if (!out.len)
		return buf_text(&out);
	/* The end of a digest matters most, so one that escaping makes too long is written anew. */
	size_t cost = run_cost(buf_text(&out));
	if (cost > room) {
		request.budget = MAX(1, out.len * room / cost * 9 / 10);
		out.len = 0;
		fold_write(&capture->call, capture->output, &request, true, &out);
	}
	buf_end_line(&out);
	out.len = run_fit(buf_text(&out), room).len;
	if (!text_contains(buf_text(&out), "\n") ||
	    (ref && !text_contains(buf_text(&out), ref_name(ref).text))) {
		out.len = 0;
		buf_printf(&out, "%s; %s%s\n", result->outcome,
		           ref ? "ref " : "no room for the output", ref ? ref_name(ref).text : "");
	}
	if (capture->intent && out.len < run->budget)
		intent_write(capture->intent,
		             MIN(run->queries.len * PASSAGES_SIZE, run->budget - out.len), &out);
	return run_fit(buf_text(&out), run->budget);
}

/* Chooses between the output and its digest. */
static void present(struct arena *arena, const struct capture *capture, int64_t ref,
                    struct run_result *result)
{
	const struct run *run = capture->run;
	size_t size = (size_t)capture->size;
	result->output = buf_text(&capture->head);
	size_t cost = run_cost(run_whole(arena, result));
	bool fits = size == result->output.len && cost <= RUN_REPLY_MAX;
	struct moment moment = {
		.tool = TOOL_SHELL, .output = result->output, .size = capture->size};
	bool asked = capture->call.output == OUTPUT_WANTED && !capture->call.logs;
	size_t small = result->failed && run->queries.len ? ANSWER_MAX_WITH_QUERIES : ANSWER_MAX;
	bool may =
		ref && !run->never_folds && !fold_is_named(arena, &run->fold_never, &capture->call);
	bool must =
		!fits || (may && !asked && size > small && (result->failed || run->queries.len));
	result->folded = must || (may && !result->failed && fold_is_bulk(&capture->call, &moment))
	                         ? fold(arena, capture, result, ref, must)
	                         : (struct text){0};
	result->whole = result->folded.len == 0 && fits;
	if (result->whole && cost > run->budget)
		result->folded = fold(arena, capture, result, ref, true);
	result->whole |= fits && 2 * result->folded.len > size;
}

static void conclude(struct arena *arena, const struct capture *capture, struct run_result *result)
{
	const struct run *run = capture->run;
	struct record record =
		run->project ? event_begin(run->project, run->session) : (struct record){0};
	struct event *event = &record.event;
	*event = (struct event){
		.ref = ref_new(),
		.kind = EVENT_COMMAND,
		.flags = result->failed ? EVENT_FAILED : 0,
		.exit_code =
			result->child.end == CHILD_EXITED ? result->child.status : EXIT_UNKNOWN,
		.tool = text_of(run->tool),
		.subject = body_of(arena, run->command),
		.offered = MIN(capture->size, HOST_SHELL_MAX),
	};
	struct error err;
	bool stored = output_finish(capture->output, run->source, &record, &err);
	present(arena, capture, event->output, result);
	event->flags |= result->whole ? 0 : EVENT_FOLDED;
	if (!run->counted && !run->session)
		event->offered = 0; /* a person ran it: no context was spared */
	else if (!run->counted)
		event->sent = result->whole ? capture->size : (int64_t)result->folded.len;
	if (run->project && !journal_append(run->project, &record, &err)) {
		stored = false;
		present(arena, capture, 0, result);
	}
	note_run(arena, capture, result, stored ? event->output : 0);
	if (!stored)
		result->warning = arena_printf(arena, "the output was not stored: %s", err.message);
}

bool run_capture(struct arena *arena, const struct run *run, struct run_result *result,
                 struct error *err)
{
	struct arena work = {0};
	struct capture capture = {run, output_begin(&work, run->project, true),
	                          .head.arena = &work};
	capture.output->held = FOLD_HELD;
	capture.call = run->is_code
	                       ? (struct command_view){.output = OUTPUT_UNKNOWN, .reports = true}
	                       : programs_view(&work, run->command);
	if (run->queries.len) {
		capture.output->watcher = capture.intent = intent_new(&work, &run->queries);
		capture.output->watch = intent_feed;
	}
	struct child_watch watch = run->watch;
	watch.take = take;
	watch.taker = &capture;
	struct child_plan plan = run->plan;
	sandbox_enter(&work, &run->sandbox, &plan);
	*result = (struct run_result){0};
	int64_t started = clock_steady();
	bool ran = child_run(&work, &plan, &watch, &result->child, err);
	if (ran) {
		const struct child_result *child = &result->child;
		result->failed = child->end == CHILD_EXITED ? child->status != 0
		                                            : child->end != CHILD_RELEASED;
		result->outcome = outcome_of(arena, child, watch.deadline - started);
		conclude(&work, &capture, result);
		result->output = arena_text(arena, result->output);
		result->folded = arena_text(arena, result->folded);
		result->warning =
			result->warning ? arena_string(arena, text_of(result->warning)) : NULL;
	}
	arena_free(&work);
	return ran;
}
