-- name: items
SELECT (SELECT count(*) FROM items), total(size) FROM texts WHERE id IN (SELECT text FROM items);

-- name: read_backs
SELECT count(*) FROM events WHERE flags & ?1 AND output IN (SELECT read_back FROM usage);
