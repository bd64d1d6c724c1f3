/* What becomes of a tool's result: its record, and what the model sees of it. */
#pragma once

#include "hooks/hook.h"

/* Answers a failure that our own change to the command would make look like a success. */
void result_announce_failure(struct hook *hook);
/* Logs the moment, and folds its output where that is right. */
bool result_capture(struct hook *hook, struct error *err);
