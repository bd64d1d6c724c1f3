-- name: document
SELECT text, size, first, count, role, about, source, path
FROM documents d JOIN texts t ON t.id = d.text WHERE d.id = ?1;

-- Each gives owners, newest first, with the same columns. ?1 to ?8 are a filter: see filter.h.
-- Their ids are from ?9 to ?10, and ?11 is the text.

-- name: subject_owners
SELECT ref, kind, time, s.name, s.host, s.worktree, 0, e.id, e.session, flags, detail
FROM events e INDEXED BY events_by_subject LEFT JOIN sessions s ON s.id = e.session
WHERE subject = ?11 AND e.id BETWEEN ?9 AND ?10
	AND (?1 IS NULL OR s.name = ?1 OR inherits(?1, s.name, e.time))
	AND (?2 IS NULL OR s.worktree = ?2) AND (?3 IS NULL OR s.host = ?3)
	AND (NOT ?4 OR ?4 >> e.kind & 1) AND (NOT ?5 OR (?5 = 1) = (e.flags & {EVENT_FAILED}))
	AND e.time BETWEEN ?6 AND ?7 AND (e.time < ?7 OR e.id < ?8)
ORDER BY e.id DESC;

-- An excerpt stands in for its output only once that has expired.
-- name: detail_owners
SELECT ref, kind, time, s.name, s.host, s.worktree, 0, 0, 0, flags, 0
FROM events e INDEXED BY events_by_detail LEFT JOIN sessions s ON s.id = e.session
WHERE detail = ?11 AND subject IS ?12 AND e.id BETWEEN ?9 AND ?10
	AND (?1 IS NULL OR s.name = ?1 OR inherits(?1, s.name, e.time))
	AND (?2 IS NULL OR s.worktree = ?2) AND (?3 IS NULL OR s.host = ?3)
	AND (NOT ?4 OR ?4 >> e.kind & 1) AND (NOT ?5 OR (?5 = 1) = (e.flags & {EVENT_FAILED}))
	AND e.time BETWEEN ?6 AND ?7 AND (e.time < ?7 OR e.id < ?8)
	AND NOT (flags & {EVENT_EXCERPT} AND EXISTS (SELECT 1 FROM items WHERE ref = e.output))
ORDER BY e.id DESC;

-- name: item_owners
SELECT i.ref, i.kind, i.time, s.name, s.host, coalesce(i.worktree, s.worktree), version, 0, 0,
	e.flags, 0
FROM items i INDEXED BY items_by_text LEFT JOIN sessions s ON s.id = i.session
	LEFT JOIN events e ON e.output = i.ref
WHERE text = ?11 AND source = ?12 AND path = ?13 AND i.id BETWEEN ?9 AND ?10
	AND (?1 IS NULL OR s.name = ?1 OR inherits(?1, s.name, i.time))
	AND (?2 IS NULL OR coalesce(i.worktree, s.worktree) = ?2) AND (?3 IS NULL OR s.host = ?3)
	AND (NOT ?4 OR ?4 >> e.kind & 1)
	AND (NOT ?5 OR (?5 = 1) = (ifnull(e.flags, 0) & {EVENT_FAILED}))
	AND i.time BETWEEN ?6 AND ?7 AND (i.time < ?7 OR e.id < ?8)
ORDER BY i.id DESC;

-- The session's last prompt, unless it has been answered.
-- name: open_question
SELECT p.ref FROM sessions s JOIN events p ON p.id = (
	SELECT max(id) FROM events WHERE session = s.id AND kind = {EVENT_PROMPT})
WHERE s.name = ?1 AND NOT EXISTS (
	SELECT 1 FROM events WHERE session = s.id AND kind = {EVENT_REPLY} AND id > p.id)
ORDER BY p.id DESC;

-- Other sessions may have written in between, but not many times within one exchange.
-- name: events_before
SELECT (SELECT first FROM documents WHERE text = subject AND role = {DOCUMENT_SUBJECT})
FROM events NOT INDEXED
WHERE id BETWEEN ?1 - 32 AND ?1 - 1 AND session = ?2 ORDER BY id DESC;

-- name: events_after
SELECT (SELECT first FROM documents WHERE text = subject AND role = {DOCUMENT_SUBJECT})
FROM events NOT INDEXED
WHERE id BETWEEN ?1 + 1 AND ?1 + 32 AND session = ?2 ORDER BY id;
