-- The index of the WAL is then kept in memory.
-- name: without_shared_memory
PRAGMA locking_mode = EXCLUSIVE;

-- A sort must not spill text that is not yet redacted to a file.
-- name: begin_reading
PRAGMA trusted_schema = OFF;
PRAGMA temp_store = MEMORY;
BEGIN;
SELECT count(*) FROM sqlite_schema;

-- name: has_table
SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ?1;
