-- Its first column is 1 if a reader kept the WAL from being emptied.
-- name: empty_wal
PRAGMA wal_checkpoint(TRUNCATE);

-- name: clear_mark
DELETE FROM named_numbers WHERE name = ?1 AND value = ?2;

-- name: change_mark
UPDATE named_numbers SET value = ?3 WHERE name = ?1 AND value = ?2;
