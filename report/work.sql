-- The newest ?3 events of kind ?2 in a session.
-- name: newest
SELECT id, ref, flags, exit_code, subject, detail, output, error_key
FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id DESC LIMIT ?3;

-- name: following
SELECT id, ref, flags, exit_code, subject, detail, output, error_key
FROM events WHERE session = ?1 AND kind = ?2 AND id >= ?4 ORDER BY id LIMIT ?3;
