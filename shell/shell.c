#include "shell/parser.h"

enum {
	/* Strings that are run as scripts are read again. This keeps their sum linear. */
	REREAD_FACTOR = 8,
	REREAD_FLOOR = 16384,
};

enum redirection_kind {
	REDIRECT_INPUT,
	REDIRECT_OUTPUT,
	REDIRECT_COPY,
	REDIRECT_OTHER,
	REDIRECT_STRING,
	REDIRECT_HEREDOC,
	REDIRECT_TABBED_HEREDOC,
};

/* An operator stands before those that it starts with. */
static const struct redirection {
	const char *token;
	enum redirection_kind kind;
} redirections[] = {
	{"<<<", REDIRECT_STRING}, {"<<-", REDIRECT_TABBED_HEREDOC}, {"<<", REDIRECT_HEREDOC},
	{"<&", REDIRECT_OTHER},   {"<>", REDIRECT_INPUT},           {"<", REDIRECT_INPUT},
	{">>", REDIRECT_OUTPUT},  {">|", REDIRECT_OUTPUT},          {">&", REDIRECT_COPY},
	{">", REDIRECT_OUTPUT},   {"&>>", REDIRECT_OUTPUT},         {"&>", REDIRECT_OUTPUT},
};

static const char *const list_enders[] = {
	"then", "elif", "else", "fi", "do", "done", "esac", "}", NULL,
};

/* A simple command on its way. */
struct draft {
	struct shell_command command;
	struct shell_word here_string;
	size_t heredoc; /* one more than its position among those pending, or 0 */
};

static void read_list(struct shell_parser *p);
static void read_command(struct shell_parser *p);

static void expect(struct shell_parser *p, const char *token)
{
	shell_skip_lines(p);
	if (!(shell_is_break(*token) ? shell_take(p, token) : shell_take_keyword(p, token)))
		shell_fail(p);
}

static struct shell_word next_word(struct shell_parser *p)
{
	shell_skip_comment(p);
	return shell_read_word(p);
}

/* Passes the `2` of `2>` or the `{name}` of `{name}>`, and gives the operator. */
static const struct redirection *take_redirection(struct shell_parser *p, struct text *descriptor)
{
	size_t start = p->at;
	bool named = shell_take(p, "{");
	while (ascii_is_digit(shell_peek(p, 0)) ||
	       (named && (ascii_is_alpha(shell_peek(p, 0)) || shell_peek(p, 0) == '_')))
		p->at++;
	bool whole = !named || shell_take(p, "}");
	*descriptor = text_slice(p->source, start, p->at);
	if (whole && !shell_sees_word(p) && !(descriptor->len && shell_sees(p, "&"))) {
		for (size_t i = 0; i < COUNT(redirections); i++)
			if (shell_take(p, redirections[i].token))
				return &redirections[i];
	}
	p->at = start;
	return NULL;
}

static bool read_redirection(struct shell_parser *p, struct draft *draft)
{
	struct text descriptor;
	const struct redirection *redirection = take_redirection(p, &descriptor);
	if (!redirection)
		return false;
	struct shell_word target = next_word(p);
	bool of_output = !descriptor.len || text_is(descriptor, "1");
	switch (redirection->kind) {
	case REDIRECT_INPUT:
		list_push(p->arena, &draft->command.inputs, target);
		break;
	case REDIRECT_COPY:
		of_output &= !text_is(target.text, "1") && !text_is(target.text, "2");
		/* fall through */
	case REDIRECT_OUTPUT:
		draft->command.redirected |= of_output;
		break;
	case REDIRECT_STRING:
		draft->here_string = target;
		break;
	case REDIRECT_HEREDOC:
	case REDIRECT_TABBED_HEREDOC:
		list_push(p->arena, &p->heredocs,
		          (struct heredoc){target.text, !target.quoted,
		                           redirection->kind == REDIRECT_TABBED_HEREDOC,
		                           SHELL_NO_COMMAND});
		draft->heredoc = p->heredocs.len;
		break;
	case REDIRECT_OTHER:
		break;
	}
	return true;
}

static void finish_command(struct shell_parser *p, const struct draft *draft)
{
	p->last = p->script->commands.len;
	if (!shell_add_command(p, draft->command))
		return;
	if (draft->here_string.text.len)
		shell_feed(p, p->last, draft->here_string.text);
	if (draft->heredoc)
		p->heredocs.items[draft->heredoc - 1].shell = p->last;
}

/* After the name. */
static void read_function(struct shell_parser *p)
{
	struct shell_place outer = p->place;
	p->script->compound = true;
	shell_skip_blanks(p);
	size_t start = p->at;
	if (shell_take(p, "(")) {
		shell_skip_blanks(p);
		if (!shell_take(p, ")"))
			p->at = start;
	}
	shell_skip_lines(p);
	if (shell_descend(p))
		read_command(p);
	p->place = outer;
}

static void read_simple(struct shell_parser *p)
{
	struct draft draft = {0};
	shell_words *words = &draft.command.words;
	size_t start = p->at;
	for (;; shell_skip_blanks(p)) {
		if (read_redirection(p, &draft))
			continue;
		if (!shell_sees_word(p) || shell_peek(p, 0) == '#')
			break;
		size_t word_start = p->at;
		struct shell_word word = shell_read_word(p);
		if (words->len || !shell_is_assignment(text_slice(p->source, word_start, p->at)))
			list_push(p->arena, words, word);
	}
	if (p->at == start)
		shell_fail(p);
	else if (words->len == 1 && shell_sees(p, "("))
		read_function(p);
	else
		finish_command(p, &draft);
}

static void read_subshell(struct shell_parser *p)
{
	read_list(p);
	expect(p, ")");
}

static void read_group(struct shell_parser *p)
{
	read_list(p);
	expect(p, "}");
}

static void read_if(struct shell_parser *p)
{
	do {
		read_list(p);
		expect(p, "then");
		read_list(p);
	} while (shell_take_keyword(p, "elif"));
	if (shell_take_keyword(p, "else"))
		read_list(p);
	expect(p, "fi");
}

static void read_loop_body(struct shell_parser *p)
{
	expect(p, "do");
	read_list(p);
	expect(p, "done");
}

static void read_while(struct shell_parser *p)
{
	read_list(p);
	read_loop_body(p);
}

static void read_for(struct shell_parser *p)
{
	shell_skip_blanks(p);
	if (!shell_take_arithmetic(p)) {
		next_word(p);
		shell_skip_lines(p);
		if (shell_take_keyword(p, "in"))
			for (shell_skip_comment(p); shell_sees_word(p); shell_skip_comment(p))
				shell_read_word(p);
	}
	shell_skip_blanks(p);
	shell_take(p, ";");
	shell_skip_lines(p);
	if (shell_take_keyword(p, "{"))
		read_group(p);
	else
		read_loop_body(p);
}

static void read_case(struct shell_parser *p)
{
	next_word(p);
	expect(p, "in");
	do {
		shell_skip_lines(p);
		if (shell_take_keyword(p, "esac"))
			return;
		shell_take(p, "(");
		do {
			next_word(p);
			shell_skip_blanks(p);
		} while (shell_take(p, "|"));
		expect(p, ")");
		read_list(p);
	} while (shell_take(p, ";;&") || shell_take(p, ";;") || shell_take(p, ";&"));
	expect(p, "esac");
}

/* In [[ ]], operators and the parentheses of a regular expression start no command. */
static void read_condition(struct shell_parser *p)
{
	while (!shell_at_end(p)) {
		if (ascii_is_space(shell_peek(p, 0)))
			shell_skip_lines(p);
		if (shell_take_keyword(p, "]]"))
			return;
		if (shell_sees_word(p))
			shell_read_word(p);
		else if (!shell_at_end(p))
			p->at++;
	}
	shell_fail(p);
}

static const struct compound {
	const char *opener;
	void (*read)(struct shell_parser *p);
} compounds[] = {
	{"(", read_subshell},  {"{", read_group},     {"if", read_if},
	{"while", read_while}, {"until", read_while}, {"for", read_for},
	{"select", read_for},  {"case", read_case},   {"[[", read_condition},
};

static const struct compound *take_compound(struct shell_parser *p)
{
	if (shell_take(p, compounds[0].opener))
		return &compounds[0];
	for (size_t i = 1; i < COUNT(compounds); i++)
		if (shell_take_keyword(p, compounds[i].opener))
			return &compounds[i];
	return NULL;
}

/* The redirections after a compound command hold for all of its commands. */
static void read_outer_redirections(struct shell_parser *p, size_t first)
{
	struct draft draft = {0};
	size_t end = p->script->commands.len;
	for (shell_skip_blanks(p); read_redirection(p, &draft);)
		shell_skip_blanks(p);
	for (size_t i = first; i < end && draft.command.redirected; i++)
		p->script->commands.items[i].redirected = true;
	if (p->last == SHELL_NO_COMMAND || draft.command.inputs.len)
		finish_command(p, &draft);
}

static bool read_compound(struct shell_parser *p)
{
	struct shell_place outer = p->place;
	size_t first = p->script->commands.len;
	const struct compound *compound = NULL;
	if (!shell_take_arithmetic(p) && !(compound = take_compound(p)))
		return false;
	p->script->compound = true;
	p->last = SHELL_NO_COMMAND;
	if (shell_descend(p) && compound)
		compound->read(p);
	read_outer_redirections(p, first);
	p->place = outer;
	return true;
}

/* Passes `time` or `coproc` before a compound command. Before a simple one they are wrappers. */
static bool take_compound_prefix(struct shell_parser *p)
{
	size_t start = p->at;
	bool timed = shell_take_keyword(p, "time");
	if (!timed && !shell_take_keyword(p, "coproc"))
		return false;
	for (int tries = 0; tries < 2; tries++) {
		shell_skip_blanks(p);
		size_t next = p->at;
		if (take_compound(p) || shell_take_keyword(p, "!")) {
			p->at = next;
			return true;
		}
		if (timed)
			shell_take_keyword(p, "-p");
		while (!timed && (ascii_is_alnum(shell_peek(p, 0)) || shell_peek(p, 0) == '_'))
			p->at++;
	}
	p->at = start;
	return false;
}

static void read_command(struct shell_parser *p)
{
	for (; shell_take_keyword(p, "!") || take_compound_prefix(p); shell_skip_blanks(p))
		p->script->compound = true;
	if (shell_take_keyword(p, "function")) {
		next_word(p);
		read_function(p);
	} else if (shell_sees_keyword(p, list_enders)) {
		shell_fail(p);
	} else if (!read_compound(p)) {
		read_simple(p);
	}
	p->last_end = p->at;
}

static bool ends_case_item(struct shell_parser *p)
{
	return shell_sees(p, ";;") || shell_sees(p, ";&");
}

static bool ends_list(struct shell_parser *p)
{
	return shell_at_end(p) || shell_sees(p, ")") || ends_case_item(p) ||
	       shell_sees_keyword(p, list_enders);
}

static enum shell_join take_join(struct shell_parser *p)
{
	shell_skip_comment(p);
	if (shell_take(p, "&&"))
		return SHELL_AND;
	if (shell_take(p, "||"))
		return SHELL_OR;
	if (shell_take(p, "|&") || shell_take(p, "|"))
		return SHELL_PIPE;
	if (shell_take(p, "&"))
		return SHELL_BACKGROUND;
	if (shell_sees(p, "\n") || (!ends_case_item(p) && shell_take(p, ";")))
		return SHELL_SEQUENCE;
	return SHELL_END;
}

static void read_list(struct shell_parser *p)
{
	shell_skip_lines(p);
	for (bool more = !ends_list(p); more;) {
		read_command(p);
		enum shell_join join = take_join(p);
		if (join == SHELL_END)
			return;
		shell_skip_lines(p);
		more = !ends_list(p) || (join != SHELL_SEQUENCE && join != SHELL_BACKGROUND);
		if (p->last != SHELL_NO_COMMAND && (more || join == SHELL_BACKGROUND))
			p->script->commands.items[p->last].join = join;
	}
}

void shell_read_substitution(struct shell_parser *p, const char *closer, bool captured)
{
	struct shell_place outer = p->place;
	size_t last = p->last;
	size_t first_heredoc = p->first_heredoc;
	p->first_heredoc = p->heredocs.len;
	p->last = SHELL_NO_COMMAND;
	p->place.captured |= captured;
	p->place.in_parentheses = true;
	if (shell_descend(p))
		read_list(p);
	/* Shells disagree on a heredoc whose body lies outside its substitution. */
	if (!shell_take(p, closer) || p->heredocs.len > p->first_heredoc)
		shell_fail(p);
	p->heredocs.len = p->first_heredoc;
	p->first_heredoc = first_heredoc;
	p->last = last;
	p->place = outer;
}

static void read_all(struct shell_parser *p)
{
	if (text_find(p->source, TEXT("\0")) == TEXT_NOT_FOUND)
		read_list(p);
	if (!shell_at_end(p))
		shell_fail(p);
}

void shell_read_string(struct shell_parser *p, struct text source, struct shell_place place)
{
	struct shell_parser branch = shell_branch(p, source);
	branch.place = place;
	branch.place.in_parentheses = false;
	if (shell_descend(&branch))
		read_all(&branch);
}

struct shell_script shell_parse(struct arena *arena, struct text source)
{
	struct shell_script script = {.certain = true};
	size_t allowance = REREAD_FLOOR + source.len * REREAD_FACTOR;
	struct shell_parser p = {arena, &script, &allowance, source, .last = SHELL_NO_COMMAND};
	read_all(&p);
	script.appendable = script.certain && source.len && p.last_end == source.len &&
	                    !p.heredocs.len && !text_ends_with(source, "\\");
	return script;
}

struct shell_script shell_parse_words(struct arena *arena, shell_words words)
{
	struct shell_script script = {.certain = true};
	size_t allowance = REREAD_FLOOR;
	list_each (word, &words)
		allowance += word->text.len * REREAD_FACTOR;
	struct shell_parser p = {arena, &script, &allowance, .last = SHELL_NO_COMMAND};
	shell_add_command(&p, (struct shell_command){.words = words});
	return script;
}
