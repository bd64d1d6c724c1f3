-- name: settle
PRAGMA secure_delete = OFF;
PRAGMA journal_size_limit = 4194304;
PRAGMA cache_size = -6000;
PRAGMA wal_autocheckpoint = 4000;

-- name: identity
SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)
FROM pragma_application_id, pragma_user_version;

-- name: use_wal
PRAGMA journal_mode = WAL;

-- name: mark
SELECT value FROM marks WHERE name = ?1;

-- name: set_mark
INSERT OR REPLACE INTO marks VALUES (?1, ?2);

-- name: clear_mark
DELETE FROM marks WHERE name = ?1;

-- name: clear_marks
DELETE FROM marks WHERE name GLOB ?1 || '*';

-- Lets SQLite read a file that is shorter than its header says.
-- name: tolerate_damage
PRAGMA writable_schema = ON;
