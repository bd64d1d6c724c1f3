/* The map of a table: its header, its first rows, and the rows with each column's extremes. */
#include "digest/map_kinds.h"

#include <stdlib.h>
#include <string.h>

enum {
	COLUMNS = 16, /* those after them are not read */
	TELLING = 4,  /* lines are rows of one table if they have numbers in the same of so many */
	FIRST_ROWS = 3,
	OTHER_LINES = 12,
	PROBES = 64,
};

struct map_row {
	size_t count;
	unsigned numeric; /* a bit for each cell */
	struct text cells[COLUMNS];
};

/* Digits, perhaps with a sign, a fraction and a short unit. A date or a version is none. */
static bool is_number(struct text cell)
{
	size_t start = text_starts_with(cell, "-");
	size_t at = start;
	while (at < cell.len && (ascii_is_digit(cell.data[at]) || strchr(".,", cell.data[at])))
		at++;
	if (at == start || !ascii_is_digit(cell.data[start]) || cell.len - at > 3 ||
	    text_count(cell, '.') > 1)
		return false;
	while (at < cell.len && !ascii_is_digit(cell.data[at]))
		at++;
	return at == cell.len;
}

/* So that 2s is more than 900ms, and 1.5G more than 20K. */
static double value_of(struct text cell)
{
	static const struct {
		char units[16];
		double factor;
	} scales[] = {{"ns", 1e-9},           {"us µs μs", 1e-6}, {"ms", 1e-3},
	              {"k K kB KB KiB", 1e3}, {"M MB MiB", 1e6},  {"G GB GiB", 1e9},
	              {"T TB TiB", 1e12}};
	char digits[32] = {0};
	for (size_t i = 0, len = 0; i < cell.len && len + 1 < sizeof digits; i++)
		if (cell.data[i] != ',')
			digits[len++] = cell.data[i];
	char *unit;
	double value = strtod(digits, &unit);
	for (size_t i = 0; *unit && i < COUNT(scales); i++)
		if (text_is_among(text_of(unit), scales[i].units))
			return value * scales[i].factor;
	return value;
}

/* A space as the separator stands for any run of blanks. */
static struct map_row row_of(struct text line, char separator)
{
	struct map_row row = {0};
	bool quoted = false;
	line = text_from(line, separator == '|' && text_starts_with(line, "|"));
	for (size_t at = 0, start = 0; at <= line.len && row.count < COLUMNS; at++) {
		if (at < line.len) {
			char c = line.data[at];
			quoted ^= c == '"' && separator == ',';
			if (quoted || (separator == ' ' ? !ascii_is_space(c) : c != separator))
				continue;
		}
		struct text cell = text_trim(text_slice(line, start, at));
		start = at + 1;
		if (!cell.len && separator == ' ')
			continue;
		row.numeric |= (unsigned)is_number(cell) << row.count;
		row.cells[row.count++] = cell;
	}
	return row;
}

/* The same for rows of one table. 0 for a line that is no row, such as a sentence with a number. */
static unsigned form_of(struct text line, char separator)
{
	struct map_row row = row_of(line, separator);
	size_t numbers = (size_t)__builtin_popcount(row.numeric);
	if (row.count < 2 || (separator == ' ' && !numbers))
		return 0;
	if (separator != ' ')
		return row.count > 2 || (row.numeric >> 1 && separator != ';') ? (unsigned)row.count
		                                                               : 0;
	bool aligned = text_contains(text_trim(line), "  ");
	/* A number in the first place alone is a line's number. */
	return row.numeric > 1 && (aligned || numbers * 3 >= row.count)
	               ? 1U << TELLING | row.numeric % (1U << TELLING)
	               : 0;
}

/* The form of most lines, judged by a few, or 0. */
static unsigned common_form(const struct map *map, char separator)
{
	unsigned votes[2 << TELLING] = {0};
	size_t probes = MIN((size_t)PROBES, map->lines.len); /* a few lines may be very long */
	for (size_t i = 0; i < probes; i++) {
		unsigned form = form_of(map->lines.items[i * map->lines.len / probes], separator);
		if (form && ++votes[form] > probes / 2)
			return form;
	}
	return 0;
}

struct map_extreme {
	bool found;
	size_t line;
	double value;
};

static void add_extreme(struct map *map, const struct map_extreme *extreme, const char *word,
                        size_t column)
{
	map_add(map, extreme->line, 2, -(int64_t)column,
	        text_of(arena_printf(map->arena, "[%s in column %zu] %.*s", word, column + 1,
	                             TEXT_ARGS(map->lines.items[extreme->line]))));
}

bool map_table(struct map *map)
{
	const char *separator = "\t|,; ";
	unsigned form = 0;
	while (*separator && !(form = common_form(map, *separator)))
		separator++;
	/* A log's lines have blanks, and a comma in their time. */
	if (!form || (map->is_log && (*separator == ' ' || form < 3)))
		return false;
	struct map_extreme least[COLUMNS] = {0};
	struct map_extreme most[COLUMNS] = {0};
	size_t rows = 0;
	size_t others = 0;
	for (size_t i = 0; i < map->lines.len; i++) {
		struct text line = map->lines.items[i];
		if (form_of(line, *separator) != form) {
			if (text_trim(line).len && others++ < OTHER_LINES)
				map_add(map, i, 3, 0, line);
			continue;
		}
		/* The header, which a rule may follow. */
		for (size_t above = i - MIN(i, 2); !rows && above < i; above++)
			if (text_trim(map->lines.items[above]).len)
				map_add(map, above, 1, 0, map->lines.items[above]);
		if (rows++ < FIRST_ROWS)
			map_add(map, i, 1, 0, line);
		struct map_row row = row_of(line, *separator);
		for (size_t c = 0; c < row.count; c++) {
			if (!(row.numeric >> c & 1))
				continue;
			struct map_extreme here = {true, i, value_of(row.cells[c])};
			least[c] = least[c].found && least[c].value <= here.value ? least[c] : here;
			most[c] = most[c].found && most[c].value >= here.value ? most[c] : here;
		}
	}
	for (size_t c = 0; c < COLUMNS; c++) {
		if (least[c].value < most[c].value) {
			add_extreme(map, &least[c], "least", c);
			add_extreme(map, &most[c], "most", c);
		}
	}
	map->title =
		arena_printf(map->arena, "a table of %zu rows, and %zu other lines", rows, others);
	return map_is_most(map, rows);
}
