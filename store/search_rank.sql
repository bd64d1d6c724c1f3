-- name: passage
SELECT document, start, size, line, code, shape, length FROM passages WHERE id = ?1;
