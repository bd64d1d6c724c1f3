/* context-mode: finds the subcommand, and reports its outcome. */
#include "base/signals.h"
#include "base/suggest.h"
#include "build.h"
#include "cli/command.h"
#include "cli/commands.h"
#include "cli/overview.help.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define HELP_WORDS "--help -h help"

static const char *const groups[] = {"Look back", "Bring in", "Look after", "Set up"};

static void print_overview(struct printer *printer)
{
	printer_text(printer, TEXT(OVERVIEW_HELP));
	for (size_t group = 0; group < COUNT(groups); group++) {
		printer_printf(printer, COLOUR_BOLD, "\n%s\n", groups[group]);
		for (const struct listing *listing = listings; listing->command; listing++) {
			struct text rest = text_of(listing->help);
			struct text name;
			struct text summary;
			if (text_split(&rest, ':', &name) && text_is(name, groups[group]) &&
			    text_split(&rest, '\n', &summary))
				printer_printf(printer, COLOUR_NONE, "  %-11s%.*s\n",
				               listing->command->name, TEXT_ARGS(summary));
		}
	}
}

/* It starts with the line "Usage: ...". */
static const char *help_of(const struct command *command)
{
	const struct listing *listing = listings;
	while (listing->command != command)
		listing++;
	return strchr(listing->help, '\n') + 1;
}

static const struct command *find_command(const char *name, struct error *err)
{
	struct suggestion suggestion = {.typed = text_of(name)};
	for (const struct listing *listing = listings; listing->command; listing++) {
		if (strcmp(listing->command->name, name) == 0)
			return listing->command;
		suggest_consider(&suggestion, listing->command->name);
	}
	suggest_consider(&suggestion, "--help");
	suggest_consider(&suggestion, "--version");
	if (suggestion.best)
		error_fill(err, ERROR_USAGE, "unknown command \"%s\"; did you mean \"%s\"?", name,
		           suggestion.best);
	else if (name[0] == '-')
		error_fill(err, ERROR_USAGE, "unknown option %s; a command's options come after it",
		           name);
	else
		error_fill(err, ERROR_USAGE, "unknown command \"%s\"", name);
	return NULL;
}

static bool print_help(struct printer *printer, const char *topic, struct error *err)
{
	if (!topic || text_is_among(text_of(topic), HELP_WORDS)) {
		print_overview(printer);
		return true;
	}
	const struct command *command = find_command(topic, err);
	if (command)
		printer_text(printer, text_of(help_of(command)));
	return command;
}

static cJSON *read_words(struct invocation *invocation, const struct command *command, char **argv,
                         struct error *err)
{
	static const struct option_spec none[] = {{0}};
	if (command->options || !*argv || **argv == '-')
		return options_parse(invocation->arena, command->options ? command->options : none,
		                     argv, &invocation->operands, err);
	/* Another program's options are not ours to read, though no "--" came first. */
	for (; *argv; argv++)
		list_push(invocation->arena, &invocation->operands, *argv);
	return json_new_object(invocation->arena);
}

static bool check_words(const struct invocation *invocation, const struct command *command,
                        struct error *err)
{
	const string_list *operands = &invocation->operands;
	struct text usage = {help_of(command), strcspn(help_of(command), "\n")};
	if (operands->len < command->least)
		return error_usage(err, "%s needs an argument\n%.*s", command->name,
		                   TEXT_ARGS(usage));
	if (operands->len > command->most)
		return error_usage(err, "unexpected \"%s\"\n%.*s", operands->items[command->most],
		                   TEXT_ARGS(usage));
	const cJSON *option;
	cJSON_ArrayForEach (option, invocation->options)
		if (json_int(invocation->options, option->string, 0) < 0)
			return error_usage(err, "--%s must be 0 or more", option->string);
	return true;
}

static bool start_command(struct invocation *invocation, const struct command *command, char **argv,
                          struct error *err)
{
	invocation->options = read_words(invocation, command, argv, err);
	if (!invocation->options)
		return false;
	if (json_is_true(invocation->options, "help")) {
		printer_text(&invocation->printer, text_of(help_of(command)));
		return true;
	}
	if (!check_words(invocation, command, err))
		return false;
	if (json_is_true(invocation->options, "json"))
		invocation->printer = printer_for_stdout(invocation->arena, true);
	return command->run(invocation, err);
}

static bool run(struct invocation *invocation, char **argv, const struct command **command,
                struct error *err)
{
	for (; *argv && strcmp(*argv, "-C") == 0; argv += 2) {
		if (!argv[1])
			return error_usage(err, "-C needs a folder");
		if (chdir(argv[1]) != 0)
			return error_errno(err, "cannot enter %s", argv[1]);
	}
	struct text word = text_of(*argv);
	if (text_is(word, "--version")) {
		printer_text(&invocation->printer, TEXT("context-mode " VERSION "\n"));
		return true;
	}
	if (text_is_among(word, HELP_WORDS) || (!*argv && isatty(STDIN_FILENO)))
		return print_help(&invocation->printer, *argv ? argv[1] : NULL, err);
	*command = find_command(*argv ? *argv : "server", err);
	return *command && start_command(invocation, *command, *argv ? argv + 1 : argv, err);
}

int main(int argc, char **argv)
{
	struct arena arena = {0};
	struct invocation invocation = {.arena = &arena,
	                                .printer = printer_for_stdout(&arena, false)};
	const struct command *command = NULL;
	struct error err;
	struct error unwritten;
	signals_pass_over(SIGXFSZ); /* a full quota is then a failed write */
	bool ok = run(&invocation, argv + (argc > 0), &command, &err);
	ok = printer_flush(&invocation.printer, ok ? &err : &unwritten) && ok;
	if (!ok)
		command_tell(err.message);
	if (!ok && err.kind == ERROR_USAGE)
		fprintf(stderr, "Try `context-mode %s%s--help`.\n", command ? command->name : "",
		        command ? " " : "");
	arena_free(&arena);
	return ok ? invocation.status : err.kind == ERROR_USAGE ? 2 : 1;
}
