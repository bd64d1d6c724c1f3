/*
 * Telling a session of the past, and only once: its brief, and errors that were seen before.
 * Nothing here opens the database, so ctx-capture may use it.
 */
#pragma once

#include "hooks/hook.h"

/* ctx-brief with this, then ROOT PROJECT HOST SESSION REF KEY, prints an error's note, if any. */
#define RECALL_OPTION "--seen-before"
#define RECALL_OPERANDS 6
/* With this, then ROOT HOST SESSION, it prints the guidance and the brief. */
#define RECALL_LATE_OPTION "--late"
#define RECALL_LATE_OPERANDS 3

/* Whether this compaction is still owed its brief, which the caller then gives. */
bool recall_claim_brief(struct hook *hook);
/* Notes that the session has gone on, so that the next compaction is a new one. */
bool recall_go_on(struct hook *hook, struct error *err);
/* Answers with a note if an earlier session has fixed this event's error. */
bool recall_error(struct hook *hook, const struct event *event, struct error *err);

/* For a host with a late brief: sees whether this moment tells of a compaction that is new. */
bool recall_notice_compaction(struct hook *hook, struct error *err);
/* Answers with the brief, if one is owed and this moment can carry it. */
bool recall_late_brief(struct hook *hook, struct error *err);
/* After bulk that the host gave us no way to fold: a line of guidance, the first time and every
 * Nth. */
bool recall_guidance(struct hook *hook, struct error *err);
