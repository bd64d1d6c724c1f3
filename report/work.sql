-- The newest ?3 events of kind ?2 in a session, with one row for those that are alike.
-- name: newest
SELECT max(id), ref, flags, exit_code, subject, detail, output, error_key
FROM (SELECT * FROM events WHERE session = ?1 AND kind = ?2 ORDER BY id DESC LIMIT ?3)
GROUP BY subject, flags, exit_code ORDER BY 1 DESC LIMIT ?4;

-- name: following
SELECT id, ref, flags, exit_code, subject, detail, output, error_key
FROM events WHERE session = ?1 AND kind = ?2 AND id >= ?3 ORDER BY id LIMIT ?4;
