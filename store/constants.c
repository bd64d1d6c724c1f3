#include "store/constants.h"

#include "base/each.h"
#include "store/index/batch.h"
#include "store/index/roster.h"
#include "store/purge.h"
#include "store/tally.h"
#include "store/tombstone.h"

#include <string.h>

#define NAMED(name) {"{" #name "}", name},

static const struct {
	const char *spelling;
	int value;
} constants[] = {
	/* clang-format off */
	EACH(NAMED, EVENT_PROMPT, EVENT_REPLY, EVENT_COMMAND, EVENT_EDIT, EVENT_READ, EVENT_TOOL,
		EVENT_PLAN, EVENT_COMPACTION, EVENT_PRUNING)
	EACH(NAMED, EVENT_FAILED, EVENT_BY_SUBAGENT, EVENT_NOTICE, EVENT_PLAN_CHANGE, EVENT_EXCERPT,
		EVENT_FOLDED, EVENT_CUT)
	EACH(NAMED, ITEM_OUTPUT, ITEM_FILE, ITEM_PAGE, ITEM_NOTE)
	EACH(NAMED, TOMBSTONE_PROJECT, TOMBSTONE_SESSION, TOMBSTONE_SOURCE, TOMBSTONE_REF,
		TOMBSTONE_EXPIRED, TOMBSTONE_RESTORED)
	EACH(NAMED, PURGE_SESSION, PURGE_SOURCE, PURGE_REF, PURGE_PROJECT)
	EACH(NAMED, DOCUMENT_SUBJECT, DOCUMENT_DETAIL, DOCUMENT_ITEM)
	EACH(NAMED, ROSTER_EVENTS, ROSTER_ITEMS)
	{"{ROSTER_SIZE}", ROSTER_SIZE},
	{"{ROSTER_NO_EVENT}", ROSTER_NO_EVENT},
	{"{ROSTER_ANY_CLASS}", ROSTER_ANY_CLASS},
	{"{TALLY_USAGE}", TALLY_USAGE},
	/* clang-format on */
};

const char *constants_expand(struct arena *arena, const char *sql)
{
	struct buf out = {.arena = arena};
	for (const char *brace; (brace = strchr(sql, '{'));) {
		size_t i = 0;
		while (i < COUNT(constants) &&
		       strncmp(brace, constants[i].spelling, strlen(constants[i].spelling)) != 0)
			i++;
		buf_add(&out, (struct text){sql, (size_t)(brace - sql) + (i == COUNT(constants))});
		if (i < COUNT(constants))
			buf_printf(&out, "%d", constants[i].value);
		sql = brace + (i < COUNT(constants) ? strlen(constants[i].spelling) : 1);
	}
	if (!out.len)
		return sql;
	buf_add_string(&out, sql);
	return buf_string(&out);
}
