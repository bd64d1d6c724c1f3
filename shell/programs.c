#include "shell/programs.h"

/* Lists are words between spaces: compact, and with no pointers for a hook's loader to fix. */

static const char quiet[] =
	"cd pushd popd export unset set source . echo printf true : sleep mkdir rm cp mv touch chmod ln clear date pwd ulimit umask";

/* Show files, differences or matches, or narrow what is piped into them. */
static const char viewers[] =
	"cat bat tac nl less more head tail grep egrep fgrep rg ag ack sed awk gawk cut sort uniq wc tr jq yq"
	" xmllint diff cmp comm delta git jj hg svn ls tree find fd du stat file strings xxd od hexdump man"
	" column paste fold fmt rev zcat zgrep pdftotext base64 env printenv objdump nm readelf";

/* Pass all their input on. */
static const char conduits[] = "tee cat ts";

/* Ask for a text to read, or for a chosen part of a log. */
static const char asks_to_see[] =
	"--help -h --version --diff --list --list-tests --collect-only --dry-run --tail --lines --grep help";

/* Run the program that follows. */
static const struct runner {
	char programs[40];
	char verb[8];
} runners[] = {
	{"npx bunx pnpx uvx", ""},
	{"python python3 py pypy3 coverage", "-m"},
	{"uv poetry pipenv pdm hatch rye conda", "run"},
	{"npm pnpm yarn bundle", "exec"},
};

/* Print a log whatever their arguments. */
static const char builders[] =
	"make gmake ninja cmake ctest meson scons bazel bazelisk buck2 configure autoreconf gcc g++ cc c++ clang"
	" clang++ rustc javac kotlinc ghc mvn mvnw gradle gradlew ant sbt lein msbuild xcodebuild tsc vue-tsc"
	" jest vitest mocha ava karma cypress webpack rollup esbuild turbo nx lerna eslint stylelint biome"
	" pytest py.test unittest nosetests tox nox mypy pyright pylint flake8 pre-commit sphinx-build rspec"
	" rubocop phpunit pest phpstan psalm prove bats golangci-lint gotestsum clang-tidy cppcheck"
	" pdflatex xelatex latexmk debuild dpkg-buildpackage rpmbuild ansible-playbook";

/* Print a log with one of `verbs` as their subcommand. */
static const char toolchains[] =
	"npm pnpm yarn bun deno cargo go dotnet swift zig mix rebar3 stack cabal dune opam nimble dart flutter"
	" pip pip3 uv poetry pipenv pdm conda mamba micromamba gem bundle rake rails composer apt apt-get dnf yum"
	" apk brew nix vite next ng playwright ruff just task docker podman docker-compose rustup";
static const char verbs[] =
	"build test t tests spec check lint clippy vet compile nextest bench typecheck analyze install i ci add"
	" update upgrade sync restore get deps.get download tidy pull bake dialyzer credo precommit";

/* Their "run" takes a script of the project's. */
static const char script_runners[] = "npm pnpm yarn bun composer";
static const char interpreters[] = "sh bash zsh python python3 node ruby perl php";
/* A script is known by such a word in its name. */
static const char *const script_words[] = {"test", "build",   "install",
                                           "lint", "compile", "typecheck"};

static const char service_logs[] = "journalctl dmesg";
static const char service_tools[] =
	"docker podman docker-compose kubectl oc pm2 heroku fly npm pnpm yarn bun";
static const char service_verbs[] = "logs up start dev serve";

/* The position of the first argument from `start` on that is no option, or the count. */
static size_t next_operand(const struct shell_run *run, size_t start)
{
	static const char take_values[] =
		"-C -f -w --file --prefix --filter --workspace --cwd --dir --project --directory --with";
	for (; start < run->count; start++) {
		struct text word = run->args[start].text;
		if (!text_starts_with(word, "-") && !text_starts_with(word, "+") &&
		    !text_is(word, "compose") && !text_is(word, "buildx") && !text_is(word, "mod"))
			break;
		start += text_is_among(word, take_values);
	}
	return MIN(start, run->count);
}

static struct text argument(const struct shell_run *run, size_t at)
{
	return at < run->count ? run->args[at].text : (struct text){0};
}

static void start_at(struct shell_run *run, size_t at)
{
	run->program = shell_base_name(run->args[at].text);
	if (text_starts_with(run->program, "python3."))
		run->program = TEXT("python3");
	run->args += at + 1;
	run->count -= at + 1;
}

/* The position of the program that this one only starts, or the count. */
static size_t started_program(const struct shell_run *run)
{
	for (const struct runner *runner = runners; runner < runners + COUNT(runners); runner++) {
		bool has_verb = runner->verb[0];
		if (text_is_among(run->program, runner->programs) &&
		    (!has_verb || text_is(argument(run, 0), runner->verb)))
			return next_operand(run, has_verb);
	}
	return run->count;
}

struct shell_run programs_run(const struct shell_command *command)
{
	struct shell_run run = {.args = command->words.items, .count = command->words.len};
	if (command->program.len == 0)
		return (struct shell_run){0};
	for (size_t at = command->program_at; at < run.count; at = started_program(&run))
		start_at(&run, at);
	return run;
}

bool programs_given(const struct shell_run *run, const char *words)
{
	for (size_t i = 0; i < run->count; i++) {
		struct text rest = run->args[i].text;
		struct text name;
		if (text_split(&rest, '=', &name) && text_is_among(name, words))
			return true;
	}
	return false;
}

bool programs_interprets(struct text program)
{
	return text_is_among(program, interpreters);
}

static bool names_a_build(struct text name)
{
	for (size_t i = 0; i < COUNT(script_words); i++) {
		size_t at = text_find(name, text_of(script_words[i]));
		if (at < name.len && (at == 0 || !ascii_is_alpha(name.data[at - 1]) ||
		                      text_starts_with(name, "run")))
			return true;
	}
	return false;
}

static bool script_builds(const struct shell_run *run, struct text script)
{
	if (text_is(script, "setup.py") || programs_given(run, "--test") ||
	    (text_is(script, "manage.py") && programs_given(run, "test")))
		return true;
	/* A script such as test_idea.py is the agent's experiment: it wants what that prints. */
	bool drives = text_ends_with(script, ".sh") || text_starts_with(script, "run");
	return drives && names_a_build(script) && !programs_given(run, "-c -e");
}

enum output_class programs_class(const struct shell_run *run, struct text *verb)
{
	struct text program = run->program;
	size_t first = next_operand(run, 0);
	*verb = argument(run, first);
	if (program.len == 0 || text_is_among(program, quiet) ||
	    text_is(run->args[-1].text, "test"))
		return OUTPUT_NONE;
	if (text_is_among(program, viewers) || programs_given(run, asks_to_see))
		return OUTPUT_WANTED;
	if (text_is_among(program, builders)) {
		if (!text_ends_with(program, "make"))
			verb->len = 0;
		return programs_given(run, "-E -MM --showConfig") ? OUTPUT_WANTED : OUTPUT_BUILD;
	}
	if (text_is_among(program, script_runners) && text_is(*verb, "run"))
		*verb = argument(run, next_operand(run, first + 1));
	if (text_is_among(program, service_logs) ||
	    (text_is_among(program, service_tools) && text_is_among(*verb, service_verbs)))
		return programs_given(run, text_is(program, "kubectl") ? NULL : "-n -g")
		               ? OUTPUT_WANTED
		               : OUTPUT_SERVICE;
	if (text_is_among(program, toolchains))
		return text_is_among(*verb, verbs) || names_a_build(*verb) ? OUTPUT_BUILD
		                                                           : OUTPUT_UNKNOWN;
	if (programs_interprets(program))
		return script_builds(run, shell_base_name(*verb)) ? OUTPUT_BUILD : OUTPUT_UNKNOWN;
	verb->len = 0;
	return names_a_build(program) ? OUTPUT_BUILD : OUTPUT_UNKNOWN;
}

static struct text spelling(struct arena *arena, const struct shell_command *command)
{
	struct buf text = {.arena = arena};
	buf_add(&text, command->program);
	for (size_t i = command->program_at + 1; i < command->words.len; i++)
		buf_printf(&text, " %.*s", TEXT_ARGS(command->words.items[i].text));
	return buf_text(&text);
}

/* Whether the command's program, or a wrapper around that, has one of these names. */
static bool starts_one_of(const struct shell_command *command, const char *names)
{
	list_each (start, &command->starts)
		if (text_is_among(shell_base_name(command->words.items[*start].text), names))
			return true;
	return false;
}

static bool keeps_it_plain(const struct shell_command *command)
{
	if (starts_one_of(command, "exec exit eval trap"))
		return false;
	return !command->nested && !command->opaque &&
	       (command->join == SHELL_END || command->join == SHELL_AND ||
	        command->join == SHELL_SEQUENCE);
}

struct command_view programs_view(struct arena *arena, struct text command)
{
	struct shell_script script = shell_parse(arena, command);
	struct command_view view = {.output = script.certain ? OUTPUT_NONE : OUTPUT_WANTED,
	                            .plain = script.appendable && !script.compound,
	                            .only_us = true};
	bool piped = false;
	list_each (part, &script.commands) {
		struct shell_run run = programs_run(part);
		struct text verb;
		enum output_class output = programs_class(&run, &verb);
		bool ours = starts_one_of(part, "context-mode");
		view.runs_us |= ours;
		view.only_us &= ours || piped || output == OUTPUT_NONE;
		view.plain &= keeps_it_plain(part);
		list_push(arena, &view.parts, spelling(arena, part));

		bool conduit = piped && text_is_among(run.program, conduits) &&
		               (run.count == 0 || !text_is(run.program, "cat"));
		/* What `bash -c` runs is listed after it. */
		bool shell = text_is_among(run.program, "sh bash zsh") &&
		             programs_given(&run, "-c -lc -ec") && !part->opaque;
		piped = part->join == SHELL_PIPE;
		if (conduit || shell || part->redirected || part->captured || output <= view.output)
			continue;
		view.output = output;
		view.kind = text_of(
			arena_printf(arena, "%.*s %.*s", TEXT_ARGS(run.program), TEXT_ARGS(verb)));
	}
	view.only_us &= view.runs_us;
	return view;
}
