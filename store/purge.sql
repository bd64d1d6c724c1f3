-- name: prepare
CREATE TEMP TABLE IF NOT EXISTS doomed_events (id INTEGER PRIMARY KEY);
CREATE TEMP TABLE IF NOT EXISTS doomed_items (ref INTEGER PRIMARY KEY);
DELETE FROM doomed_events;
DELETE FROM doomed_items;

-- ?1 is the scope as enum purge_scope numbers it, ?2 the name and ?3 the ref.
-- name: choose_events
INSERT INTO doomed_events
SELECT id FROM events WHERE ?1 = 0 AND session IN (SELECT id FROM sessions WHERE name = ?2)
UNION SELECT id FROM events WHERE ?1 = 2 AND ref = ?3
UNION SELECT id FROM events WHERE ?1 = 3;

-- An item that has expired may still have an excerpt, under its ref.
-- name: choose_items
INSERT INTO doomed_items
SELECT ref FROM items WHERE ?1 = 0 AND session IN (SELECT id FROM sessions WHERE name = ?2)
UNION SELECT ref FROM items WHERE ?1 = 1 AND ?2 IN (source, path)
UNION SELECT ?3 WHERE ?1 = 2
UNION SELECT ref FROM items WHERE ?1 = 3
UNION SELECT output FROM events WHERE id IN doomed_events AND output IS NOT NULL;

-- A URL, or the path of a file or of a folder that holds indexed files.
-- name: choose_place
INSERT OR IGNORE INTO doomed_items
SELECT ref FROM items WHERE path = ?1 OR (kind = 1 AND path >= ?1 || '/' AND path < ?1 || '0');

-- The source of an output is the subject of its event.
-- name: choose_expired_outputs
INSERT OR IGNORE INTO doomed_items
SELECT output FROM events
WHERE subject = (SELECT id FROM texts WHERE hash = ?1) AND output IS NOT NULL;

-- The last column says whether anything else would go: an excerpt, or the stats.
-- name: count
SELECT (SELECT count(*) FROM doomed_events), count(*), total(size),
	EXISTS (SELECT 1 FROM events WHERE output IN doomed_items AND flags & ?1 AND detail IS NOT NULL)
		OR (?2 = 3 AND EXISTS (SELECT 1 FROM usage))
FROM items LEFT JOIN texts ON texts.id = text WHERE ref IN doomed_items;

-- name: remove_excerpts
UPDATE events SET detail = NULL, error_key = NULL WHERE output IN doomed_items AND flags & ?1;

-- name: remove_rows
DELETE FROM events WHERE id IN doomed_events;
DELETE FROM items WHERE ref IN doomed_items;

-- name: remove_usage
DELETE FROM usage WHERE ?1 = 3 OR (?1 = 0 AND session IN (SELECT id FROM sessions WHERE name = ?2));

-- name: remove_tallies
DELETE FROM tallies
WHERE count = 0 OR ?1 = 3 OR (?1 = 0 AND session IN (SELECT id FROM sessions WHERE name = ?2));

-- name: remove_sessions
DELETE FROM sessions WHERE ?1 = 3 OR (?1 = 0 AND name = ?2);

-- name: bury_items
INSERT OR REPLACE INTO tombstones SELECT ?1, ref, ?2 FROM doomed_items;
