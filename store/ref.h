/* Refs: the handles of events and items. 60 bits, written as 12 letters and digits. 0 is none. */
#pragma once

#include "base/text.h"

#define REF_LENGTH 12

struct ref_name {
	char text[REF_LENGTH + 1];
};

int64_t ref_new(void);
/* The ref that every writer of the same thing arrives at, so that it is stored once. */
int64_t ref_derive(const struct text *parts, size_t count);

struct ref_name ref_name(int64_t ref);
/* Takes either case. */
bool ref_parse(struct text text, int64_t *ref);
