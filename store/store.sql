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

-- The last connection to close empties the WAL, and keeps all others out meanwhile. This does most
-- of that work first, and keeps nobody out.
-- name: copy_wal
PRAGMA wal_checkpoint(PASSIVE);

-- Lets SQLite read a file that is shorter than its header says.
-- name: tolerate_damage
PRAGMA writable_schema = ON;
