-- Among the newest ?4 events of kind ?2, those that have none of the flags ?3.
-- name: newest
SELECT id, ref, subject, flags
FROM (SELECT * FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id DESC LIMIT ?4)
WHERE NOT flags & ?3 ORDER BY id DESC;

-- name: oldest
SELECT id, ref, subject, flags
FROM (SELECT * FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id LIMIT ?4)
WHERE NOT flags & ?3 ORDER BY id;
