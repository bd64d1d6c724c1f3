#include "hooks/hook.h"

#include "base/file.h"
#include "build.h"
#include "hooks/payload.h"
#include "hooks/usage.txt.h"
#include "store/root.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Below the time that we ask hosts to allow, and several times what the largest event takes. */
#define DEADLINE_SECONDS 9

/* For the handlers of faults, which have no other way to know. */
static const char *program_name;
static const char *storage_root;
static struct text promised_reply;

void hook_log_fault(const char *message)
{
	if (storage_root)
		root_log_error(storage_root, program_name, message);
	else
		fprintf(stderr, "%s: %s\n", program_name, message);
}

/* Logging may itself fail or hang here. The next fault then ends the hook without a word. */
static void give_up(const char *message)
{
	static volatile sig_atomic_t giving_up;
	if (!giving_up) {
		giving_up = true;
		alarm(1);
		file_write_fd(STDOUT_FILENO, promised_reply);
		hook_log_fault(message);
	}
	_exit(0);
}

static void on_signal(int number)
{
	give_up(number == SIGALRM ? "gave up: the event took too long" : strsignal(number));
}

void hook_ignore_write_signals(void)
{
	signal(SIGPIPE, SIG_IGN);
	signal(SIGXFSZ, SIG_IGN);
}

static void guard_the_host(void)
{
	static const int faults[] = {SIGALRM, SIGSEGV, SIGBUS, SIGABRT, SIGFPE};
	struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_NODEFER};
	for (size_t i = 0; i < COUNT(faults); i++)
		sigaction(faults[i], &action, NULL);
	hook_ignore_write_signals();
	error_on_fatal(give_up);
	alarm(DEADLINE_SECONDS);
}

static bool read_moment(struct hook *hook, char **argv, struct error *err)
{
	/* The payload is read first, so that the host's write succeeds whatever else fails. */
	hook->moment = (struct moment){.exit_code = EXIT_UNKNOWN};
	hook->moment.payload =
		payload_read(hook->arena, STDIN_FILENO, &hook->moment.oversized, err);
	if (!hook->moment.payload)
		return false;
	hook->host = argv[1] ? host_find(argv[1], err) : host_detect(hook->arena, NULL);
	if (!hook->host)
		return argv[1] ? false
		               : error_set(err, "no host is named; run `context-mode install`");
	if (hook->own_reply) {
		hook->moment.kind = MOMENT_PRUNE;
		hook->moment.event = program_name;
		hook->moment.cwd = json_string(hook->moment.payload, "cwd");
		return moment_name_session(&hook->moment, "session_id", err);
	}
	return hook->host->read(hook->arena, argv[1] ? argv[2] : NULL, &hook->moment, err);
}

static struct text reply_of(const struct hook *hook)
{
	struct buf text = {.arena = hook->arena};
	cJSON *reply = hook->own_reply ? hook->own_reply : json_new_object(hook->arena);
	if (!hook->own_reply)
		hook->host->answer(&hook->moment, &hook->answer, reply);
	if (reply->child) {
		json_print(&text, reply);
		buf_add_char(&text, '\n');
	}
	return buf_text(&text);
}

void hook_add_context(struct hook *hook, struct text text)
{
	struct buf context = {.arena = hook->arena};
	buf_add(&context, hook->answer.context);
	buf_end_line(&context);
	buf_add(&context, text);
	hook->answer.context = text_trim(buf_text(&context));
}

void hook_promise(const struct hook *hook)
{
	promised_reply = reply_of(hook);
}

static int run(const char *program, char **argv, bool own,
               bool (*handle)(struct hook *hook, struct error *err))
{
	if (argv[1] ? argv[1][0] == '-' : isatty(STDIN_FILENO)) {
		if (argv[1] && strcmp(argv[1], "--version") == 0)
			printf("%s " VERSION "\n", program);
		else
			fputs((const char *)USAGE_TXT, stdout);
		return 0;
	}
	/* Not freed: the process ends here, and that is faster. */
	static struct arena arena;
	struct hook hook = {.arena = &arena, .own_reply = own ? json_new_object(&arena) : NULL};
	struct error err;
	program_name = program;
	guard_the_host();
	storage_root = hook.root = root_find(&arena, &err);

	bool understood = read_moment(&hook, argv, &err);
	if (!understood || (hook.moment.kind != MOMENT_NONE && !handle(&hook, &err)))
		hook_log_fault(err.message);
	struct text reply = understood ? reply_of(&hook) : TEXT("");
	promised_reply.len = 0;
	file_write_fd(STDOUT_FILENO, reply);
	return 0;
}

int hook_main(const char *program, char **argv,
              bool (*handle)(struct hook *hook, struct error *err))
{
	return run(program, argv, false, handle);
}

int hook_main_own(const char *program, char **argv,
                  bool (*handle)(struct hook *hook, struct error *err))
{
	return run(program, argv, true, handle);
}
