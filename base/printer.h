/* Where an operation puts its result, and for whom. */
#pragma once

#include "base/json.h"

enum printer_style {
	PRINT_MODEL,    /* terse text, of bounded size */
	PRINT_PLAIN,    /* text for people, in a pipe or file */
	PRINT_TERMINAL, /* the same, where control characters would act */
	PRINT_JSON,     /* one object a line */
};

enum printer_colour {
	COLOUR_NONE,
	COLOUR_BOLD,
	COLOUR_FAINT,
	COLOUR_GOOD,
	COLOUR_NOTE,
	COLOUR_BAD,
};

struct printer {
	struct buf out;
	enum printer_style style;
	bool colour;
	bool streams;   /* whether `out` is passed on to standard output as it fills */
	size_t flushed; /* bytes that were passed on */
	int broken;     /* the errno of a write that failed: there is no point in going on */
};

/* For standard output: sees whether that is a terminal. */
struct printer printer_for_stdout(struct arena *arena, bool json);
/* Passes on what is left. */
bool printer_flush(struct printer *printer, struct error *err);

/* These show control characters as text on a terminal, whoever wrote them. */
void printer_text(struct printer *printer, struct text text);
void printer_printf(struct printer *printer, enum printer_colour colour, const char *format, ...)
	PRINTF_LIKE(3, 4);
/* At most `limit` bytes on one line, with runs of white space as one space, and "…" if cut. */
struct text printer_one_line(struct arena *arena, struct text text, size_t limit);

void printer_record(struct printer *printer, const cJSON *record);
/* Adds all that another printer of the same style holds. */
void printer_pass(struct printer *printer, const struct printer *other);
