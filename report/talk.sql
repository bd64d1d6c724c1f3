-- The newest ?3 events of kind ?2 in a session.
-- name: newest
SELECT id, ref, subject, flags FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id DESC LIMIT ?3;

-- name: oldest
SELECT id, ref, subject, flags FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id LIMIT ?3;
