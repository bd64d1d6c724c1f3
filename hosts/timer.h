/* The hourly run of ctx-sweep, through a systemd user timer or launchd. */
#pragma once

#include "hosts/activation.h"

/* Its files, for the storage root in use. `found` says whether there is a service manager. */
struct activation timer_describe(struct arena *arena, const char *root);
/* Has the service manager take the files up after installing, or let go before uninstalling. */
bool timer_switch(const struct activation *timer, enum activation_goal goal, struct error *err);
