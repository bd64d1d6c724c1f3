-- Events and items are known to be new, and say OR IGNORE all the same: for a statement with
-- triggers that could fail half way, SQLite first copies each page that it changes.

-- name: find_session
SELECT id, captured FROM sessions WHERE name = ?1 AND host = ?2;

-- name: add_session
INSERT INTO sessions (name, host, worktree, captured) VALUES (?1, ?2, ?3, ?4);

-- name: mark_captured
UPDATE sessions SET captured = 1 WHERE id = ?1;

-- name: has_event
SELECT 1 FROM events WHERE ref = ?1;

-- name: add_event
INSERT OR IGNORE INTO events (ref, session, time, kind, flags, exit_code, tool, subject, detail, output,
	error_key, offered, sent, said, loaded)
VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15);

-- name: has_item
SELECT 1 FROM items WHERE ref = ?1;

-- name: has_newer_item
SELECT 1 FROM items WHERE kind <> {ITEM_OUTPUT} AND source = ?1 AND path = ?2 AND time >= ?3;

-- name: remove_replaced
DELETE FROM items WHERE kind <> {ITEM_OUTPUT} AND source = ?1 AND path = ?2;

-- name: add_item
INSERT OR IGNORE INTO items (ref, session, worktree, time, used, kind, source, path, version, text,
	imported)
VALUES (?1, ?2, iif(?2 IS NULL, ?3, NULL), ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11);

-- name: add_usage
INSERT OR IGNORE INTO usage VALUES (?1, ?2, ?3, ?4, ?5, ?6, nullif(?7, ''));

-- name: mark_read
UPDATE items SET used = ?2 WHERE ref = ?1 AND used < ?2;

-- Keeps the indexes of refs and hashes in memory, and copies the WAL once in several commits.
-- name: write_in_bulk
PRAGMA cache_size = -96000;
PRAGMA temp_store = MEMORY;
PRAGMA wal_autocheckpoint = 16000;
