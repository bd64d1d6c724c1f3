-- name: matches
SELECT p.text, p.start, p.size, p.line
FROM words JOIN passages p ON p.id = words.rowid WHERE words MATCH ?1 ORDER BY rank;

-- The newest event or item with the text ?1 that passes the filters.
-- name: owner
SELECT o.ref, o.is_item, o.kind, o.source, o.time, s.name, s.host
FROM (
	SELECT ref, 1 AS is_item, kind, source, time, session, worktree FROM items WHERE text = ?1
	UNION ALL
	SELECT ref, 0, kind, NULL, time, session, NULL FROM events WHERE subject = ?1 OR detail = ?1
) o LEFT JOIN sessions s ON s.id = o.session
WHERE (?2 IS NULL OR s.name = ?2) AND (?3 IS NULL OR coalesce(o.worktree, s.worktree) = ?3)
	AND (?4 IS NULL OR instr(o.source, ?4)) AND (?5 IS NULL OR s.host = ?5) AND o.time >= ?6
ORDER BY o.time DESC, o.is_item DESC LIMIT 1;
