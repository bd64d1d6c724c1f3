-- The short texts that events hold, after the last that was joined, each with the time of one
-- event. Paths stay apart, since a filter reads them all.
-- name: candidates
SELECT t.id, t.size, e.time
FROM texts t CROSS JOIN events e ON e.id = ifnull(
	(SELECT min(id) FROM events WHERE subject = t.id),
	(SELECT id FROM events WHERE detail = t.id))
WHERE t.id > ifnull((SELECT last FROM joined_blocks ORDER BY id DESC LIMIT 1), 0)
	AND t.size <= ?1 AND NOT (e.subject IS t.id AND e.kind IN ({EVENT_EDIT}, {EVENT_READ}))
ORDER BY t.id;

-- name: around
SELECT id, last FROM joined_blocks WHERE id <= ?1 ORDER BY id DESC LIMIT 1;

-- name: block
SELECT packed FROM joined_blocks WHERE id = ?1;

-- name: all_blocks
SELECT id, packed FROM joined_blocks;

-- name: put
INSERT OR REPLACE INTO joined_blocks VALUES (?1, ?2, ?3, ?4);

-- name: remove
DELETE FROM joined_blocks WHERE id = ?1;

-- name: remove_all
DELETE FROM joined_blocks;
