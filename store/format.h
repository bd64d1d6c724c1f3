/*
 * The versions of what we store. Each rises alone, and docs/storage.md says what each has changed.
 * What is older is read, and what is newer is refused untouched.
 */
#pragma once

/* To raise it, change schema.sql and add a step to migrate.sql and migrate.c. */
#define DATABASE_FORMAT 3
/* To raise it, have record.c code the new field only from that format on. */
#define JOURNAL_FORMAT 2
/* A new member needs no new version, since an absent one counts as zero. */
#define SESSION_FORMAT 1

/* The records of an earlier journal were redacted by weaker rules. See scrub.h. */
#define JOURNAL_FORMAT_WELL_REDACTED 2
