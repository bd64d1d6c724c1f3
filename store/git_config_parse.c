/* The syntax of one file of git's settings. */
#include "store/git_config.h"

#include "base/file.h"

#include <string.h>

#define CONFIG_MAX ((size_t)1 << 20)

/* Takes one character. CRLF is a line break, and so is the end of the file. */
static char take(struct text *rest)
{
	*rest = text_from(*rest, text_starts_with(*rest, "\r\n"));
	if (!rest->len)
		return '\n';
	char c = rest->data[0];
	*rest = text_from(*rest, 1);
	return c;
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

/* Takes blanks, starting from `c`, and gives the character after them. */
static char skip_blanks(struct text *rest, char c)
{
	while (is_blank(c))
		c = take(rest);
	return c;
}

/* Likewise for a name, which it adds in lower case. */
static char take_name(struct text *rest, char c, bool dotted, struct buf *out)
{
	for (; ascii_is_alnum(c) || c == '-' || (dotted && c == '.'); c = take(rest))
		buf_add_char(out, ascii_lower(c));
	return c;
}

/* What follows the bracket in [section] or [section "subsection"]. */
static bool take_section(struct text *rest, struct buf *section)
{
	section->len = 0;
	char c = take_name(rest, take(rest), true, section);
	if (!is_blank(c))
		return c == ']' && section->len;
	if (skip_blanks(rest, c) != '"')
		return false;
	buf_add_char(section, '.');
	while ((c = take(rest)) != '"') {
		if (c == '\\')
			c = take(rest);
		if (c == '\n')
			return false;
		buf_add_char(section, c);
	}
	return take(rest) == ']';
}

static bool take_escape(struct text *rest, struct buf *value)
{
	static const char written[] = "tbn\\\"", meant[] = "\t\b\n\\\"";
	char c = take(rest);
	const char *found = c ? strchr(written, c) : NULL;
	if (found)
		buf_add_char(value, meant[found - written]);
	return found || c == '\n';
}

/* Up to a comment or the line's end. Blanks at its edges count only in quotes. */
static bool take_value(struct text *rest, struct buf *value)
{
	bool quoted = false;
	size_t end = 0;
	for (char c; (c = take(rest)) != '\n';) {
		if (!quoted && (c == '#' || c == ';')) {
			text_split(rest, '\n', &(struct text){0});
			break;
		}
		bool loose = !quoted && is_blank(c);
		if (c == '"')
			quoted = !quoted;
		else if (c == '\\' && !take_escape(rest, value))
			return false;
		else if (c != '\\' && (!loose || value->len))
			buf_add_char(value, c);
		end = loose ? end : value->len;
	}
	value->len = end;
	return !quoted;
}

static bool take_setting(struct text *rest, char c, struct buf *section, git_settings *settings)
{
	struct arena *arena = section->arena;
	struct buf key = {.arena = arena}, value = {.arena = arena};
	buf_printf(&key, "%s.", buf_string(section));
	c = skip_blanks(rest, take_name(rest, c, false, &key));
	if (c != '\n' && (c != '=' || !take_value(rest, &value)))
		return false;
	list_push(arena, settings,
	          (struct git_setting){buf_string(&key), c == '=' ? buf_string(&value) : NULL});
	return true;
}

bool git_config_parse(struct arena *arena, const char *path, git_settings *settings,
                      struct error *err)
{
	struct stat status;
	struct text whole;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return true;
	if (!file_read(arena, path, CONFIG_MAX, &whole, err))
		return false;
	struct buf section = {.arena = arena};
	for (struct text rest = text_without_bom(whole); rest.len;) {
		size_t start = whole.len - rest.len;
		char c = take(&rest);
		bool ok = true;
		if (c == '#' || c == ';')
			text_split(&rest, '\n', &(struct text){0});
		else if (c == '[')
			ok = take_section(&rest, &section);
		else if (c != '\n' && !is_blank(c))
			ok = ascii_is_alpha(c) && take_setting(&rest, c, &section, settings);
		if (!ok)
			return error_set(err, "%s, line %zu: this is no valid setting of git's",
			                 path, 1 + text_count(text_slice(whole, 0, start), '\n'));
	}
	return true;
}
