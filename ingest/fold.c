#include "ingest/fold.h"

#include "shell/programs.h"
#include "store/ref.h"

#include <fnmatch.h>

/* Smaller JSON or HTML is likelier an answer than a dump. */
#define DUMP_MIN ((int64_t)8192)

/* In a session's state: its latest folds by ref, and the kinds that are no longer folded. */
#define FOLDS "folds"
#define SPARED "spared"
#define FOLDS_KEPT 8
#define SPARED_KEPT 64

/* A pattern names a tool, or a command by its first words. */
static bool is_named(struct arena *arena, const string_list *patterns, const text_list *names)
{
	list_each (pattern, patterns) {
		const char *with_arguments = arena_printf(arena, "%s *", *pattern);
		list_each (name, names) {
			const char *string = arena_string(arena, text_head(*name, 1024));
			if (fnmatch(*pattern, string, 0) == 0 ||
			    fnmatch(with_arguments, string, 0) == 0)
				return true;
		}
	}
	return false;
}

static bool is_dump(const struct moment *moment)
{
	struct text start = text_trim(text_without_bom(text_head(moment->output, 256)));
	struct text inside = text_trim(text_from(start, 1));
	bool json = text_starts_with(start, "{")
	                    ? text_starts_with(inside, "\"")
	                    : text_starts_with(start, "[") && (text_starts_with(inside, "{") ||
	                                                       text_starts_with(inside, "["));
	bool html = text_starts_with(start, "<") &&
	            (text_find_folded(start, TEXT("<html")) != TEXT_NOT_FOUND ||
	             text_find_folded(start, TEXT("<!doctype html")) != TEXT_NOT_FOUND);
	return (json || html) && moment->size >= DUMP_MIN;
}

/* A session's state holds no words of its commands. */
static struct ref_name hash_of(struct text kind)
{
	return ref_name(ref_derive(&kind, 1));
}

static bool is_spared(struct arena *arena, const struct settings *settings,
                      const struct session *session, const text_list *names, struct text kind)
{
	struct ref_name hashed_kind = hash_of(kind);
	return !settings->fold || is_named(arena, &settings->fold_never, names) ||
	       (session_recalls(session, SPARED, text_of(hashed_kind.text)) &&
	        !is_named(arena, &settings->fold_always, names));
}

struct text fold_kind(struct arena *arena, const struct moment *moment,
                      const struct settings *settings, const struct session *session)
{
	const struct text none = {0};
	if (moment->kind != MOMENT_AFTER_TOOL || moment->size < (int64_t)FOLD_MIN)
		return none;
	struct command_view view = {.output = moment->tool == TOOL_MCP ? OUTPUT_UNKNOWN
	                                                               : OUTPUT_WANTED};
	if (moment->tool == TOOL_SHELL)
		view = programs_view(arena, moment->subject);
	list_push(arena, &view.parts, text_of(moment->tool_name));
	struct text kind = view.kind.len ? view.kind : text_of(moment->tool_name);
	if (view.runs_us || is_spared(arena, settings, session, &view.parts, kind))
		return none;

	/* What the host would cut blindly, we can only cut better. */
	bool bulk = view.output == OUTPUT_BUILD || view.output == OUTPUT_SERVICE ||
	            (view.output == OUTPUT_UNKNOWN &&
	             (moment->cut || (moment->tool == TOOL_SHELL && is_dump(moment))));
	return bulk || is_named(arena, &settings->fold_always, &view.parts) ? kind : none;
}

bool fold_wants_failure(struct arena *arena, struct text command, const struct settings *settings,
                        const struct session *session)
{
	struct command_view view = programs_view(arena, command);
	return settings->append && view.plain && !view.runs_us &&
	       !is_spared(arena, settings, session, &view.parts, view.kind) &&
	       (view.output == OUTPUT_BUILD ||
	        is_named(arena, &settings->fold_always, &view.parts));
}

bool fold_note(struct session *session, struct text kind, int64_t ref, int64_t size,
               struct error *err)
{
	if (!session_lock(session, err))
		return false;
	cJSON *folds = json_ensure_object(session->state, FOLDS);
	struct ref_name name = ref_name(ref);
	struct ref_name hashed_kind = hash_of(kind);
	cJSON *fold = json_add_object(folds, name.text);
	json_add_string(fold, "kind", hashed_kind.text);
	json_add_int(fold, "left", size / 2);
	while (cJSON_GetArraySize(folds) > FOLDS_KEPT)
		cJSON_DeleteItemFromArray(folds, 0);
	return session_unlock(session, err);
}

void fold_note_read(struct session *session, int64_t ref, int64_t bytes)
{
	struct error ignored; /* at worst, we fold once more */
	struct ref_name name = ref_name(ref);
	if (!json_get(json_get(session->state, FOLDS), name.text) ||
	    !session_lock(session, &ignored))
		return;
	cJSON *fold = cJSON_GetObjectItemCaseSensitive(json_get(session->state, FOLDS), name.text);
	int64_t left = json_int(fold, "left", 0) - bytes;
	if (cJSON_IsObject(fold))
		json_add_int(fold, "left", left);
	if (left < 0 && !session_recalls(session, SPARED, json_text(fold, "kind")))
		session_remember(session, SPARED, json_text(fold, "kind"), SPARED_KEPT);
	session_unlock(session, &ignored);
}
