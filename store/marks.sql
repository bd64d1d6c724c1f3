-- name: mark
SELECT value FROM marks WHERE name = ?1;

-- name: set_mark
INSERT OR REPLACE INTO marks VALUES (?1, ?2);

-- name: clear_mark
DELETE FROM marks WHERE name = ?1;

-- name: clear_marks
DELETE FROM marks WHERE name GLOB ?1 || '*';
