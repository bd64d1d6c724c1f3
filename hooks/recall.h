/*
 * Telling a session of the past, and only once: its brief, and errors that were seen before.
 * Nothing here opens the database, so ctx-capture may use it.
 */
#pragma once

#include "hooks/hook.h"

/* ctx-brief with this, then ROOT PROJECT HOST SESSION REF KEY, prints an error's note, if any. */
#define RECALL_OPTION "--seen-before"
#define RECALL_OPERANDS 6

/* Whether this compaction is still owed its brief, which the caller then gives. */
bool recall_claim_brief(struct hook *hook);
/* Notes that the session has gone on, so that the next compaction is a new one. */
bool recall_go_on(struct hook *hook, struct error *err);
/* Answers with a note if an earlier session has fixed this event's error. */
bool recall_error(struct hook *hook, const struct event *event, struct error *err);
