-- ?1 to ?8 are a filter: see filter.h. Each half is for one index: ?9 is NULL, or else lists the
-- subjects to keep. SQLite merges the two.
-- name: newest_first
WITH passing AS NOT MATERIALIZED (
	SELECT e.ref, e.subject, e.time, e.id, e.kind
	FROM events e LEFT JOIN sessions s ON s.id = e.session
	WHERE (?1 IS NULL OR s.name = ?1 OR inherits(?1, s.name, e.time))
	AND (?2 IS NULL OR s.worktree = ?2) AND (?3 IS NULL OR s.host = ?3)
	AND (NOT ?4 OR ?4 >> e.kind & 1) AND (NOT ?5 OR (?5 = 1) = (e.flags & {EVENT_FAILED}))
	AND e.time BETWEEN ?6 AND ?7 AND (e.time < ?7 OR e.id < ?8)
)
SELECT * FROM passing WHERE ?9 IS NULL
UNION ALL
SELECT * FROM passing
WHERE ?9 IS NOT NULL AND id IN (
	SELECT id FROM events INDEXED BY events_by_path
	WHERE subject IN (SELECT value FROM json_each(?9)) AND kind IN ({EVENT_EDIT}, {EVENT_READ})
		AND time BETWEEN ?6 AND ?7)
ORDER BY 3 DESC, 4 DESC;

-- The hours in which something may pass ?1 to ?5 of a filter, from ?7 back to ?6.
-- name: hours
WITH passing AS (
	SELECT 0 WHERE coalesce(?1, ?2, ?3) IS NULL
	UNION ALL
	SELECT id FROM sessions WHERE (?1 IS NULL OR name = ?1 OR inherits(?1, name, 0))
		AND (?2 IS NULL OR worktree = ?2) AND (?3 IS NULL OR host = ?3))
SELECT DISTINCT hour FROM tallies
WHERE session IN passing AND hour BETWEEN ?6 AND ?7
	AND kind <> {TALLY_USAGE} AND (NOT ?4 OR ?4 >> kind & 1)
	AND CASE ?5 WHEN 0 THEN count WHEN 1 THEN failures ELSE count - failures END > 0
ORDER BY hour DESC;

-- name: first_and_last_time
SELECT (SELECT min(time) FROM events), (SELECT max(time) FROM events);

-- name: entry
SELECT e.ref, s.name, s.host, s.worktree, e.time, e.kind, e.flags, e.exit_code, e.tool, e.subject,
	e.detail, e.output
FROM events e LEFT JOIN sessions s ON s.id = e.session WHERE e.ref = ?1;

-- name: of_output
SELECT ref FROM events WHERE output = ?1;
