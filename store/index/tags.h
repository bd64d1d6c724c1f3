/*
 * Tags: terms that no text gives, by which the index knows a passage's files and whether it is
 * code.
 *
 * A path has a tag for each folder above it, for its last part and for its last two. So tags find
 * all that is on a file, and now and then something else.
 */
#pragma once

#include "base/buf.h"

#define TAG_CODE "+#c"

/* What has a path's tags. The characters are stored. */
enum tag_holder {
	TAG_SUBJECT = 's', /* the path itself, as the subject of an edit or read */
	TAG_BODY = 'b',    /* such an event's detail, or an item */
};

/* Adds the tags of the paths, which are a line each. A space follows each tag. */
void tags_of_paths(struct buf *tags, enum tag_holder holder, struct text paths);
/*
 * In FTS5's syntax: what is on `file` or below it, or on a path that ends in `as_typed`. NULL if
 * tags cannot tell.
 */
const char *tags_of_file(struct arena *arena, enum tag_holder holder, const char *file,
                         const char *as_typed);
