-- name: integrity
PRAGMA integrity_check(1);
