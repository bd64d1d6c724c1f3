/* Stats, for people, models and programs. */
#pragma once

#include "report/stats.h"

struct stats_report {
	struct stats own; /* of this project */
	struct project_stats project;
	int64_t read_backs;
	struct stats all;
	project_stats_list projects;
};

void stats_print(struct printer *printer, struct stats_report *report);
void stats_print_projects(struct printer *printer, const project_stats_list *projects);
/* One line, from stats_glance(). */
void stats_print_status(struct printer *printer, const struct stats *stats);
