#include "hosts/backup.h"

#include "base/file.h"
#include "base/hash.h"
#include "base/path.h"

#include <inttypes.h>
#include <string.h>

/* Enough to go back over an install, an upgrade and an uninstall. They may hold secrets. */
#define COPIES_KEPT 3

const char *backup_save(struct arena *arena, const char *root, const char *path, struct text text,
                        struct error *err)
{
	const char *folder = path_join(arena, root, "backups");
	const char *name = path_name(path);
	/* Many hosts have a settings.json. Copies are numbered, since clocks can go back. */
	const char *prefix = arena_printf(arena, "%s-%08" PRIx32 ".", name + strspn(name, "."),
	                                  (uint32_t)hash_text(text_of(path), 0));
	string_list names;
	string_list copies = {0};
	int64_t newest = 0;
	if (!file_list(arena, folder, &names, err))
		return NULL;
	list_each (other, &names) {
		if (text_starts_with(text_of(*other), prefix) &&
		    text_to_int(text_of(*other + strlen(prefix)), &newest))
			list_push(arena, &copies, path_join(arena, folder, *other));
	}
	const char *copy =
		arena_printf(arena, "%s/%s%06" PRIu64, folder, prefix, (uint64_t)newest + 1);
	if (!file_replace(copy, text, FILE_SYNCED, err))
		return NULL;
	for (size_t i = 0; i + COPIES_KEPT <= copies.len; i++)
		if (!file_remove(copies.items[i], err))
			return NULL;
	return copy;
}
