#include "hosts/timer.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/path.h"
#include "hosts/sweep.plist.h"
#include "hosts/sweep.service.h"
#include "hosts/sweep.timer.h"

#include <pwd.h>
#include <string.h>
#include <unistd.h>

#define UNIT "context-mode-sweep"
#define MANAGER_PATIENCE (10 * SECOND_MS)

static bool run(struct arena *arena, const char *const *argv, struct error *err)
{
	struct text output;
	return child_ask(arena, &(struct child_plan){.argv = argv, .folder = "/"}, MANAGER_PATIENCE,
	                 &output, err);
}

/* Characters that a file's syntax would act on, each with how it is written there. */
struct escape {
	char character;
	const char *spelling;
};

static const struct escape unit_escapes[] = {{'\\', "\\\\"}, {'"', "\\\""}, {'%', "%%"},
                                             {'$', "$$"},    {'\n', "\\n"}, {0}};
static const struct escape xml_escapes[] = {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {0}};

/* Puts the program and the root in place of @PROGRAM@ and @ROOT@. */
static struct text fill(struct activation *timer, struct text template,
                        const struct escape *escapes)
{
	struct buf out = {.arena = timer->arena};
	for (struct text part, name; text_split(&template, '@', &part);) {
		buf_add(&out, part);
		if (!text_split(&template, '@', &name))
			break;
		for (const char *c = text_is(name, "ROOT") ? timer->root
		                                           : activation_program(timer, "ctx-sweep");
		     *c; c++) {
			const struct escape *escape = escapes;
			while (escape->character && escape->character != *c)
				escape++;
			buf_add(&out, escape->character ? text_of(escape->spelling)
			                                : (struct text){c, 1});
		}
	}
	return buf_text(&out);
}

static bool has_launchd(struct arena *arena)
{
	return child_find_program(arena, "launchctl") != NULL;
}

struct activation timer_describe(struct arena *arena, const char *root)
{
	struct activation timer = {.arena = arena, .host = "daily-sweep", .root = root};
	struct error absent;
	if (has_launchd(arena)) {
		/* launchd serves the account, so it is left alone when HOME points elsewhere. */
		const struct passwd *account = getpwuid(getuid());
		timer.found = account && strcmp(account->pw_dir, path_home()) == 0;
		activation_own_file(
			&timer,
			path_join(arena, path_home(), "Library/LaunchAgents/" UNIT ".plist"),
			fill(&timer, TEXT(SWEEP_PLIST), xml_escapes));
		return timer;
	}
	const char *units =
		path_join(arena, host_folder(arena, "XDG_CONFIG_HOME", ".config"), "systemd/user");
	activation_own_file(&timer, path_join(arena, units, UNIT ".service"),
	                    fill(&timer, TEXT(SWEEP_SERVICE), unit_escapes));
	activation_own_file(&timer, path_join(arena, units, UNIT ".timer"), TEXT(SWEEP_TIMER));
	timer.found = run(arena, (const char *[]){"systemctl", "--user", "show-environment", NULL},
	                  &absent);
	return timer;
}

bool timer_switch(const struct activation *timer, enum activation_goal goal, struct error *err)
{
	struct arena *arena = timer->arena;
	bool on = goal == ACTIVATION_INSTALL;
	if (!has_launchd(arena)) {
		const char *unit = UNIT ".timer";
		return run(arena, (const char *[]){"systemctl", "--user", "daemon-reload", NULL},
		           err) &&
		       run(arena,
		           (const char *[]){"systemctl", "--user", on ? "enable" : "disable",
		                            "--now", unit, NULL},
		           err);
	}
	const char *domain = arena_printf(arena, "gui/%ju", (uintmax_t)getuid());
	/* This fails if the job is not loaded, which is as good. */
	run(arena, (const char *[]){"launchctl", "bootout", path_join(arena, domain, UNIT), NULL},
	    err);
	return !on || run(arena,
	                  (const char *[]){"launchctl", "bootstrap", domain,
	                                   timer->files.items[0].path, NULL},
	                  err);
}
