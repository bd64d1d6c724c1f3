/* Read rules, against the files that shell commands name. */
#include "base/file.h"
#include "base/path.h"
#include "rules/set.h"

#include <glob.h>
#include <limits.h>
#include <string.h>

enum {
	GLOBS_MAX = 64,   /* each one lists a folder */
	FOLDER_MAX = 512, /* every later operand is joined to the folder of a `cd` */
};

/* All their operands are files to read. */
static const char readers[] =
	". base32 base64 bat batcat bzcat cat cmp column comm cut diff expand fmt fold head hexdump"
	" iconv join less md5sum more nl od paste pr rev sha1sum sha256sum sort source strings tac"
	" tail tee uniq wc xxd xzcat zcat zstdcat";
/* Their first operand is a pattern or a program, unless an option gives that. */
static const char filters[] = "ag awk egrep fgrep gawk ggrep grep gsed jq mawk rg sed yq zgrep";
/* Their last operand is written, unless an option gives the target. */
static const char copiers[] = "cp mv rsync scp";
/* Options of filters whose value names nothing that is read. */
static const char filter_values[] = "-A -B -C -m -g --glob --include --exclude --exclude-dir";

struct walk {
	struct ruling *ruling;
	const char *folder; /* where the latest `cd` leads */
	size_t globs;
};

/* The word with the variables that we know put in, or NULL if it has others. */
static const char *path_of(struct walk *walk, struct shell_word word)
{
	struct arena *arena = &walk->ruling->arena;
	const char *const variables[][2] = {
		{"$HOME", "~"},
		{"${HOME}", "~"},
		{"$PWD", walk->folder},
		{"${PWD}", walk->folder},
	};
	if (!word.text.len || word.text.len >= PATH_MAX)
		return NULL;
	const char *path = arena_string(arena, word.text);
	for (size_t i = 0; i < COUNT(variables) && !word.literal; i++) {
		const char *below = path_below(variables[i][0], path);
		if (below)
			path = path_join(arena, variables[i][1], below);
	}
	return word.literal || !strpbrk(path, "$`") ? path_expand(arena, path) : NULL;
}

/* Only a pattern in the last component is expanded: others could list a whole disk. */
static void judge_matches(struct walk *walk, const char *pattern)
{
	glob_t found = {0};
	if (strpbrk(pattern, "*?[{") < path_name(pattern) || walk->globs++ >= GLOBS_MAX)
		return;
	if (glob(pattern, GLOB_NOSORT | GLOB_BRACE, NULL, &found) == 0)
		for (size_t i = 0; i < found.gl_pathc; i++)
			ruling_judge_file(walk->ruling, NULL, found.gl_pathv[i]);
	globfree(&found);
}

/* Most of the cost is in resolving links, and a missing file needs none of that. */
static void judge_in(struct ruling *ruling, const char *folder, const char *path)
{
	if (file_exists(path[0] == '/' ? path : path_join(&ruling->arena, folder, path)))
		ruling_judge_file(ruling, folder, path);
	else
		ruling_judge_path(ruling, path_absolute(&ruling->arena, folder, path));
}

static void judge_operand(struct walk *walk, struct shell_word word)
{
	const char *path = path_of(walk, word);
	const char *start = walk->ruling->rules->cwd;
	if (!path)
		return;
	judge_in(walk->ruling, walk->folder, path);
	/* The `cd` may have failed, or have ended with its subshell. */
	if (walk->folder != start)
		judge_in(walk->ruling, start, path);
	if (!word.literal && strpbrk(path, "*?[{"))
		judge_matches(walk, path_absolute(&walk->ruling->arena, walk->folder, path));
}

static bool holds_pattern(struct text option)
{
	return text_starts_with(option, "-e") || text_starts_with(option, "--regexp=") ||
	       text_starts_with(option, "--expression=") || text_starts_with(option, "--file=");
}

static void judge_filter(struct walk *walk, const struct shell_command *command)
{
	bool wants_pattern = true;
	for (size_t i = command->program_at + 1; i < command->words.len; i++) {
		struct shell_word word = command->words.items[i];
		bool is_option = text_starts_with(word.text, "-");
		if (!is_option && !wants_pattern)
			judge_operand(walk, word);
		if (!is_option || text_is(word.text, "-f") || holds_pattern(word.text))
			wants_pattern = text_is(word.text, "-e");
		i += text_is_among(word.text, filter_values);
	}
}

/* How many of the command's words come before its target. */
static size_t before_target(const struct shell_command *command)
{
	list_each (word, &command->words)
		if (text_is_among(command->program, "cp mv") &&
		    (text_is(word->text, "-t") || text_starts_with(word->text, "--target")))
			return command->words.len;
	return command->words.len - 1;
}

static void judge_arguments(struct walk *walk, const struct shell_command *command)
{
	size_t end = 0;
	if (text_is_among(command->program, filters))
		judge_filter(walk, command);
	else if (text_is_among(command->program, copiers))
		end = before_target(command);
	else if (text_is_among(command->program, readers))
		end = command->words.len;
	for (size_t i = command->program_at + 1; i < end; i++)
		if (!text_starts_with(command->words.items[i].text, "-"))
			judge_operand(walk, command->words.items[i]);
}

static void follow_cd(struct walk *walk, const struct shell_command *command)
{
	size_t last = command->words.len - 1;
	struct shell_word home = {.text = TEXT("~"), .literal = true};
	const char *path =
		path_of(walk, last > command->program_at ? command->words.items[last] : home);
	const char *folder = path ? path_absolute(&walk->ruling->arena, walk->folder, path) : NULL;
	if (folder && strlen(folder) < FOLDER_MAX)
		walk->folder = folder;
}

void ruling_judge_operands(struct ruling *ruling, const struct shell_script *script)
{
	struct walk walk = {.ruling = ruling, .folder = ruling->rules->cwd};
	list_each (command, &script->commands) {
		list_each (input, &command->inputs)
			judge_operand(&walk, *input);
		judge_arguments(&walk, command);
		if (text_is(command->program, "cd") || text_is(command->program, "pushd"))
			follow_cd(&walk, command);
	}
}
