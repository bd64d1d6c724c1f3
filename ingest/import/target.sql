-- Refs and hashes land all over their indexes, so each commit rewrites most of those pages. This
-- keeps them in memory (32 MB), and copies them from the WAL once in several commits.
-- name: write_in_bulk
PRAGMA cache_size = -32000;
PRAGMA temp_store = MEMORY;
PRAGMA wal_autocheckpoint = 16000;

-- name: is_captured
SELECT 1 FROM sessions WHERE name = ?1 AND captured AND (host = ?2 OR ?2 IS NULL);

-- name: has_first_hand_events
SELECT 1 FROM events
WHERE session IN (SELECT id FROM sessions WHERE name = ?1) AND instr(tool, ?2) <> 1 LIMIT 1;
