-- name: unread
SELECT subject, (SELECT 1 FROM events e WHERE e.subject = u.subject AND kind = {EVENT_EDIT})
FROM unread_subjects u ORDER BY subject LIMIT 1;

-- name: add_write
INSERT OR IGNORE INTO writes VALUES (?1, ?2);

-- name: mark_read
DELETE FROM unread_subjects WHERE subject = ?1;

-- A path has many reads, and is seldom a command too. Indexes tell both without a look at the rows.
-- name: writers
WITH subjects AS MATERIALIZED (
	SELECT subject FROM writes WHERE name = ?1 UNION SELECT subject FROM unread_subjects
), writers AS (
	SELECT e.* FROM subjects w CROSS JOIN events e INDEXED BY events_by_path ON e.subject = w.subject
	WHERE e.kind IN ({EVENT_EDIT}, {EVENT_READ}) AND +e.kind = {EVENT_EDIT} AND e.time >= ?2
	UNION ALL
	SELECT e.* FROM subjects w CROSS JOIN events e ON e.subject = w.subject
	WHERE e.kind = {EVENT_COMMAND} AND e.time >= ?2 AND (SELECT count(*) FROM events WHERE subject = w.subject) >
		(SELECT count(*) FROM events WHERE subject = w.subject AND kind IN ({EVENT_EDIT}, {EVENT_READ})))
SELECT e.id, e.ref, e.session, e.time, e.kind, e.flags, e.exit_code, e.subject, e.detail, s.worktree
FROM writers e LEFT JOIN sessions s ON s.id = e.session;

-- name: time_of_edit
SELECT time FROM writes w CROSS JOIN events e ON e.id IN (
	SELECT id FROM events INDEXED BY events_by_path
	WHERE subject = w.subject AND kind IN ({EVENT_EDIT}, {EVENT_READ}) AND +kind = {EVENT_EDIT}
	ORDER BY time DESC LIMIT ?2 + 1)
WHERE name = ?1 ORDER BY time DESC LIMIT 1 OFFSET ?2;

-- name: before
SELECT * FROM events WHERE session = ?1 AND kind = ?2 AND id < ?3 ORDER BY id DESC LIMIT ?4;
