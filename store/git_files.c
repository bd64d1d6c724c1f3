#include "store/git_files.h"

#include "base/file.h"
#include "base/path.h"
#include "store/git_config.h"

#include <string.h>

#define SHA1_DIGITS 40
#define SHA256_DIGITS 64
/* Of each file that names commits, the first few are enough. */
#define IDS_PER_FILE 4
#define REFS_PER_FOLDER 4
#define START_MAX ((size_t)4096)

/* A pack's index: a header, how many ids start with each byte or a lower one, and the sorted ids.
 */
#define INDEX_HEADER "\377tOc\0\0\0\2"
#define INDEX_COUNT_AT (8 + 255 * 4)
#define INDEX_IDS_AT (8 + 256 * 4)

static struct text read_start(struct arena *arena, const char *folder, const char *name)
{
	struct error ignored;
	struct buf start = {.arena = arena};
	int fd = file_open(path_join(arena, folder, name), O_RDONLY, &ignored);
	if (fd >= 0)
		file_read_some(fd, START_MAX, &start);
	file_close(&fd);
	return buf_text(&start);
}

static bool is_id(const char *word)
{
	size_t len = strlen(word);
	return (len == SHA1_DIGITS || len == SHA256_DIGITS) &&
	       strspn(word, "0123456789abcdef") == len && strspn(word, "0") < len;
}

/* A line of a ref or of a list of refs starts with an id, and a line of a log with two. */
static void add_ids(struct arena *arena, struct text lines, string_list *ids)
{
	size_t end = ids->len + IDS_PER_FILE;
	for (struct text line, word; ids->len < end && text_split(&lines, '\n', &line);)
		for (int i = 0; i < 2 && text_split(&line, ' ', &word); i++) {
			const char *id = arena_string(arena, word);
			if (is_id(id))
				list_push(arena, ids, id);
		}
}

string_list git_files_commits(struct arena *arena, const char *git_dir)
{
	static const char *const files[] = {"HEAD", "logs/HEAD", "shallow", "packed-refs"};
	static const char *const folders[] = {"refs/remotes/origin", "refs/heads"};
	string_list ids = {0};
	struct text head = text_trim(read_start(arena, git_dir, "HEAD"));
	if (text_starts_with(head, "ref: refs/")) {
		const char *branch = arena_string(arena, text_from(head, strlen("ref: ")));
		add_ids(arena, read_start(arena, git_dir, branch), &ids);
	}
	for (size_t i = 0; i < COUNT(files); i++)
		add_ids(arena, read_start(arena, git_dir, files[i]), &ids);
	for (size_t i = 0; i < COUNT(folders); i++) {
		struct error ignored;
		string_list names = {0};
		const char *folder = path_join(arena, git_dir, folders[i]);
		file_list(arena, folder, &names, &ignored);
		for (size_t n = 0; n < MIN(names.len, REFS_PER_FOLDER); n++)
			add_ids(arena, read_start(arena, folder, names.items[n]), &ids);
	}
	return ids;
}

static int digit_value(char digit)
{
	return ascii_is_digit(digit) ? digit - '0' : digit - 'a' + 10;
}

static bool index_has(struct text index, const char *id)
{
	unsigned char wanted[SHA256_DIGITS / 2];
	size_t width = strlen(id) / 2;
	if (index.len < INDEX_IDS_AT || memcmp(index.data, INDEX_HEADER, 8) != 0)
		return false;
	for (size_t i = 0; i < width; i++)
		wanted[i] =
			(unsigned char)(digit_value(id[2 * i]) * 16 + digit_value(id[2 * i + 1]));
	size_t high = 0;
	for (size_t i = 0; i < 4; i++)
		high = high << 8 | (unsigned char)index.data[INDEX_COUNT_AT + i];
	high = MIN(high, (index.len - INDEX_IDS_AT) / width);
	for (size_t low = 0; low < high;) {
		size_t middle = low + (high - low) / 2;
		int order = memcmp(wanted, index.data + INDEX_IDS_AT + middle * width, width);
		if (order == 0)
			return true;
		if (order < 0)
			high = middle;
		else
			low = middle + 1;
	}
	return false;
}

static bool objects_have_any(struct arena *arena, const char *objects, const string_list *ids)
{
	struct error ignored;
	string_list names = {0};
	const char *packs = path_join(arena, objects, "pack");
	file_list(arena, packs, &names, &ignored);
	list_each (name, &names) {
		struct text index;
		if (!text_ends_with(text_of(*name), ".idx") ||
		    !file_map(arena, path_join(arena, packs, *name), &index, &ignored))
			continue;
		list_each (id, ids)
			if (is_id(*id) && index_has(index, *id))
				return true;
	}
	list_each (id, ids)
		if (is_id(*id) &&
		    file_exists(arena_printf(arena, "%s/%.2s/%s", objects, *id, *id + 2)))
			return true;
	return false;
}

bool git_files_have_any(const char *git_dir, const string_list *ids)
{
	struct arena arena = {0};
	const char *objects = path_join(&arena, git_dir, "objects");
	bool found = objects_have_any(&arena, objects, ids);
	struct text borrowed = read_start(&arena, objects, "info/alternates");
	for (struct text line; !found && text_split(&borrowed, '\n', &line);)
		found = line.len &&
		        objects_have_any(&arena,
		                         path_real(&arena, objects, arena_string(&arena, line)),
		                         ids);
	arena_free(&arena);
	return found;
}

/* "https://me@Host/a/b.git/" and "git@host:a/b" are both "host/a/b". A folder is its path. */
static const char *plain_address(struct arena *arena, struct text url)
{
	size_t scheme = text_find(url, TEXT("://"));
	url = text_from(url, scheme == TEXT_NOT_FOUND ? 0 : scheme + strlen("://"));
	size_t login = text_find(url, TEXT("@"));
	if (login < text_find(url, TEXT("/")))
		url = text_from(url, login + 1);
	url.len -= text_ends_with(url, "/");
	url.len -= text_ends_with(url, ".git") ? strlen(".git") : 0;
	url.len -= text_ends_with(url, "/");
	char *address = arena_string(arena, url);
	for (char *c = address; *c && address[0] != '/'; c++)
		*c = (char)(*c == ':' ? '/' : ascii_lower(*c));
	return address;
}

string_list git_files_remotes(struct arena *arena, const char *git_dir)
{
	struct error ignored;
	git_settings settings = {0};
	string_list origin = {0}, others = {0};
	git_config_parse(arena, path_join(arena, git_dir, "config"), &settings, &ignored);
	list_each (setting, &settings) {
		string_list *list =
			strcmp(setting->key, "remote.origin.url") == 0 ? &origin : &others;
		if (git_config_is_remote_url(setting))
			list_push(arena, list, plain_address(arena, text_of(setting->value)));
	}
	return origin.len ? origin : others;
}
