-- name: is_captured
SELECT 1 FROM sessions WHERE name = ?1 AND captured AND (host = ?2 OR ?2 IS NULL);

-- name: has_first_hand_events
SELECT 1 FROM events
WHERE session IN (SELECT id FROM sessions WHERE name = ?1) AND instr(tool, ?2) <> 1 LIMIT 1;
