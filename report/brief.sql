-- The newest events of kind ?2 whose failure flag is ?3, one for each subject.
-- name: latest
SELECT subject, detail, max(id) FROM events
WHERE session IN (SELECT id FROM sessions WHERE name = ?1) AND kind = ?2 AND flags & 1 = ?3
GROUP BY subject ORDER BY 3 DESC LIMIT ?4;
