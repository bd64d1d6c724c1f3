/* Colour codes, which are no part of the words that they touch. */
#pragma once

#include "base/buf.h"

/* Takes colour codes and the like out of the buffer, from `start` on. Lines stay as they are. */
void colours_remove(struct buf *buf, size_t start);
