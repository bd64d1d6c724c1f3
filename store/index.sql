-- name: next_text
SELECT id, size FROM texts WHERE id >= ?1 ORDER BY id LIMIT 1;

-- name: add_passage
INSERT INTO passages (text, start, size, line) VALUES (?1, ?2, ?3, ?4);

-- name: add_words
INSERT INTO words (rowid, passage) VALUES (?1, ?2);

-- name: passages
SELECT id, start, size FROM passages WHERE text = ?1 ORDER BY id;

-- name: remove_words
INSERT INTO words (words, rowid, passage) VALUES ('delete', ?1, ?2);

-- name: remove_passages
DELETE FROM passages WHERE text = ?1;

-- name: total_size
SELECT total(size) FROM texts;

-- name: clear
INSERT INTO words (words) VALUES ('delete-all');
DELETE FROM passages;

-- A lone segment is left as it is, though it may hold the words of deleted rows. The row that
-- comes and goes here makes sure of a second one.
-- name: merge_all
INSERT INTO words (words, rank) VALUES ('automerge', 0);
INSERT INTO words (rowid, passage) VALUES (0, 'a');
INSERT INTO words (words, rowid, passage) VALUES ('delete', 0, 'a');
INSERT INTO words (words) VALUES ('optimize');
INSERT INTO words (words, rank) VALUES ('automerge', 4);
