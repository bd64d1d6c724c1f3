#include "hooks/recall.h"

#include "base/clock.h"
#include "base/file.h"

#include <inttypes.h>
#include <poll.h>
#include <spawn.h>
#include <unistd.h>

extern char **environ;

/* In a session's state: when the brief was given, and the hashes of errors that got a note. */
#define BRIEFED "briefed"
#define NOTED "noted"
#define NOTED_KEPT 64
/* Copies of one event come together. No compaction is this quick. */
#define SAME_EVENT (5 * SECOND_MS)
/* The look-up takes a few milliseconds. This is reached only on a machine that is overloaded. */
#define LOOK_UP_PATIENCE 500
#define NOTE_MAX 1024

bool recall_claim_brief(struct hook *hook)
{
	struct session *session = &hook->session;
	struct error err;
	if (!session_lock(session, &err))
		return true; /* twice is better than never */
	int64_t since = clock_now() - json_int(session->state, BRIEFED, 0);
	bool owed = since < 0 || since > SAME_EVENT;
	if (owed)
		json_add_int(session->state, BRIEFED, clock_now());
	if (!session_unlock(session, &err))
		hook_log_fault(err.message);
	return owed;
}

bool recall_go_on(struct hook *hook, struct error *err)
{
	struct session *session = &hook->session;
	if (hook->moment.by_subagent || !json_get(session->state, BRIEFED))
		return true;
	if (!session_lock(session, err))
		return false;
	cJSON_DeleteItemFromObjectCaseSensitive(session->state, BRIEFED);
	return session_unlock(session, err);
}

/* The sibling keeps none of the host's pipes, so nobody waits for it if we do not. */
static bool start_look_up(struct hook *hook, const struct event *event, int output)
{
	const struct session *session = &hook->session;
	const char *argv[] = {process_sibling(hook->arena, "ctx-brief"),
	                      RECALL_OPTION,
	                      hook->root,
	                      session->project.key,
	                      session->host,
	                      session->id,
	                      arena_printf(hook->arena, "%" PRId64, event->ref),
	                      arena_printf(hook->arena, "%" PRId64, event->error_key),
	                      NULL};
	posix_spawn_file_actions_t actions;
	pid_t child;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	int failure = posix_spawn(&child, argv[0], &actions, NULL, (char *const *)argv, environ);
	posix_spawn_file_actions_destroy(&actions);
	return !failure;
}

static bool look_up(struct hook *hook, const struct event *event, struct buf *note,
                    struct error *err)
{
	int ends[2];
	if (!file_pipe(ends, err))
		return false;
	bool started = start_look_up(hook, event, ends[1]);
	file_close(&ends[1]);
	/* The note comes in one write, which a pipe keeps whole. */
	struct pollfd answer = {.fd = ends[0], .events = POLLIN};
	if (started && poll(&answer, 1, LOOK_UP_PATIENCE) > 0)
		file_read_some(ends[0], NOTE_MAX, note);
	file_close(&ends[0]);
	return started || error_set(err, "cannot start ctx-brief; run `context-mode install`");
}

bool recall_error(struct hook *hook, const struct event *event, struct error *err)
{
	struct session *session = &hook->session;
	struct buf note = {.arena = hook->arena};
	if (!event->error_key || !hook->settings.seen_before)
		return true;
	struct text key = text_of(arena_printf(hook->arena, "%" PRId64, event->error_key));
	if (session_recalls(session, NOTED, key))
		return true;
	hook_promise(hook);
	if (!look_up(hook, event, &note, err))
		return false;
	if (note.len == 0)
		return true;

	if (!session_lock(session, err))
		return false;
	bool noted = session_recalls(session, NOTED, key); /* by a hook that ran beside this one */
	session_remember(session, NOTED, key, NOTED_KEPT);
	if (!session_unlock(session, err))
		return false;
	if (noted)
		return true;
	hook->answer.context = buf_text(&note);
	return hook_note_usage(hook, "seen before", note.len, err);
}
