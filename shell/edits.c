#include "shell/edits.h"

#include "base/path.h"
#include "shell/programs.h"

/* What these send to a file is text that the agent wrote, not a log. */
static const char authors[] = " cat echo printf ";

struct reading {
	struct arena *arena;
	const char *folder; /* NULL once it is not known */
	change_list changes;
};

static const char *path_of(const struct reading *reading, const struct shell_word *word)
{
	if (!word->literal || !word->text.len || text_starts_with(word->text, "~") ||
	    (!reading->folder && !text_starts_with(word->text, "/")))
		return NULL;
	return path_absolute(reading->arena, reading->folder ? reading->folder : "/",
	                     arena_string(reading->arena, word->text));
}

static void add(struct reading *reading, const struct shell_word *word, enum change_kind kind)
{
	const char *path = path_of(reading, word);
	if (path)
		list_push(reading->arena, &reading->changes, (struct file_change){path, kind});
}

/* Without options, their values, and the empty suffix that BSD sed wants after -i. */
static shell_words operands_of(struct arena *arena, const struct run *run, const char *take_values)
{
	shell_words operands = {0};
	for (size_t i = 0; i < run->count; i++) {
		struct text word = run->args[i].text;
		if (word.len && !text_starts_with(word, "-"))
			list_push(arena, &operands, run->args[i]);
		i += programs_among(take_values, word);
	}
	return operands;
}

static void add_operands(struct reading *reading, const struct run *run, const char *take_values,
                         size_t skipped, enum change_kind kind)
{
	shell_words operands = operands_of(reading->arena, run, take_values);
	for (size_t i = skipped; i < operands.len; i++)
		add(reading, &operands.items[i], kind);
}

static void read_in_place(struct reading *reading, const struct run *run)
{
	static const char scripts[] = " -e -f --expression --file -pe -ne ";
	bool in_place = programs_given(run, " --in-place -Ei -ri -ni -pi -0pi -pi.bak ");
	for (size_t i = 0; i < run->count; i++)
		in_place |= text_starts_with(run->args[i].text, "-i");
	if (in_place)
		add_operands(reading, run, scripts, !programs_given(run, scripts), CHANGE_EDITED);
}

static void read_move(struct reading *reading, const struct run *run)
{
	shell_words operands = operands_of(reading->arena, run, " ");
	if (operands.len != 2 || programs_given(run, " -t -r -R -a "))
		return;
	if (text_is(run->program, "mv"))
		add(reading, &operands.items[0], CHANGE_UNDONE);
	/* Only an extension tells a file from a folder. */
	if (text_contains(text_from(shell_base_name(operands.items[1].text), 1), ".") &&
	    !text_ends_with(operands.items[1].text, ".."))
		add(reading, &operands.items[1], CHANGE_EDITED);
}

static void read_program(struct reading *reading, const struct run *run)
{
	if (programs_among(" cd pushd popd ", run->program))
		reading->folder = run->count == 1 && !text_is(run->args[0].text, "-")
		                          ? path_of(reading, run->args)
		                          : NULL;
	else if (programs_among(" sed gsed perl ", run->program))
		read_in_place(reading, run);
	else if (programs_among(" mv cp ", run->program))
		read_move(reading, run);
	else if (text_is(run->program, "rm"))
		add_operands(reading, run, " ", 0, CHANGE_UNDONE);
	else if (text_is(run->program, "git") && run->count &&
	         programs_among(" checkout restore rm ", run->args[0].text) &&
	         !programs_given(run, " -b -B --staged --cached "))
		add_operands(reading, run, " ", 1, CHANGE_UNDONE);
}

/* The parser names the files of `<` alone, so it is shown the script with each `>` turned round. */
static struct shell_script parse_mirrored(struct arena *arena, struct text source)
{
	char *mirror = arena_string(arena, source);
	for (size_t i = 0; i < source.len; i++)
		if (source.data[i] == '>')
			mirror[i] = i && source.data[i - 1] == '>' ? ' ' : '<';
	return shell_parse(arena, (struct text){mirror, source.len});
}

change_list shell_edits(struct arena *arena, struct text source, const struct shell_script *script,
                        const char *folder, bool failed)
{
	struct reading reading = {.arena = arena, .folder = folder};
	struct shell_script mirror = {0};
	bool authored = false; /* what comes through the pipe is the agent's own text */
	bool piped = false;
	bool certain = script->certain;
	for (size_t i = 0; certain && i < script->commands.len; i++) {
		const struct shell_command *part = &script->commands.items[i];
		struct run run = programs_run(part);
		bool author = programs_among(authors, run.program) && !part->inputs.len;
		bool moves = programs_among(" cd pushd popd ", run.program);
		if (part->nested) {
			reading.folder = moves ? NULL : reading.folder;
			continue;
		}
		if (failed && !author && !moves)
			break;
		if (author && part->redirected && !mirror.commands.len)
			mirror = parse_mirrored(arena, source);
		if (author && part->redirected && mirror.commands.len == script->commands.len &&
		    mirror.commands.items[i].inputs.len &&
		    (!failed || i + 1 < script->commands.len))
			add(&reading, mirror.commands.items[i].inputs.items, CHANGE_WRITTEN);
		if (text_is(run.program, "tee") && (!piped || authored))
			add_operands(&reading, &run, " ", 0, CHANGE_WRITTEN);
		read_program(&reading, &run);
		piped = part->join == SHELL_PIPE;
		authored = author;
		certain = part->join != SHELL_OR && (!failed || part->join != SHELL_AND);
	}
	return reading.changes;
}
