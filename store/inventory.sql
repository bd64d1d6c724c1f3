-- Tallies tell the hours of a session's first and last events, and so nearly its place in the list.
-- Where such an hour is crowded with others' events, the session's own are read instead.
-- name: sessions
WITH summed AS (
	SELECT session, min(hour) AS first, max(hour) AS last, sum(count) AS events, sum(failures) AS failures
	FROM tallies WHERE kind <> {TALLY_USAGE} AND count > 0 GROUP BY session
), ranked AS MATERIALIZED (
	SELECT *, rank() OVER (ORDER BY last DESC) AS place FROM summed JOIN sessions ON id = session
	WHERE ?1 IS NULL OR host = ?1)
SELECT id, name, host,
	ifnull((SELECT time FROM (SELECT time, session FROM events INDEXED BY events_by_time
			WHERE time >= first * 3600000 ORDER BY time LIMIT 500) WHERE session = r.id),
		(SELECT min(time) FROM events INDEXED BY events_of_session WHERE session = r.id)),
	ifnull((SELECT time FROM (SELECT time, session FROM events INDEXED BY events_by_time
			WHERE time < (last + 1) * 3600000 ORDER BY time DESC LIMIT 500) WHERE session = r.id),
		(SELECT max(time) FROM events INDEXED BY events_of_session WHERE session = r.id)),
	events, failures
FROM ranked r WHERE ?2 < 0 OR place <= ?2 + ?3 ORDER BY 5 DESC, id DESC LIMIT ?2 OFFSET ?3;

-- name: sources
SELECT i.ref, i.kind, i.source, i.path, i.time, i.text, t.size, t.lines
FROM items i LEFT JOIN texts t ON t.id = i.text LEFT JOIN sessions s ON s.id = i.session
WHERE i.kind <> {ITEM_OUTPUT} AND (?1 IS NULL OR s.host = ?1)
ORDER BY i.time DESC, i.id DESC LIMIT ?2 OFFSET ?3;

-- name: item
SELECT i.ref, i.kind, i.source, i.path, i.time, i.text, t.size, t.lines,
	e.flags, ifnull(e.exit_code, -1), e.offered, e.sent
FROM items i LEFT JOIN texts t ON t.id = i.text LEFT JOIN events e ON e.output = i.ref
WHERE i.ref = ?1;
