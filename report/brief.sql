-- name: named
SELECT id, name, worktree FROM sessions WHERE name = ?1 ORDER BY host IS ?2 DESC, id DESC LIMIT 1;

-- The session of the newest prompt (kind ?3) in a worktree, leaving out the one named ?2.
-- name: latest
SELECT id, name, worktree, (
	SELECT time FROM events WHERE session = s.id AND kind = ?3 ORDER BY id DESC LIMIT 1
) AS asked
FROM sessions s WHERE worktree = ?1 AND name IS NOT ?2 ORDER BY asked DESC, id DESC LIMIT 1;
