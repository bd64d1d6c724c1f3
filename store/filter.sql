-- name: newest_subject
SELECT max(subject) FROM events;

-- The subjects with one of the tags ?1, and the paths that have yet to be indexed.
-- name: subjects_tagged
SELECT d.text FROM words CROSS JOIN passages p ON p.id = words.rowid CROSS JOIN documents d ON d.id = p.document
WHERE words MATCH ?1
UNION ALL
SELECT text FROM documents d INDEXED BY documents_to_index WHERE done IS NULL AND role = {DOCUMENT_SUBJECT}
	AND EXISTS (SELECT 1 FROM events WHERE subject = d.text AND kind IN ({EVENT_EDIT}, {EVENT_READ}));

-- name: moment_of
SELECT time, id FROM events WHERE ref = ?1 UNION ALL SELECT time, 0 FROM items WHERE ref = ?1;

-- A whole id comes first.
-- name: sessions_starting
SELECT DISTINCT name FROM sessions WHERE name >= ?1 AND substr(name, 1, length(?1)) = ?1
ORDER BY name LIMIT 8;
