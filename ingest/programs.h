/* What a shell command's output is, judged by the programs that it runs. */
#pragma once

#include "base/buf.h"

/* Where a command has several parts, the one that is last in this list counts. */
enum output_class {
	OUTPUT_NONE,    /* next to nothing is printed */
	OUTPUT_BUILD,   /* the log of a build, test or install */
	OUTPUT_SERVICE, /* the log of something that runs */
	OUTPUT_UNKNOWN, /* worth folding if it turns out to be a raw dump */
	OUTPUT_WANTED,  /* what the agent asked to see, or has narrowed down */
};

struct command_view {
	enum output_class output;
	struct text kind; /* "npm test": the same for commands that are alike */
	text_list parts;  /* each simple command from its program on, with single spaces */
	bool plain;       /* a certain list whose status " || ..." at its end would see */
	bool runs_us;     /* some part is context-mode */
	bool only_us;     /* and no other part is worth logging */
};

struct command_view programs_view(struct arena *arena, struct text command);
