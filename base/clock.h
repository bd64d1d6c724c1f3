/* Time, in milliseconds. A moment counts from 1970 in UTC. */
#pragma once

#include "base/arena.h"

#include <sys/stat.h>

#define SECOND_MS INT64_C(1000)
#define MINUTE_MS (60 * SECOND_MS)
#define HOUR_MS (60 * MINUTE_MS)
#define DAY_MS (24 * HOUR_MS)

int64_t clock_now(void);
/* For durations and deadlines: it never jumps. */
int64_t clock_steady(void);
void clock_sleep(int64_t duration);
int64_t clock_modified(const struct stat *status);
struct timespec clock_timespec(int64_t time);

/* "2027-01-02T05:20:22.123Z" */
const char *clock_iso(struct arena *arena, int64_t moment);
/* "2027-01-02 06:20" in the local zone. */
const char *clock_local(struct arena *arena, int64_t moment);
/* "just now", "5m ago", "3h ago" or "2d ago". */
const char *clock_age(struct arena *arena, int64_t moment);
/* Reads an ISO 8601 date, with or without a time. No zone means UTC. */
bool clock_parse(struct text text, int64_t *moment);
/* Likewise, but no zone means the local one. */
bool clock_parse_local(struct text text, int64_t *moment);
/* The start of a day in the local zone: 0 is today, and 1 yesterday. */
int64_t clock_midnight(int days_ago);
