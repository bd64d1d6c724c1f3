#include "hooks/result.h"

#include "hooks/recall.h"
#include "ingest/event.h"
#include "ingest/fold.h"
#include "store/journal.h"

/* Of an output that the host has cut and saved, as much as it would show of a failure. */
#define UNFOLDED_MAX ((size_t)10000)
/* An output that any digest would have halved. */
#define MISSED_MIN ((int64_t)(2 * DIGEST_FAILURE_BUDGET))

void result_announce_failure(struct hook *hook)
{
	const struct moment *moment = &hook->moment;
	if (!moment->appended || (!moment->failed && !moment->outcome_unknown))
		return;
	struct buf text = {.arena = hook->arena};
	buf_add_string(&text, moment->failed
	                              ? "[command failed"
	                              : "[command may have failed: the end of its output is lost");
	if (moment->output_file)
		buf_printf(&text, "; only the start follows, the rest is in %s",
		           moment->output_file);
	buf_add_string(&text, "]\n");
	buf_add(&text,
	        moment->output_file ? text_head(moment->output, UNFOLDED_MAX) : moment->output);
	hook->answer.output = buf_text(&text);
}

/* The digest, or an empty text if it would not halve the output. */
static struct text fold(struct hook *hook, struct digest *digest, const struct record *record)
{
	struct buf text = {.arena = hook->arena};
	struct digest_request request = {
		.failed = hook->moment.failed,
		.exit_code = hook->moment.exit_code,
		.ref = record->item.ref,
	};
	digest_write(digest, &request, &text);
	return (int64_t)text.len * 2 <= record->item.body.size ? buf_text(&text) : (struct text){0};
}

bool result_capture(struct hook *hook, struct error *err)
{
	const struct moment *moment = &hook->moment;
	struct session *session = &hook->session;
	struct record record = event_begin(&session->project, session);
	struct text kind = fold_kind(hook->arena, moment, &hook->settings, session);
	bool folds = kind.len && moment->replaceable && !moment->outcome_unknown;
	struct digest *digest = NULL;
	if (!event_fill(hook->arena, &session->project, moment, &record, folds ? &digest : NULL,
	                err))
		hook_log_fault(err->message); /* the event is worth having without its output */

	struct text folded =
		digest && record.item.ref ? fold(hook, digest, &record) : (struct text){0};
	struct text shown = folded.len ? folded : hook->answer.output;
	record.event.flags |= folded.len ? EVENT_FOLDED : 0;
	record.event.offered = moment->offered;
	record.event.sent = shown.len ? (int64_t)shown.len : moment->offered;
	if (!journal_append(&session->project, &record, err))
		return false;
	hook->answer.output = shown;
	bool missed = kind.len && !moment->replaceable && moment->offered >= MISSED_MIN &&
	              record.item.ref;
	return (!missed || recall_guidance(hook, err)) &&
	       (folded.len == 0 ||
	        fold_note(session, kind, record.item.ref, record.item.body.size, err)) &&
	       recall_error(hook, &record.event, err);
}
