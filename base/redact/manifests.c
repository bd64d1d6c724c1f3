/* Documents that say what they are, so that their values are secrets under any key. */
#include "base/redact/members.h"

#include <string.h>

static void add_datum(struct findings *found, struct text value)
{
	if (!shape_is_placeholder(text_slice(value, 0, REDACT_JUDGED)) &&
	    !text_starts_with(value, "{{"))
		findings_add(found, value, "secret");
}

/* Every string that is a value within the braces, but for those of "metadata". */
static void add_all_within(struct findings *found, struct window w, const char *at)
{
	const char *end = w.end;
	for (int depth = 0; at < end && depth < MEMBER_DEPTH; at++) {
		depth += (*at == '{') - (*at == '}');
		if (depth == 0)
			return;
		if (*at == ':' && ascii_is_alnum(window_at(w, at, 2)) && at[1] == ' ' &&
		    ascii_is_alnum(at[-1]))
			add_datum(found,
			          between(at + 2, window_skip_word(w, at + 2, "+/=_-.", SIZE_MAX)));
		if (!byte_in(*at, "\"'"))
			continue;
		struct text string = window_string(w, at, SIZE_MAX);
		at = string.data + string.len;
		if (!window_skip_operator(w, at))
			add_datum(found, string);
		else if (text_is(string, "metadata"))
			return;
	}
}

static void add_all_below(struct findings *found, struct window w, struct text key)
{
	const char *at = member_value(w, key);
	struct redact_line top, line;
	if (window_at(w, at, 0) == '{') {
		add_all_within(found, w, at);
		return;
	}
	if (!line_led_by(w, key.data, &top))
		return;
	size_t indent = SIZE_MAX; /* of the keys: what is deeper is a block's text */
	for (line = top; line_after(w, line.end, &line);) {
		if (line.indent <= indent && (*line.body == '#' || window_has(w, line.body, "{{")))
			continue;
		if (line.indent <= top.indent)
			return;
		indent = MIN(indent, line.indent);
		struct text name =
			line.indent > indent ? (struct text){0} : member_key(w, line.body);
		if (text_equals(name, key))
			return;
		at = name.len ? member_value(w, name) : line.body;
		struct text value = between(at, MAX(at, line.end));
		if (name.len && window_quote(w, at))
			add_datum(found, window_string(w, at, SIZE_MAX));
		else if (!member_starts_block(w, at) && !text_starts_with(value, "-----"))
			add_datum(found,
			          text_trim(text_slice(value, 0, text_find(value, TEXT(" #")))));
	}
}

static void add_data_beside(struct findings *found, struct window w, struct text own)
{
	struct text key;
	if (own.len && member_find(w, (struct member_search){"data", own, PTRDIFF_MAX}, &key))
		add_all_below(found, w, key);
}

/* kind: Secret, and type: Opaque */
void secret_type_match(struct findings *found, struct window w, struct text word)
{
	if (!ascii_is_upper(word.data[0]) || ascii_is_alnum(window_at(w, word.data, 6)))
		return;
	struct text key = member_key_before(w, word.data);
	if (text_is(key, word.data[0] == 'S' ? "kind" : "type"))
		add_data_beside(found, w, key);
}

void string_data_match(struct findings *found, struct window w, struct text word)
{
	if (text_is(member_key(w, word.data), "stringData") && window_starts_word(w, word.data))
		add_all_below(found, w, word);
}

/* The type of an AWS parameter, the address of a secret in a vault, an Azure account's key. */
void secure_string_match(struct findings *found, struct window w, struct text word)
{
	struct claim claim = {.kind = "secret", .strength = STRENGTH_PASSWORD, .shouts = true};
	const char *end = word.data + word.len;
	if (text_is(window_word_before(w, word.data, "-"), "ConvertTo")) { /* PowerShell */
		end += window_has(w, end, " -string ") ? strlen(" -string") : 0;
		if (window_quote(w, window_skip_blanks(w, end)))
			value_match(found, w, window_skip_blanks(w, end), claim);
		return;
	}
	bool named = text_is(member_key(w, word.data), "keyName");
	struct text key = named ? word : member_key_before(w, member_path_start(w, word.data)),
		    payload;
	if (!named && !words_include("type id name", key))
		return;
	claim.strength = named ? STRENGTH_DOUBTFUL : STRENGTH_PASSWORD;
	if (!document_value_beside(found, w, key, claim) &&
	    member_find(w, (struct member_search){"payload", key, MEMBER_REACH}, &payload))
		add_all_below(found, w, payload);
}

/* An output of Terraform. */
void sensitive_match(struct findings *found, struct window w, struct text word)
{
	struct text key = member_key(w, word.data);
	if (key.len && window_has(w, member_value(w, key), "true"))
		document_value_beside(
			found, w, key,
			(struct claim){.kind = "secret", .strength = STRENGTH_PASSWORD});
}

/* A reply of Vault. */
void lease_match(struct findings *found, struct window w, struct text word)
{
	add_data_beside(found, w, member_key(w, word.data));
}

/* The same as a table, whose rows follow two lines of headings. */
void data_table_match(struct findings *found, struct window w, struct text word)
{
	struct redact_line line;
	const char *rule_end = window_skip_word(w, word.data + word.len, "=", REDACT_NAME);
	if (!window_ends_line(w, rule_end) || !line_after(w, rule_end, &line) ||
	    !window_has(w, line.body, "key ") || !line_after(w, line.end, &line) ||
	    !window_has(w, line.body, "---"))
		return;
	if (found->table_end && line.end <= found->table_end)
		return; /* these headings were rows of a table above, and so were the rest */
	for (const char *end = line.end; line_after(w, end, &line) && line.start - end <= 2;
	     end = line.end) {
		const char *gap = window_skip_run(w, line.body, REDACT_JUDGED);
		if (!window_has(w, gap, "  "))
			return;
		add_datum(found, text_trim(between(gap, line.end)));
		found->table_end = line.end;
	}
}
