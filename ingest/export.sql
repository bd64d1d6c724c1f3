-- name: captured_sessions
SELECT host, name FROM sessions WHERE captured ORDER BY id;

-- That of a whole project would keep another project from importing its own past.
-- name: tombstones
SELECT kind, key, cutoff FROM tombstones WHERE kind BETWEEN 1 AND 4;
