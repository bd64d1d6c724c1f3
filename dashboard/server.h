/*
 * The dashboard's HTTP server, on loopback.
 *
 * The page's files hold no data, and anyone on the machine may get them. A call needs the run's
 * token in its Authorization header. Any request with a foreign Host or Origin is refused, which
 * stops other sites and DNS rebinding.
 *
 * The token has 128 bits. It travels in the address's fragment, which no request or Referer holds,
 * and the page moves it into the tab's session storage. There is no cookie. Captured text only
 * becomes text nodes, and the content security policy allows no inline script and no other origin.
 */
#pragma once

#include "store/project.h"

/* Port 0 takes a free one. `here` answers the calls that name no project, and is borrowed. */
struct dashboard *dashboard_start(struct arena *arena, const struct project *here, uint16_t port,
                                  struct error *err);
/* The token is in the fragment, which a browser sends to nobody. */
const char *dashboard_address(const struct dashboard *dashboard);
/* Cancels the calls that are running, and waits for them. */
void dashboard_stop(struct dashboard *dashboard);
