/* Export: a project as JSON Lines. docs/import.md specifies the format; import/export.h reads it.
 */
#pragma once

#include "base/printer.h"
#include "store/store.h"

#define EXPORT_FORMAT "context-mode-export"
#define EXPORT_VERSION 1

/* The names of enum tombstone_kind, ending in NULL. */
extern const char *const export_tombstone_kinds[];

bool export_write(struct store *store, struct printer *printer, struct error *err);
