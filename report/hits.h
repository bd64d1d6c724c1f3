/* Search hits, for people, models and programs. */
#pragma once

#include "base/printer.h"
#include "store/search.h"

void hits_print(struct printer *printer, const struct hit *hit);
