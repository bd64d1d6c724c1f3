-- name: passage
SELECT document, start, size, line, code, shape FROM passages WHERE id = ?1;
