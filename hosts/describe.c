/* The table of the hosts' activations. It stands apart so that hooks do not link them. */
#include "hosts/activation.h"

#define ROW(name) {&name##_host, name##_describe},

static const struct {
	const struct host *host;
	void (*describe)(struct activation *activation);
} describers[] = {EACH_ACTIVATION(ROW)};

struct activation activation_of(struct arena *arena, const struct host *host, const char *root)
{
	struct activation activation = {.arena = arena, .host = host->name, .root = root};
	for (size_t i = 0; i < COUNT(describers); i++)
		if (describers[i].host == host)
			describers[i].describe(&activation);
	return activation;
}
