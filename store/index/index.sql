-- Those that run for each passage say OR IGNORE or OR REPLACE. A statement that could fail half
-- way would make FTS5 write out a segment first.

-- name: next_new
SELECT d.id, d.text, (SELECT size FROM texts WHERE id = d.text), role, kind, about, source, path,
	first, count
FROM documents d INDEXED BY documents_to_index WHERE done IS NULL AND d.id > ?1
ORDER BY d.id LIMIT 1;

-- name: bytes_to_index
SELECT total((SELECT size FROM texts WHERE id = text))
FROM documents INDEXED BY documents_to_index WHERE done IS NULL;

-- name: next_passage_id
SELECT coalesce(max(id), 0) + 1 FROM passages;

-- name: add_passage
INSERT OR REPLACE INTO passages VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);

-- name: note_progress
UPDATE OR IGNORE documents SET first = ?2, count = ?3, done = ?4 WHERE id = ?1;

-- ?1 is NULL to add, and 'delete' to remove.
-- name: write_words
INSERT INTO words (words, rowid,
	c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11,
	c12, c13, c14, c15, c16, c17, c18, c19, c20, c21, c22, c23)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: choose_unowned
CREATE TEMP TABLE IF NOT EXISTS unowned (id INTEGER PRIMARY KEY);
DELETE FROM unowned;
INSERT INTO unowned
SELECT d.id FROM loose_texts l CROSS JOIN documents d ON d.text = l.text
WHERE NOT CASE role
	WHEN {DOCUMENT_SUBJECT} THEN EXISTS (SELECT 1 FROM events WHERE subject = d.text)
	WHEN {DOCUMENT_DETAIL} THEN EXISTS (SELECT 1 FROM events INDEXED BY events_by_detail
		WHERE detail = d.text AND subject IS nullif(d.about, 0))
	ELSE EXISTS (SELECT 1 FROM items WHERE text = d.text AND source = d.source AND path = d.path)
END;

-- name: any_loose
SELECT 1 FROM loose_texts;

-- name: count_unowned
SELECT total(count) FROM documents WHERE id IN unowned;

-- name: next_unowned
SELECT d.id, d.text, (SELECT size FROM texts WHERE id = d.text), role, kind, about, source, path,
	first, count
FROM unowned u CROSS JOIN documents d ON d.id = u.id WHERE u.id > ?1 AND count > 0
ORDER BY u.id LIMIT 1;

-- name: remove_passage
DELETE FROM passages WHERE id = ?1;

-- name: remove_unowned
DELETE FROM documents WHERE id IN unowned;

-- Terms that wait to be written stay in the processor's cache, and segments are merged seldom.
-- name: clear
INSERT INTO words (words) VALUES ('delete-all');
INSERT INTO words (words, rank) VALUES ('hashsize', 3000000), ('automerge', 12);
DELETE FROM passages;
DELETE FROM spellings;
DELETE FROM rosters;
UPDATE documents SET first = NULL, count = NULL, done = NULL WHERE count > 0;

-- A lone segment is left as it is, though it may hold the words of deleted rows. The row that
-- comes and goes here makes sure of a second one.
-- name: merge_all
INSERT INTO words (words, rank) VALUES ('automerge', 0);
INSERT INTO words (rowid, c0) VALUES (-1, 'a');
INSERT INTO words (words, rowid, c0) VALUES ('delete', -1, 'a');
INSERT INTO words (words) VALUES ('optimize');
INSERT INTO words (words, rank) VALUES ('automerge', 12);
