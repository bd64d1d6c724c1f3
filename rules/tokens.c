#include "rules/tokens.h"

#include <string.h>

#define OPENERS "([{<"
#define CLOSERS ")]}>"

/* Quotations whose delimiter follows an introducer. */
static const struct quote_form {
	const char *introducer;
	enum code_feature feature;
	enum code_token_kind kind;
} quote_forms[] = {
	{"%x", CODE_PERCENT_QUOTES, CODE_COMMAND}, {"%w", CODE_PERCENT_QUOTES, CODE_WORDS},
	{"%W", CODE_PERCENT_QUOTES, CODE_WORDS},   {"%q", CODE_PERCENT_QUOTES, CODE_STRING},
	{"%Q", CODE_PERCENT_QUOTES, CODE_STRING},  {"qx", CODE_Q_QUOTES, CODE_COMMAND},
	{"qw", CODE_Q_QUOTES, CODE_WORDS},         {"qq", CODE_Q_QUOTES, CODE_STRING},
	{"q", CODE_Q_QUOTES, CODE_STRING},         {"~c", CODE_SIGILS, CODE_STRING},
	{"~s", CODE_SIGILS, CODE_STRING},          {"~S", CODE_SIGILS, CODE_STRING},
	{"~w", CODE_SIGILS, CODE_WORDS},
};

static const char *const string_prefixes[] = {"f",  "F",  "r",  "R",  "b", "u",
                                              "rb", "br", "rf", "fr", "$", NULL};

struct lexer {
	struct arena *arena;
	struct text rest;
	unsigned features;
	code_tokens tokens;
	int_list open; /* the brackets that are not closed yet */
	bool starts_line;
};

static bool is_in(const char *set, char c)
{
	return c && strchr(set, c);
}

bool code_is_mark(const struct code_token *token, const char *marks)
{
	return token->kind == CODE_MARK && is_in(marks, token->text.data[0]);
}

static char byte_at(const struct lexer *lexer, size_t at)
{
	return (char)(at < lexer->rest.len ? lexer->rest.data[at] : '\0');
}

static struct text take(struct lexer *lexer, size_t len)
{
	struct text taken = text_slice(lexer->rest, 0, len);
	lexer->rest = text_from(lexer->rest, len);
	return taken;
}

static void add(struct lexer *lexer, struct code_token token)
{
	token.starts_line = lexer->starts_line;
	token.end = lexer->tokens.len + 1;
	lexer->starts_line = false;
	if (code_is_mark(&token, "([{"))
		list_push(lexer->arena, &lexer->open, (int64_t)lexer->tokens.len);
	else if (code_is_mark(&token, ")]}") && lexer->open.len)
		lexer->tokens.items[lexer->open.items[--lexer->open.len]].end = token.end;
	list_push(lexer->arena, &lexer->tokens, token);
}

static bool skip_comment(struct lexer *lexer)
{
	bool slashes = lexer->features & CODE_SLASH_COMMENTS;
	if (slashes && text_starts_with(lexer->rest, "/*")) {
		take(lexer, text_find(lexer->rest, TEXT("*/")));
		return true;
	}
	if (!(slashes && text_starts_with(lexer->rest, "//")) &&
	    !(lexer->features & CODE_HASH_COMMENTS && byte_at(lexer, 0) == '#'))
		return false;
	take(lexer, text_find(lexer->rest, TEXT("\n")));
	return true;
}

/* Unknown escapes keep their backslash, as in Python. */
static struct text unescape(struct arena *arena, struct text text)
{
	static const char names[] = "nt\\'\"`";
	static const char bytes[] = "\n\t\\'\"`";
	struct buf out = {.arena = arena};
	if (!text_contains(text, "\\"))
		return text;
	for (size_t i = 0; i < text.len; i++) {
		bool known =
			text.data[i] == '\\' && i + 1 < text.len && is_in(names, text.data[i + 1]);
		const char *byte =
			known ? &bytes[strchr(names, text.data[i + 1]) - names] : &text.data[i];
		buf_add_char(&out, *byte);
		i += known;
	}
	return buf_text(&out);
}

/*
 * Takes a quotation whose opener is at `start`. One that may not span lines and
 * is still open at the end of its line is none: its quote is in a regular
 * expression or a heredoc.
 */
static bool take_quoted(struct lexer *lexer, size_t start, size_t width, bool spans_lines,
                        struct code_token token)
{
	char opener = byte_at(lexer, start);
	bool nests = is_in(OPENERS, opener);
	struct text closer = nests ? (struct text){&CLOSERS[strchr(OPENERS, opener) - OPENERS], 1}
	                           : text_slice(lexer->rest, start, start + width);
	size_t at = start + width;
	for (size_t open = 0; at < lexer->rest.len; at += byte_at(lexer, at) == '\\' ? 2 : 1) {
		if (text_equals(text_slice(lexer->rest, at, at + width), closer) && !open--)
			break;
		if (byte_at(lexer, at) == '\n' && !spans_lines)
			return false;
		open += nests && byte_at(lexer, at) == opener;
	}
	token.text = unescape(lexer->arena, text_slice(take(lexer, at + width), start + width, at));
	token.interpolates |= opener == '"' && text_contains(token.text, "#{");
	add(lexer, token);
	return true;
}

static bool take_quote_form(struct lexer *lexer)
{
	for (size_t i = 0; i < COUNT(quote_forms); i++) {
		const struct quote_form *form = &quote_forms[i];
		if (!(lexer->features & form->feature) ||
		    !text_starts_with(lexer->rest, form->introducer))
			continue;
		size_t start = strlen(form->introducer);
		if (is_in(OPENERS "/|!\"'", byte_at(lexer, start)))
			return take_quoted(lexer, start, 1, true,
			                   (struct code_token){.kind = form->kind});
	}
	return false;
}

static bool take_backticks(struct lexer *lexer, struct text tag)
{
	bool runs = lexer->features & CODE_BACKTICK_COMMANDS || text_is(tag, "$");
	struct code_token token = {.kind = runs ? CODE_COMMAND : CODE_STRING,
	                           .interpolates = !runs};
	return (runs || lexer->features & CODE_BACKTICK_STRINGS) &&
	       take_quoted(lexer, tag.len, 1, true, token);
}

static bool take_string(struct lexer *lexer, struct text prefix)
{
	size_t start = prefix.len;
	char quote = byte_at(lexer, start);
	if (!is_in("\"'`", quote) || (start && text_lookup(prefix, string_prefixes) < 0))
		return false;
	if (quote == '`')
		return take_backticks(lexer, prefix);
	if (quote == '\'' && lexer->features & CODE_CHARACTERS &&
	    byte_at(lexer, start + 1) != '\\' && byte_at(lexer, start + 2) != '\'')
		return false;
	bool triple = lexer->features & CODE_TRIPLE_QUOTES && byte_at(lexer, start + 1) == quote &&
	              byte_at(lexer, start + 2) == quote;
	bool is_value = lexer->tokens.len &&
	                code_is_mark(&lexer->tokens.items[lexer->tokens.len - 1], "(,=");
	struct code_token token = {
		.kind = CODE_STRING,
		.interpolates = text_find_folded(prefix, TEXT("f")) != TEXT_NOT_FOUND ||
	                        text_is(prefix, "$"),
	};
	return take_quoted(lexer, start, triple ? 3 : 1, triple || is_value, token);
}

static void take_token(struct lexer *lexer)
{
	size_t len = 0;
	while (ascii_is_alnum(byte_at(lexer, len)) || is_in("_$", byte_at(lexer, len)))
		len++;
	if (take_quote_form(lexer) || take_string(lexer, text_slice(lexer->rest, 0, len)))
		return;
	if (len)
		add(lexer, (struct code_token){CODE_NAME, .text = take(lexer, len)});
	else if (byte_at(lexer, 0) == '\\')
		take(lexer, ascii_is_alpha(byte_at(lexer, 1)) ? 1 : 2);
	else if (byte_at(lexer, 0) == '@' && byte_at(lexer, 1) == '"')
		take(lexer, 1);
	else
		add(lexer, (struct code_token){CODE_MARK, .text = take(lexer, 1)});
}

code_tokens code_tokenize(struct arena *arena, struct text code, unsigned features)
{
	struct lexer lexer = {.arena = arena, .rest = code, .features = features};
	while (lexer.rest.len) {
		if (ascii_is_space(byte_at(&lexer, 0)))
			lexer.starts_line |= text_is(take(&lexer, 1), "\n");
		else if (!skip_comment(&lexer))
			take_token(&lexer);
	}
	list_each (open, &lexer.open)
		lexer.tokens.items[*open].end = lexer.tokens.len;
	return lexer.tokens;
}
