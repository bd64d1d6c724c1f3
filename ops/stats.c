/* stats, statusline and projects. */
#include "ops/op.h"

#include "report/expired.h"
#include "report/stats_print.h"
#include "store/copy.h"
#include "store/drain.h"

static bool run_stats(struct call *call, struct error *err)
{
	const struct project *project = &call->workspace->project;
	const struct session *session = call_session(call);
	struct stats_report report = {
		.own = {.arena = call->arena, .session = session ? session->id : NULL},
		.all.arena = call->arena};
	/* A database that cannot be used is reported with its project. */
	struct store *store = project_is_stored(project) ? call_store(call, err) : NULL;
	if (store && !call->behind && drain_lane(store, JOURNAL_USAGE, err))
		report.read_backs = stats_read_backs(store);
	if (store && copy_is_needed(store))
		call->warning = NULL; /* the sums take in the journal by themselves */
	if (store && !db_check(&store->db, err))
		return false;
	report.own.open = report.all.open = store;
	report.project = stats_add_project(&report.own, project);
	report.all.known = &report.project;
	if (!stats_add_all(&report.all, project->root, &report.projects, err))
		return false;
	stats_print(call->printer, &report);
	return true;
}

static bool run_statusline(struct call *call, struct error *err)
{
	const struct session *session = call_session(call);
	struct stats stats = {.arena = call->arena, .session = session ? session->id : NULL};
	if (stats_glance(&stats, session ? &session->project : &call->workspace->project, err))
		stats_print_status(call->printer, &stats);
	else
		printer_printf(call->printer, COLOUR_NONE, "context-mode: %s\n",
		               err->kind == ERROR_BUSY ? "busy" : "see `context-mode doctor`");
	return true;
}

static bool run_projects(struct call *call, struct error *err)
{
	project_stats_list projects;
	if (!stats_add_all(&(struct stats){.arena = call->arena}, call->workspace->project.root,
	                   &projects, err))
		return false;
	trace_list traces = trace_all(call->arena, call->workspace->project.root);
	if (projects.len || !traces.len)
		stats_print_projects(call->printer, &projects);
	expired_print_all(call->printer, &traces);
	return true;
}

const struct op op_stats = {
	.description = "Show net context savings and disk use.",
	.effect = EFFECT_READS,
	.world = WORLD_CLOSED,
	.run = run_stats,
	.repeatable = true,
};
const struct op op_statusline = {.run = run_statusline};
const struct op op_projects = {.run = run_projects};
