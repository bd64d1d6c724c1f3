#include "base/clock.h"

#include <inttypes.h>
#include <time.h>

static int64_t milliseconds(struct timespec time)
{
	return (int64_t)time.tv_sec * SECOND_MS + time.tv_nsec / 1000000;
}

static int64_t read_clock(clockid_t clock)
{
	struct timespec time = {0};
	clock_gettime(clock, &time);
	return milliseconds(time);
}

int64_t clock_now(void)
{
	return read_clock(CLOCK_REALTIME);
}

int64_t clock_steady(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

struct timespec clock_timespec(int64_t time)
{
	return (struct timespec){time / SECOND_MS, time % SECOND_MS * 1000000};
}

void clock_sleep(int64_t duration)
{
	struct timespec time = clock_timespec(duration);
	nanosleep(&time, NULL);
}

int64_t clock_modified(const struct stat *status)
{
#ifdef __APPLE__
	return milliseconds(status->st_mtimespec);
#else
	return milliseconds(status->st_mtim);
#endif
}

const char *clock_iso(struct arena *arena, int64_t moment)
{
	time_t seconds = moment / SECOND_MS;
	struct tm parts;
	char date[40] = "";
	if (gmtime_r(&seconds, &parts))
		strftime(date, sizeof(date), "%Y-%m-%dT%H:%M:%S", &parts);
	return arena_printf(arena, "%s.%03dZ", date, (int)(MAX(moment, 0) % SECOND_MS));
}

const char *clock_local(struct arena *arena, int64_t moment)
{
	time_t seconds = moment / SECOND_MS;
	struct tm parts;
	char date[40] = "";
	if (localtime_r(&seconds, &parts))
		strftime(date, sizeof(date), "%Y-%m-%d %H:%M", &parts);
	return arena_string(arena, text_of(date));
}

const char *clock_age(struct arena *arena, int64_t moment)
{
	int64_t age = clock_now() - moment;
	if (age < MINUTE_MS)
		return "just now";
	if (age < HOUR_MS)
		return arena_printf(arena, "%" PRId64 "m ago", age / MINUTE_MS);
	if (age < DAY_MS)
		return arena_printf(arena, "%" PRId64 "h ago", age / HOUR_MS);
	return arena_printf(arena, "%" PRId64 "d ago", age / DAY_MS);
}

static bool take_char(struct text *rest, char c)
{
	bool there = rest->len && rest->data[0] == c;
	*rest = text_from(*rest, there);
	return there;
}

static bool take_number(struct text *rest, size_t digits, int most, int *number)
{
	int64_t value;
	if (rest->len < digits || !text_to_int(text_slice(*rest, 0, digits), &value) || value < 0 ||
	    value > most)
		return false;
	*number = (int)value;
	*rest = text_from(*rest, digits);
	return true;
}

static bool take_time_of_day(struct text *rest, int64_t *time)
{
	int hour = 0;
	int minute = 0;
	int second = 0;
	if (!take_number(rest, 2, 23, &hour) || !take_char(rest, ':') ||
	    !take_number(rest, 2, 59, &minute) ||
	    (take_char(rest, ':') && !take_number(rest, 2, 60, &second)))
		return false;
	*time = hour * HOUR_MS + minute * MINUTE_MS + second * SECOND_MS;
	int digit;
	if (take_char(rest, '.'))
		for (int64_t unit = 100; take_number(rest, 1, 9, &digit); unit /= 10)
			*time += digit * unit;
	return true;
}

/* As "02", "0200" or "02:00". */
static bool take_offset(struct text *rest, int64_t *offset)
{
	int hours = 0;
	int minutes = 0;
	if (!take_number(rest, 2, 23, &hours) ||
	    ((take_char(rest, ':') || rest->len) && !take_number(rest, 2, 59, &minutes)))
		return false;
	*offset = hours * HOUR_MS + minutes * MINUTE_MS;
	return true;
}

static bool parse(struct text text, bool local, int64_t *moment)
{
	int year;
	int month;
	int day;
	if (!take_number(&text, 4, 9999, &year) || !take_char(&text, '-') ||
	    !take_number(&text, 2, 12, &month) || !take_char(&text, '-') ||
	    !take_number(&text, 2, 31, &day))
		return false;
	struct tm parts = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
	int64_t midnight = (int64_t)timegm(&parts) * SECOND_MS;
	if (parts.tm_mon != month - 1)
		return false;

	int64_t time = 0;
	int64_t zone = 0;
	if ((take_char(&text, 'T') || take_char(&text, 't') || take_char(&text, ' ')) &&
	    !take_time_of_day(&text, &time))
		return false;
	if (local && text.len == 0) {
		parts.tm_hour = (int)(time / HOUR_MS);
		parts.tm_min = (int)(time % HOUR_MS / MINUTE_MS);
		parts.tm_isdst = -1;
		*moment = (int64_t)mktime(&parts) * SECOND_MS + time % MINUTE_MS;
		return true;
	}
	bool west = take_char(&text, '-');
	if ((west || take_char(&text, '+')) && !take_offset(&text, &zone))
		return false;
	*moment = midnight + time + (west ? zone : -zone);
	return text.len == 0 || text_is(text, "Z") || text_is(text, "z");
}

bool clock_parse(struct text text, int64_t *moment)
{
	return parse(text, false, moment);
}

bool clock_parse_local(struct text text, int64_t *moment)
{
	return parse(text, true, moment);
}

int64_t clock_midnight(int days_ago)
{
	time_t seconds = clock_now() / SECOND_MS;
	struct tm now = {0};
	localtime_r(&seconds, &now);
	struct tm day = {.tm_year = now.tm_year,
	                 .tm_mon = now.tm_mon,
	                 .tm_mday = now.tm_mday - days_ago,
	                 .tm_isdst = -1};
	return (int64_t)mktime(&day) * SECOND_MS;
}
