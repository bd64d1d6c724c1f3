/* WebFetch rules. Hooks judge URLs too, and do not load libcurl, so the host is found here. */
#include "rules/set.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DOMAIN_PREFIX "domain:"

/* In lower case, with no %-escape or final dot, and an IPv4 address in its usual spelling. */
static struct text normal_host(struct arena *arena, struct text host)
{
	struct buf out = {.arena = arena};
	for (size_t i = 0; i < host.len; i++) {
		char c = host.data[i];
		if (c == '%' && i + 2 < host.len && isxdigit((unsigned char)host.data[i + 1]) &&
		    isxdigit((unsigned char)host.data[i + 2])) {
			c = (char)strtol((char[]){host.data[i + 1], host.data[i + 2], '\0'}, NULL,
			                 16);
			i += 2;
		}
		if (!ascii_is_space(c))
			buf_add_char(&out, ascii_lower(c));
	}
	out.len -= text_ends_with(buf_text(&out), ".");
	struct in_addr address;
	char dotted[INET_ADDRSTRLEN];
	if (inet_aton(buf_string(&out), &address) &&
	    inet_ntop(AF_INET, &address, dotted, sizeof(dotted)))
		return arena_text(arena, text_of(dotted));
	return buf_text(&out);
}

/* `enders` are the bytes that end the authority. */
static struct text host_of(const char *url, const char *enders)
{
	const char *start = url + strcspn(url, ":/\\?#@");
	start = start[0] == ':' && (start[1] == '/' || start[1] == '\\') ? start + 1 : url;
	start += strspn(start, "/\\");
	const char *end = start + strcspn(start, enders);
	for (const char *at = start; at < end; at++)
		if (*at == '@')
			start = at + 1;
	size_t len = *start == '[' ? strcspn(start, "]") + 1 : strcspn(start, ":");
	return (struct text){start, MIN(len, (size_t)(end - start))};
}

/* A leading "*." stands for one label or more. Any other "*" stays within its label. */
static bool matches_host(struct text pattern, struct text host)
{
	size_t dots = text_count(pattern, '.');
	struct text label;
	struct text wanted;
	if (text_is(pattern, "*"))
		return true;
	size_t host_dots = text_count(host, '.');
	for (; text_starts_with(pattern, "*.") && host_dots > dots; host_dots--)
		text_split(&host, '.', &label);
	while (text_split(&pattern, '.', &wanted))
		if (!text_split(&host, '.', &label) || !rules_match(wanted, label))
			return false;
	return host_dots == dots;
}

static bool is_ascii(struct text text)
{
	for (size_t i = 0; i < text.len; i++)
		if (text.data[i] & 0x80)
			return false;
	return true;
}

static void judge_host(struct ruling *ruling, struct text url, struct text host)
{
	list_each (rule, &ruling->rules->of[RULES_FETCH]) {
		struct text pattern = rule->pattern;
		if (text_find_folded(pattern, TEXT(DOMAIN_PREFIX)) == 0)
			pattern = text_from(pattern, strlen(DOMAIN_PREFIX));
		if (matches_host(normal_host(&ruling->arena, pattern), host) ||
		    rules_match(rule->pattern, url))
			ruling_note(ruling, rule, url, NULL);
	}
	if (!is_ascii(host))
		ruling_doubt(ruling, RULES_FETCH, url,
		             "Give the host name in its ASCII (xn--) form.");
}

void ruling_judge_url(struct ruling *ruling, struct text url)
{
	/* Browsers take a backslash for a slash, and libcurl does not. */
	static const char *const enders[] = {"/?#", "/?#\\"};
	const char *string = arena_string(&ruling->arena, text_trim(url));
	for (size_t i = 0; i < COUNT(enders); i++)
		judge_host(ruling, url, normal_host(&ruling->arena, host_of(string, enders[i])));
}
