/* Doctor: checks of all that capture and search rest on. A check that fails names its fix. */
#pragma once

#include "base/printer.h"
#include "hosts/host.h"
#include "store/project.h"

enum check_level {
	CHECK_OK,
	CHECK_WARN,
	CHECK_FAIL,
};

struct doctor_check {
	enum check_level level;
	const char *name;
	const char *detail; /* one line, with secrets removed */
};

struct doctor {
	struct arena *arena;
	const struct project *project;
	const struct host *server_of; /* if doctor runs in a host's MCP server */
	/* Leaves out what writes, takes long or uses the network. */
	bool looking;
	LIST(struct doctor_check) checks;
};

/* Ends within 11 seconds. */
void doctor_run(struct doctor *doctor);
enum check_level doctor_worst(const struct doctor *doctor);
void doctor_print(const struct doctor *doctor, struct printer *printer);
/* Writes the checks and the circumstances under reports/, and gives the path. */
const char *doctor_write_report(const struct doctor *doctor, struct error *err);

/* For the files that hold the checks. */

void doctor_note(struct doctor *doctor, enum check_level level, const char *name,
                 const char *format, ...) PRINTF_LIKE(4, 5);
void doctor_check_version(struct doctor *doctor);
void doctor_check_root(struct doctor *doctor);
void doctor_check_project(struct doctor *doctor);
void doctor_check_hosts(struct doctor *doctor);
void doctor_check_libraries(struct doctor *doctor);
void doctor_check_round_trip(struct doctor *doctor, const char *hook);
