-- name: output
SELECT text FROM items WHERE ref = ?1;
