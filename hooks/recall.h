/* Reminders after a tool's result. Nothing here opens the database, so ctx-capture may use it. */
#pragma once

#include "hooks/hook.h"

/* ctx-brief with this, then ROOT PROJECT HOST SESSION REF KEY, prints an error's note, if any. */
#define RECALL_OPTION "--seen-before"
#define RECALL_OPERANDS 6

/* Answers with a note if an earlier session has fixed this event's error, once in a session. */
bool recall_error(struct hook *hook, const struct event *event, struct error *err);
/* After bulk that we had no way to fold: a line of guidance, the first time and every Nth. */
bool recall_guidance(struct hook *hook, struct error *err);
