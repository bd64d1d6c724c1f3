-- name: find_fts5
SELECT fts5(?1);

-- take() keeps each row, and is true once it has had enough.
-- name: newest_postings
SELECT 1 FROM words WHERE words MATCH ?1 AND rowid BETWEEN ?2 AND ?3 AND take(words)
ORDER BY rowid DESC;

-- name: all_postings
SELECT take(words, 1) FROM words WHERE words MATCH ?1 LIMIT 1;
