/*
 * When to fold. Folding is a bet that the agent does not need the whole output,
 * so in doubt it is passed through, and a session learns from a bet that it lost.
 */
#pragma once

#include "hosts/moment.h"
#include "store/session.h"
#include "store/settings.h"

/* A smaller output cannot be halved by even the smaller digest. */
#define FOLD_MIN ((size_t)2048)

/* The kind of call that this is, if its output is bulky and of a sort to fold. Otherwise empty. */
struct text fold_kind(struct arena *arena, const struct moment *moment,
                      const struct settings *settings, const struct session *session);
/* Whether a command about to run is one whose failure we would fold, if we saw it whole. */
bool fold_wants_failure(struct arena *arena, struct text command, const struct settings *settings,
                        const struct session *session);

/* Notes that an output of this kind and size was folded. */
bool fold_note(struct session *session, struct text kind, int64_t ref, int64_t size,
               struct error *err);
/* Notes that so many bytes of an item were read. At half of a fold, its kind is spared. */
void fold_note_read(struct session *session, int64_t ref, int64_t bytes);
