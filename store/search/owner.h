/* Owners: the event or item that a hit names, among those that share its text and name. */
#pragma once

#include "store/search/search.h"

enum nearness {
	NEAR_PROJECT,
	NEAR_WORKTREE,
	NEAR_SESSION,
};

/* A document, with its owner. */
struct owner {
	int64_t text;
	int64_t size;
	int64_t first; /* passage */
	int64_t count;

	bool owned; /* by something that passes the filters. The rest describes that owner. */
	struct hit hit;
	enum nearness nearness;
	bool is_output;
	bool is_subject;
	bool is_path;  /* the subject of an edit or read */
	int64_t patch; /* the text of such an edit's change, or 0 */
	int64_t about; /* the subject that stands before a detail when its event is read, or 0 */
	int64_t event; /* its id, with that of its session, for an event's own words */
	int64_t session;
	const char *file; /* the path of an indexed file */
	int64_t version;

	bool ranked; /* one of its passages has had its turn */
	bool judged;
	const char *withheld; /* why, once it is judged */
};

/* Once for each connection. */
void owner_prepare(struct db *db);
/* Takes the nearest owner, and of those the newest. */
void owner_find(struct arena *arena, struct db *db, const struct search *search, int64_t id,
                struct owner *document);

typedef LIST(struct owner) owner_list;

/* Adds a path's document once for each edit that passes the filters, newest first. */
void owner_edits(struct arena *arena, struct db *db, struct filter filter, const struct owner *path,
                 owner_list *edits);
/* The ref of the prompt that the asking session is working on, or 0. */
int64_t owner_open_question(struct db *db, const struct search *search);

/* Looks at the file that the document came from. */
enum hit_state owner_state(const struct owner *document);

/* The first passages of the events before and after, nearest first. 0 where there is none. */
#define NEIGHBOURS 2
struct neighbours {
	int64_t before[NEIGHBOURS];
	int64_t after[NEIGHBOURS];
};

struct neighbours owner_neighbours(struct db *db, const struct owner *document);
