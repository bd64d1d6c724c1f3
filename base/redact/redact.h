/*
 * Redaction: secrets become "[redacted:kind]". They are known by their
 * structure, and all other bytes stay as they are.
 *
 * In one text, equal values get equal marks and different values different ones: the second of a
 * kind is "[redacted:kind#2]". The number of lines is kept. Redacting again leaves the marks alone.
 */
#pragma once

#include "base/buf.h"

/* Gives `text` itself if it holds no secret, and otherwise a copy in the arena. */
struct text redact(struct arena *arena, struct text text);

/* For text that arrives in pieces. Where it was cut makes no difference. Memory is bounded. */
struct redactor;

struct redactor *redactor_new(struct arena *arena);
/* Adds to `out` as much as is certain so far. */
void redactor_feed(struct redactor *redactor, struct text piece, struct buf *out);
/* For when time runs out: of all that is not yet added, only a mark and the last lines will be. */
void redactor_hurry(struct redactor *redactor);
/* Adds the rest. Gives the number of bytes that a hurry has left out. */
int64_t redactor_finish(struct redactor *redactor, struct buf *out);
