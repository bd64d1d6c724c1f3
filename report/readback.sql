-- name: item
SELECT text, iif(path = '', source, path) FROM items WHERE ref = ?1;

-- name: event
SELECT subject, detail, kind, flags, output FROM events WHERE ref = ?1;

-- name: event_of_output
SELECT ref FROM events WHERE output = ?1;
