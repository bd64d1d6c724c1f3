-- name: holds_ref
SELECT 1 FROM events WHERE ref = ?1 UNION ALL SELECT 1 FROM items WHERE ref = ?1;

-- name: item_at
SELECT ref, time, text FROM items WHERE kind <> {ITEM_OUTPUT} AND source = ?1 AND path = ?2;

-- name: total
SELECT items, bytes FROM holdings;
