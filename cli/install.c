/* install and uninstall. A host that fails stops no other. */
#include "base/path.h"
#include "base/process.h"
#include "cli/command.h"
#include "hosts/activation.h"
#include "store/root.h"

static const struct {
	const char *done;
	const char *planned;
} verbs[] = {
	[ACTIVATION_CREATE] = {"created", "would create"},
	[ACTIVATION_UPDATE] = {"updated", "would update"},
	[ACTIVATION_REMOVE] = {"removed", "would remove"},
};

static bool apply(struct invocation *invocation, struct activation *activation,
                  enum activation_goal goal, struct error *err)
{
	struct printer *printer = &invocation->printer;
	const char *host = activation->host;
	bool dry_run = json_is_true(invocation->options, "dry-run");
	activation_change_list changes;
	bool ok = activation_apply(activation, goal, dry_run, &changes, err);
	list_each (change, &changes) {
		printer_printf(printer, COLOUR_NONE, "%s: %s %s\n", host,
		               dry_run ? verbs[change->verb].planned : verbs[change->verb].done,
		               path_short(invocation->arena, change->path));
		if (change->backup)
			printer_printf(printer, COLOUR_FAINT, "%s: kept a copy as %s\n", host,
			               path_short(invocation->arena, change->backup));
	}
	if (!ok)
		return error_wrap(err, "%s is %s", host,
		                  changes.len ? "partly changed" : "unchanged");
	if (!changes.len)
		printer_printf(printer, COLOUR_NONE, "%s: %s\n", host,
		               goal == ACTIVATION_INSTALL ? "already active" : "not active");
	else if (goal == ACTIVATION_INSTALL && !dry_run)
		list_each (note, &activation->notes)
			printer_printf(printer, COLOUR_NOTE, "%s: %s\n", host, *note);
	return true;
}

static bool is_chosen(const string_list *names, const struct host *host, bool found)
{
	struct error unused;
	list_each (name, names) {
		if (host_find(*name, &unused) == host)
			return true;
	}
	return !names->len && found;
}

static bool apply_to_hosts(struct invocation *invocation, enum activation_goal goal,
                           struct error *err)
{
	struct arena *arena = invocation->arena;
	list_each (name, &invocation->operands) {
		if (!host_find(*name, err))
			return false;
	}
	const char *root = root_find(arena, err);
	if (!root)
		return false;
	if (!path_home())
		return error_set(err,
		                 "cannot find the hosts' settings: HOME is not an absolute path");
	struct buf failures = {.arena = arena};
	bool any = false;
	for (const struct host *const *host = hosts; *host; host++) {
		struct activation activation = activation_of(arena, *host, root);
		if (!is_chosen(&invocation->operands, *host, activation.found))
			continue;
		any = true;
		if (!apply(invocation, &activation, goal, err))
			buf_printf(&failures, "%s%s", failures.len ? "\n" : "", err->message);
	}
	if (!any)
		printer_printf(&invocation->printer, COLOUR_NOTE, "No host was found.%s\n",
		               goal == ACTIVATION_INSTALL
		                       ? " Name one, or use --print for any MCP client."
		                       : "");
	return !failures.len || error_set(err, "%s", buf_string(&failures));
}

static bool print_settings(struct invocation *invocation, struct error *err)
{
	struct arena *arena = invocation->arena;
	if (invocation->operands.len)
		return error_usage(err, "--print takes no host: it is for any other MCP client");
	const char *root = root_find(arena, err);
	if (!root)
		return false;
	cJSON *settings = json_new_object(arena);
	cJSON *server = json_add_object(json_add_object(settings, "mcpServers"), "context-mode");
	activation_server(&(struct activation){.arena = arena}, server);
	/* Some clients start their servers with a bare environment. */
	if (process_variable(arena, "CONTEXT_MODE_DIR") ||
	    process_variable(arena, "CONTEXT_MODE_DATA_DIR"))
		json_add_string(json_add_object(server, "env"), "CONTEXT_MODE_DIR", root);
	struct buf out = {.arena = arena};
	json_print_indented(&out, settings);
	buf_end_line(&out);
	printer_text(&invocation->printer, buf_text(&out));
	return true;
}

static bool install(struct invocation *invocation, struct error *err)
{
	return json_is_true(invocation->options, "print")
	               ? print_settings(invocation, err)
	               : apply_to_hosts(invocation, ACTIVATION_INSTALL, err);
}

static bool uninstall(struct invocation *invocation, struct error *err)
{
	return apply_to_hosts(invocation, ACTIVATION_UNINSTALL, err);
}

static const struct option_spec install_options[] = {
	{"dry-run", OPTION_FLAG},
	{"print", OPTION_FLAG},
	{0},
};
static const struct option_spec uninstall_options[] = {{"dry-run", OPTION_FLAG}, {0}};

const struct command install_command = {"install", install_options, 0, ANY_NUMBER, install};
const struct command uninstall_command = {"uninstall", uninstall_options, 0, ANY_NUMBER, uninstall};
