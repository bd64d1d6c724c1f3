-- name: newest_passage
SELECT max(id) FROM passages;
