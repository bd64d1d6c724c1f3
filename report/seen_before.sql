-- Whether the session ?2 of host ?3 had this error in another event than ?4.
-- name: had_it
SELECT 1 FROM events INDEXED BY events_by_error
WHERE error_key = ?1 AND ref <> ?4
	AND session IN (SELECT id FROM sessions WHERE name = ?2 AND host = ?3)
LIMIT 1;

-- Each other session's last failure with this error. A purge leaves it no detail.
-- name: failures
SELECT max(e.id), e.session, s.worktree, e.time
FROM (SELECT * FROM events WHERE error_key = ?1 ORDER BY id DESC LIMIT 500) e
JOIN sessions s ON s.id = e.session
WHERE e.detail IS NOT NULL AND NOT (s.name = ?2 AND s.host = ?3)
GROUP BY e.session ORDER BY 1 DESC LIMIT ?4;
