-- name: npm_events
SELECT e.session_id, coalesce(nullif(m.project_dir, ''), e.project_dir), e.created_at,
	e.id || ' ' || e.created_at, e.type, e.data
FROM session_events AS e LEFT JOIN session_meta AS m USING (session_id)
WHERE e.category <> 'sandbox' AND e.session_id <> ''
ORDER BY e.id;

-- name: npm_folder
SELECT project_dir FROM session_meta WHERE project_dir LIKE '/%'
UNION ALL SELECT project_dir FROM session_events WHERE project_dir LIKE '/%'
LIMIT 1;

-- name: npm_any_file
SELECT file_path FROM sources WHERE file_path LIKE '/%' LIMIT 1;

-- name: npm_chunks
SELECT s.id, s.label, s.file_path, s.indexed_at, c.title, c.content
FROM (SELECT rowid AS chunk, source_id FROM chunks ORDER BY 2, 1 LIMIT -1) AS place
CROSS JOIN sources AS s ON s.id = place.source_id
CROSS JOIN chunks AS c ON c.rowid = place.chunk;
