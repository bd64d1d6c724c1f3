-- name: page_size
PRAGMA page_size;

-- The rows of a table T wait in found_T, if there is one. Those of any other go straight in.
-- name: prepare
CREATE TEMP TABLE found_sqlite_schema AS SELECT *, 0 AS doubtful FROM main.sqlite_schema WHERE 0;
CREATE TEMP TABLE found_sessions AS SELECT *, 0 AS doubtful FROM sessions WHERE 0;
CREATE TEMP TABLE found_texts AS SELECT *, 0 AS doubtful FROM texts WHERE 0;
CREATE TEMP TABLE found_events AS SELECT *, 0 AS doubtful FROM events WHERE 0;
CREATE TEMP TABLE found_items AS SELECT *, 0 AS doubtful FROM items WHERE 0;
CREATE TEMP TABLE found_usage AS SELECT *, 0 AS doubtful FROM usage WHERE 0;
CREATE TEMP TABLE found_tombstones AS SELECT *, 0 AS doubtful FROM tombstones WHERE 0;
CREATE TEMP TABLE found_named_numbers AS SELECT *, 0 AS doubtful FROM named_numbers WHERE 0;
CREATE INDEX found_texts_by_id ON found_texts (id);
-- The entries of each table's unique index.
CREATE TEMP TABLE listed (name, id, key, second_key, PRIMARY KEY (name, id)) WITHOUT ROWID;
-- For each table, whether its own tree and that index were undamaged.
CREATE TEMP TABLE outcomes (name PRIMARY KEY, whole, all_listed);

-- All but those that are made from the others.
-- name: tables
SELECT name, NOT wr FROM pragma_table_list
WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'
	AND name NOT IN ('loose_texts', 'tallies', 'bills', 'documents', 'passages', 'spellings',
		'writes', 'unread_subjects', 'rosters', 'holdings');

-- As they are stored: in a table without rowids, the key comes first. After the name and the
-- default come the fields of struct tree_column.
-- name: columns
SELECT name, ifnull(dflt_value, 'NULL'), type, NOT "notnull",
	NOT pk AND (NOT "notnull" OR dflt_value IS NOT NULL),
	?2 AND type = 'INTEGER' AND pk AND (SELECT max(pk) FROM pragma_table_info(?1, 'main')) = 1
FROM pragma_table_info(?1, 'main') ORDER BY iif(?2, 0, pk = 0), iif(?2, 0, pk), cid;

-- The statement that adds a row. It takes whether that is doubtful, how many values it has, and
-- those. With nowhere to wait, a doubtful row is taken only if it cannot be that of an index.
-- name: statement
SELECT iif(EXISTS (SELECT 1 FROM temp.sqlite_schema WHERE name = 'found_' || ?1),
	printf('INSERT INTO "found_%w" (%s, doubtful) VALUES (%s, ?1)', ?1, ?2, ?3),
	printf('INSERT OR IGNORE INTO "%w" (%s) SELECT %s WHERE %d OR NOT ?1', ?1, ?2, ?3, ?4));

-- Format 1 had another name for the marks.
-- name: root
SELECT 1 WHERE ?1 = 'sqlite_schema'
UNION ALL SELECT rootpage FROM found_sqlite_schema WHERE name = ?1
	OR (name, ?1) = ('marks', 'named_numbers');

-- name: index_root
SELECT rootpage FROM found_sqlite_schema WHERE name = 'sqlite_autoindex_' || ?1 || '_1';

-- name: add_listed
INSERT OR IGNORE INTO listed VALUES (?1, ?2, ?3, ?4);

-- name: add_outcome
INSERT INTO outcomes VALUES (?1, ?2, ?3);

-- name: drop_deleted
-- Entries of some indexes look like tombstones, but end in a rowid and not in a time.
INSERT INTO tombstones SELECT kind, key, cutoff FROM found_tombstones
WHERE NOT doubtful OR cutoff > 100000000000
ON CONFLICT DO UPDATE SET cutoff = max(cutoff, excluded.cutoff);

-- The index has all that a session needs to keep its events.
DELETE FROM found_sessions WHERE doubtful AND iif(
	(SELECT all_listed FROM outcomes WHERE name = 'sessions'),
	(id, name) NOT IN (SELECT id, key FROM listed WHERE name = 'sessions'),
	tombstone_key(name) IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_SESSION})
		AND NOT EXISTS (SELECT 1 FROM found_events, tombstones t WHERE session = found_sessions.id
			AND t.kind = {TOMBSTONE_SESSION} AND t.key = tombstone_key(name) AND time > t.cutoff));
ALTER TABLE found_sessions DROP COLUMN doubtful;
INSERT OR IGNORE INTO sessions SELECT * FROM found_sessions;
INSERT OR IGNORE INTO sessions (id, name, host, worktree, captured)
SELECT id, key, second_key, '', 1 FROM listed WHERE name = 'sessions';

-- Up to when the rows of each session were purged. One that is gone may be any that was purged,
-- unless damage may have taken it and no purge waits to be erased.
CREATE TEMP TABLE cutoffs (session PRIMARY KEY, cutoff);
INSERT INTO cutoffs
SELECT session, (
	SELECT ifnull(max(cutoff), 0) FROM tombstones WHERE kind = {TOMBSTONE_PROJECT}
		OR (kind = {TOMBSTONE_SESSION} AND session AND iif(s.id, key = tombstone_key(s.name),
			(SELECT whole OR all_listed FROM outcomes WHERE name = 'sessions')
			OR 'erasing' IN (SELECT name FROM found_named_numbers))))
FROM (SELECT ifnull(session, 0) AS session FROM found_events WHERE doubtful
	UNION SELECT ifnull(session, 0) FROM found_items WHERE doubtful
	UNION SELECT ifnull(session, 0) FROM found_usage WHERE doubtful)
LEFT JOIN sessions s ON s.id = session;

-- What the user has restored is covered by no earlier purge.
UPDATE found_events SET doubtful = 0 WHERE ref IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_RESTORED});
UPDATE found_items SET doubtful = 0 WHERE ref IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_RESTORED})
	AND ref NOT IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_EXPIRED}) AND kind = {ITEM_OUTPUT};

DELETE FROM found_events AS e WHERE doubtful
AND NOT EXISTS (SELECT 1 FROM listed l WHERE (l.name, l.id, l.key) = ('events', +e.id, e.ref)) AND (
	(SELECT all_listed FROM outcomes WHERE name = 'events')
	OR time <= (SELECT cutoff FROM cutoffs WHERE session = ifnull(e.session, 0))
	OR ref IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_REF}));

DELETE FROM found_items AS i WHERE doubtful
AND NOT EXISTS (SELECT 1 FROM listed l WHERE (l.name, l.id, l.key) = ('items', +i.id, i.ref)) AND (
	(SELECT all_listed FROM outcomes WHERE name = 'items')
	OR time <= (SELECT cutoff FROM cutoffs WHERE session = ifnull(i.session, 0))
	OR ref IN (SELECT key FROM tombstones WHERE kind IN ({TOMBSTONE_REF}, {TOMBSTONE_EXPIRED}))
	OR time <= (SELECT max(cutoff) FROM tombstones
		WHERE kind = {TOMBSTONE_SOURCE} AND key IN (tombstone_key(i.source), tombstone_key(i.path))));

DELETE FROM found_usage AS u
WHERE doubtful AND time <= (SELECT cutoff FROM cutoffs WHERE session = ifnull(u.session, 0));

-- Of the copies of one item, and of the items that replaced one another, the newest stays.
DELETE FROM found_items WHERE rowid IN (
	SELECT found FROM (
		SELECT rowid AS found, row_number() OVER (
			PARTITION BY iif(kind = {ITEM_OUTPUT}, ref, NULL), source, path
			ORDER BY time DESC, doubtful, used DESC) AS place
		FROM found_items)
	WHERE place > 1);

UPDATE found_events SET detail = NULL, error_key = NULL
WHERE doubtful AND flags & {EVENT_EXCERPT} AND output IN (SELECT key FROM tombstones WHERE kind = {TOMBSTONE_REF});

-- name: wanted_texts
SELECT subject FROM found_events WHERE subject
UNION SELECT detail FROM found_events WHERE detail
UNION SELECT text FROM found_items WHERE text;

-- Takes the id, and the hash, size and lines of its blocks. Their hash must be the one in the
-- text's row or in the index. If both are lost, ?5 says whether the blocks come to an end.
-- name: keep_text
WITH known (hash, cut) AS (
	SELECT hash, cut FROM found_texts WHERE id = ?1
	UNION ALL SELECT key, 0 FROM listed WHERE (name, id) = ('texts', ?1))
INSERT OR IGNORE INTO texts (id, hash, size, lines, cut)
SELECT ?1, ?2, ?3, ?4, (SELECT ifnull(max(cut), 0) FROM known)
WHERE iif(EXISTS (SELECT 1 FROM known), ?2 IN (SELECT hash FROM known), ?5);

-- name: remove_spare_blocks
DELETE FROM blocks WHERE id / ?1 NOT IN (SELECT id FROM texts);

-- name: count_textless
SELECT count(DISTINCT ref) FROM found_events
WHERE subject NOT IN (SELECT id FROM texts) AND subject
	OR detail NOT IN (SELECT id FROM texts) AND detail;

-- An event is worth keeping without its text, but an item is nothing else.
-- name: move_in
UPDATE found_events SET subject = NULL WHERE subject NOT IN (SELECT id FROM texts);
UPDATE found_events SET detail = NULL WHERE detail NOT IN (SELECT id FROM texts);
UPDATE found_events SET session = NULL WHERE session NOT IN (SELECT id FROM sessions);
UPDATE found_items SET session = NULL WHERE session NOT IN (SELECT id FROM sessions);
UPDATE found_usage SET session = NULL WHERE session NOT IN (SELECT id FROM sessions);
ALTER TABLE found_events DROP COLUMN doubtful;
ALTER TABLE found_items DROP COLUMN doubtful;
ALTER TABLE found_usage DROP COLUMN doubtful;
INSERT OR IGNORE INTO events SELECT * FROM found_events ORDER BY id, rowid;
INSERT OR IGNORE INTO items SELECT * FROM found_items
WHERE text IS NULL OR text IN (SELECT id FROM texts) ORDER BY id, rowid;
INSERT OR IGNORE INTO usage SELECT * FROM found_usage;
INSERT OR REPLACE INTO named_numbers SELECT name, value FROM found_named_numbers WHERE NOT doubtful;
-- Unless the file says for certain which texts today's rules have seen, they see all again.
DELETE FROM unscrubbed WHERE text NOT IN (SELECT id FROM texts);
INSERT OR IGNORE INTO unscrubbed SELECT id FROM texts
WHERE NOT (SELECT whole FROM outcomes WHERE name = 'unscrubbed');

-- Without the marks, we cannot tell whether the last delete was erased from the damaged file.
-- name: may_need_erasing
SELECT NOT whole AND EXISTS (SELECT 1 FROM tombstones) FROM outcomes WHERE name = 'named_numbers';

-- name: count_events
SELECT count(*) FROM events;

-- name: count_items
SELECT count(*) FROM items;

-- ?1 stands for a number that is not known.
-- name: count_lost_events
SELECT CASE
	WHEN all_listed THEN (SELECT count(*) FROM listed
		WHERE name = 'events' AND id NOT IN (SELECT id FROM events))
	WHEN whole THEN 0
	ELSE ?1 END
FROM outcomes WHERE name = 'events';

-- name: count_lost_items
SELECT CASE
	WHEN all_listed THEN (SELECT count(*) FROM listed
		WHERE name = 'items' AND id NOT IN (SELECT id FROM items))
	WHEN whole THEN (SELECT count(*) FROM found_items) - (SELECT count(*) FROM items)
	ELSE ?1 END
FROM outcomes WHERE name = 'items';
