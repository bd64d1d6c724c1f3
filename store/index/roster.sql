-- These two give the entries of the owners with ids from ?1 to ?2.

-- name: entries_of_events
WITH owners AS NOT MATERIALIZED (
	SELECT kind * 2 + (flags & {EVENT_FAILED}) AS class, session, time, subject, detail
	FROM events WHERE id BETWEEN ?1 AND ?2)
SELECT class, session, time, first, count FROM owners CROSS JOIN documents
ON (text, role, about, source, path) = (subject, {DOCUMENT_SUBJECT}, 0, '', '')
UNION ALL
SELECT class, session, time, first, count FROM owners CROSS JOIN documents
ON (text, role, about, source, path) = (detail, {DOCUMENT_DETAIL}, ifnull(subject, 0), '', '');

-- name: entries_of_items
SELECT ifnull(e.kind * 2 + (e.flags & {EVENT_FAILED}),
		iif(i.kind = {ITEM_OUTPUT}, {ROSTER_ANY_CLASS}, {ROSTER_NO_EVENT})),
	i.session, i.time, first, count
FROM items i CROSS JOIN documents d
	ON (d.text, role, about, d.source, d.path) = (i.text, {DOCUMENT_ITEM}, 0, i.source, i.path)
	LEFT JOIN events e ON e.output = i.ref
WHERE i.id BETWEEN ?1 AND ?2;

-- The first roster of side ?1 with owners, after the number ?2, and the side's last roster.
-- name: next_number
SELECT iif(?1 = {ROSTER_EVENTS},
		(SELECT min(id) FROM events WHERE id >= (?2 + 1) * {ROSTER_SIZE}),
		(SELECT min(id) FROM items WHERE id >= (?2 + 1) * {ROSTER_SIZE})) / {ROSTER_SIZE} AS next,
	iif(?1 = {ROSTER_EVENTS}, (SELECT max(id) FROM events), (SELECT max(id) FROM items)) / {ROSTER_SIZE}
WHERE next > ?2;

-- name: last_stored
SELECT ifnull(max(number), -1) FROM rosters WHERE side = ?1;

-- name: first_void
SELECT side, number FROM rosters INDEXED BY rosters_void WHERE classes IS NULL LIMIT 1;

-- name: heads
SELECT side, number, earliest, latest, low_session, high_session, classes, highest, classes IS NULL
FROM rosters INDEXED BY roster_heads WHERE side IN ({ROSTER_EVENTS}, {ROSTER_ITEMS});

-- name: entries
SELECT entries FROM rosters WHERE id = ?2 * 2 + ?1;

-- name: store
INSERT OR REPLACE INTO rosters VALUES (?2 * 2 + ?1, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9);
