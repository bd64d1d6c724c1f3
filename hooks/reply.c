/*
 * The one place that decides what a hook answers, from the moment, the settings and the session's
 * state. The host's file says only what it can take, and puts the answer in its own words.
 *
 *	before a tool   a refusal, if a rule denies it or it would write a stub
 *	after it        the output as it is, a digest or a map; then notes; then a pending brief
 */
#include "hooks/reply.h"

#include "base/sibling.h"
#include "hooks/advice.h"
#include "hooks/compaction.h"
#include "hooks/nudge.txt.h"
#include "hosts/targets.h"
#include "ingest/event.h"
#include "ingest/fold.h"
#include "ingest/rerun.h"
#include "prune/stub.h"
#include "rules/rules.h"
#include "store/journal.h"
#include "store/ref.h"

#include <inttypes.h>

/* A smaller output cannot be halved by even the smaller digest. */
#define FOLD_MIN ((int64_t)2048)
/* An output that any digest would have halved. */
#define NUDGE_MIN ((int64_t)(2 * DIGEST_FAILURE_BUDGET))
/* For the lines that explain a failure, beside the part of it that the host shows. */
#define CAUSE_BUDGET ((size_t)1500)
/* The look-up takes a few milliseconds. This is reached only on a machine that is overloaded. */
#define LOOK_UP_PATIENCE 500
enum {
	NUDGE_EVERY = 10,
	NUDGE_EVERY_MOST = 100
};

enum treatment {
	TREAT_PASS,
	TREAT_NUDGE, /* bulk that we cannot replace passes, with a line of guidance */
	TREAT_CAUSE, /* a failure that the host cuts and we do not replace gets its cause beside it
	              */
	TREAT_DIGEST,
};

/* The user's word counts first, then what the session has learnt, then the sort of output. */
static bool wants_digest(const struct hook *hook, const struct command_view *call, bool bulk)
{
	const struct settings *settings = &hook->settings;
	if (!settings->fold || call->runs_us ||
	    fold_is_named(hook->arena, &settings->fold_never, call))
		return false;
	return fold_is_named(hook->arena, &settings->fold_always, call) ||
	       (bulk && !fold_is_spared(&hook->session, call->kind));
}

static enum rules_subject subject_of(enum tool_kind tool)
{
	if (tool == TOOL_SHELL)
		return RULES_SHELL;
	return tool == TOOL_WEB ? RULES_FETCH : tool == TOOL_EDIT ? RULES_EDIT : RULES_READ;
}

bool reply_before_tool(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	if (moment->tool == TOOL_EDIT)
		hook->answer.refusal = stub_refusal(hook->arena, moment->arguments);
	text_list targets =
		hook->host->obeys_rules ? (text_list){0} : targets_of(hook->arena, moment);
	bool prepares = moment->tool == TOOL_SHELL && hook->host->before_shell;
	if (moment->tool != TOOL_OURS && !targets.len && !prepares)
		return true;
	bool joined = hook_join(hook, err);
	const char *worktree = hook->session.project.repository.worktree;

	/* Deny rules hold wherever capture is on or off, and whether the store works or not. */
	if (targets.len) {
		const char *cwd = moment->cwd ? moment->cwd : ".";
		const struct rules *rules =
			rules_load(hook->arena, worktree ? worktree : cwd,
		                   moment->folder ? moment->folder : moment->cwd, err);
		if (!rules)
			return false;
		struct error why;
		for (size_t i = 0; i < targets.len && !hook->answer.refusal.len; i++)
			if (rules_deny(rules, subject_of(moment->tool), targets.items[i], &why))
				hook->answer.refusal =
					arena_text(hook->arena, text_of(why.message));
	}
	if (joined && prepares && hook->settings.enabled && !hook->answer.refusal.len)
		hook->host->before_shell(hook->arena, moment);
	return joined;
}

/* `call` is set, unless the output is too small to matter. */
static enum treatment choose(const struct hook *hook, struct command_view *call)
{
	const struct moment *moment = &hook->moment;
	if (moment->kind != MOMENT_AFTER_TOOL || moment->size < FOLD_MIN)
		return TREAT_PASS;
	call->output = moment->tool == TOOL_MCP ? OUTPUT_UNKNOWN : OUTPUT_WANTED;
	if (moment->tool == TOOL_SHELL)
		*call = programs_view(hook->arena, moment->subject);
	list_push(hook->arena, &call->parts, text_of(moment->tool_name));
	call->kind = call->kind.len ? call->kind : text_of(moment->tool_name);

	bool wanted = wants_digest(hook, call, fold_is_bulk(call, moment));
	if (wanted && host_takes_output(hook->host, moment))
		return TREAT_DIGEST;
	if (moment->failed && moment->output_file && hook->settings.fold && !call->runs_us)
		return TREAT_CAUSE;
	if (!wanted)
		return TREAT_PASS;
	return hook->settings.nudge && moment->offered >= NUDGE_MIN ? TREAT_NUDGE : TREAT_PASS;
}

/* What names a command from one run to the next, or 0. */
static uint64_t check_of(const struct moment *moment)
{
	if (moment->tool != TOOL_SHELL)
		return 0;
	return rerun_key(rerun_agent(moment), moment->folder ? moment->folder : moment->cwd,
	                 moment->subject);
}

/* What takes the output's place, or an empty text if nothing should, or would halve it. */
static struct text fold(struct hook *hook, const struct command_view *call,
                        const struct output *output, const struct record *record, struct buf *trace)
{
	struct buf text = {.arena = hook->arena};
	bool named = fold_is_named(hook->arena, &hook->settings.fold_always, call);
	struct digest_request request = {
		.failed = hook->moment.failed,
		.exit_code = hook->moment.exit_code,
		.ref = record->item.ref,
		.earlier = rerun_recall(&hook->session, check_of(&hook->moment)),
	};
	fold_write(call, output, &request, named || hook->moment.cut || hook->moment.may_be_cut,
	           &text);
	if (text.len == 0 || (int64_t)text.len * 2 > record->item.body.size)
		return (struct text){0};
	if (fold_is_log(call, request.failed) ||
	    call->output != OUTPUT_WANTED) /* else it is a map */
		digest_write_trace(output->digest, &request, trace);
	if (hook->moment.remarks.len) {
		buf_end_line(&text);
		buf_add(&text, hook->moment.remarks);
	}
	return buf_text(&text);
}

/* The lines that explain a failure, or nothing if the host shows them all. */
static struct text unseen_cause(struct hook *hook, const struct output *output, int64_t ref)
{
	struct buf cause = {.arena = hook->arena};
	digest_write_errors(output->digest, CAUSE_BUDGET, &cause);
	struct text rest = buf_text(&cause);
	for (struct text line; text_split(&rest, '\n', &line);)
		if (line.len && text_find(hook->moment.output, line) == TEXT_NOT_FOUND)
			return text_of(arena_printf(
				hook->arena,
				"That output is cut. ctx_read has all of it as ref %s. "
				"Its errors:\n%s",
				ref_name(ref).text, buf_string(&cause)));
	return (struct text){0};
}

/* A line of guidance, the first time and every Nth. */
static bool nudge(struct hook *hook, struct error *err)
{
	struct session *session = &hook->session;
	int64_t every;
	if (!text_to_int(
		    text_of(process_variable(hook->arena, "CONTEXT_MODE_EXTERNAL_MCP_NUDGE_EVERY")),
		    &every) ||
	    every < 1 || every > NUDGE_EVERY_MOST)
		every = NUDGE_EVERY;
	int64_t before = session_edit(session, err)->unfolded++;
	if (!session_save(session, err))
		return false;
	if (before % every)
		return true;
	struct text line = advice_fit(hook, TEXT(NUDGE_TXT));
	hook_add_context(hook, line);
	return hook_note_usage(hook, "guidance", line.len, err);
}

/* A note if an earlier session has fixed this error, once in a session. */
static bool note_seen_before(struct hook *hook, const struct event *event, struct error *err)
{
	struct session *session = &hook->session;
	struct buf note = {.arena = hook->arena};
	struct text key = text_of(arena_printf(hook->arena, "%" PRId64, event->error_key));
	if (session_recalls(&session->state->noted, key))
		return true;
	hook_promise(hook);
	const char *argv[] = {"ctx-brief",
	                      RECALL_OPTION,
	                      hook->root,
	                      session->project.key,
	                      session->host,
	                      session->id,
	                      arena_printf(hook->arena, "%" PRId64, event->ref),
	                      key.data,
	                      NULL};
	if (!sibling_ask(argv, LOOK_UP_PATIENCE, &note, err))
		return false;

	/* Only its first showing can get a note, so later ones need no look-up. */
	struct session_state *state = session_edit(session, err);
	bool noted = !session_remember(session, &state->noted, key); /* by a hook beside this one */
	if (!session_save(session, err))
		return false;
	if (noted || note.len == 0)
		return true;
	hook_add_context(hook, buf_text(&note));
	return hook_note_usage(hook, "seen before", note.len, err);
}

static bool log_and_answer(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	struct session *session = &hook->session;
	struct command_view call = {0};
	enum treatment treatment = choose(hook, &call);

	struct record record = event_begin(&session->project, session);
	struct output *output = NULL;
	if (!event_fill(hook->arena, &session->project, moment, &record,
	                treatment >= TREAT_CAUSE ? &output : NULL, err))
		hook_log_fault(err->message); /* the event is worth having without its output */
	int64_t ref = record.item.ref;
	struct buf trace = {.arena = hook->arena};
	struct text folded = {0};
	struct text beside = {0};
	if (output && ref && treatment == TREAT_DIGEST)
		folded = fold(hook, &call, output, &record, &trace);
	else if (output && ref)
		beside = unseen_cause(hook, output, ref);
	/* What the host may pass whole stays, and the map comes after it. */
	if (moment->may_be_cut && !fold_is_named(hook->arena, &hook->settings.fold_always, &call)) {
		beside = folded;
		folded.len = 0;
	}
	record.event.flags |= folded.len ? EVENT_FOLDED : 0;
	event_measure(moment, &record.event);
	record.event.offered = moment->offered;
	record.event.sent =
		folded.len ? (int64_t)folded.len : moment->offered + (int64_t)beside.len;

	/* Nothing takes an output's place until that can be had back. */
	if (!journal_append(&session->project, &record, err))
		return false;
	hook->answer.output = folded;
	if (beside.len)
		hook_add_context(hook, beside);
	if (folded.len && !fold_note(session, call.kind, ref, record.item.body.size, err))
		return false;
	if (!rerun_note(session, check_of(moment), buf_text(&trace), err))
		return false;

	if (treatment == TREAT_NUDGE && ref && !nudge(hook, err))
		return false;
	return !record.event.error_key || !hook->settings.seen_before ||
	       note_seen_before(hook, &record.event, err);
}

bool reply_after(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	bool ok = !event_is_logged(hook->arena, moment) || log_and_answer(hook, err);
	while (ok && moment->next) {
		hook->moment = *moment->next;
		ok = log_and_answer(hook, err);
	}
	bool takes_brief = (moment->kind == MOMENT_PROMPT || moment->kind == MOMENT_AFTER_TOOL) &&
	                   !moment->by_subagent && !moment->mute;
	return ok && (!takes_brief || !hook->session.state->brief_pending ||
	              compaction_late_brief(hook, err));
}
