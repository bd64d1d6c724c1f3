-- name: find_text
SELECT id FROM texts WHERE hash = ?1;

-- name: add_text
INSERT INTO texts (hash, size, lines, cut) VALUES (?1, ?2, ?3, ?4);

-- name: add_block
INSERT OR REPLACE INTO blocks VALUES (?1, ?2, ?3);

-- name: has_text
SELECT 1 FROM texts WHERE id = ?1;

-- name: text
SELECT hash, size, lines, cut FROM texts WHERE id = ?1;

-- name: block
SELECT newlines, packed FROM blocks WHERE id = ?1;

-- name: block_newlines
SELECT newlines FROM blocks WHERE id = ?1;

-- name: remove_blocks
DELETE FROM blocks WHERE id >= ?1 AND id < ?2;

-- name: remove_text
DELETE FROM texts WHERE id = ?1;

-- name: orphans
SELECT l.text FROM loose_texts l
WHERE NOT EXISTS (SELECT 1 FROM items WHERE text = l.text)
	AND NOT EXISTS (SELECT 1 FROM events WHERE subject = l.text)
	AND NOT EXISTS (SELECT 1 FROM events WHERE detail = l.text)
ORDER BY l.text;

-- name: clear_loose
DELETE FROM loose_texts;
