/* Reading an export into the working folder's project. Every text is redacted again. */
#pragma once

#include "ingest/import/target.h"

/* NULL unless the line is the first of an export. It is to be read like those that follow. */
struct export_reader *export_reader_new(struct arena *arena, struct target *target,
                                        const cJSON *line);
/* False if the line is not as the format says, and so is lost. */
bool export_read_line(struct export_reader *reader, struct arena *scratch, const cJSON *line);
/* Fails if the export is of a later version, or incomplete. */
bool export_reader_finish(struct export_reader *reader, struct error *err);
