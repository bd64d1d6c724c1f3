-- A step never changes once it is released. After the last, a database is as schema.sql makes it.

-- name: format
PRAGMA user_version;

-- name: only_read
PRAGMA query_only = ON;

-- A server of format 1 that has the file open does not look at its number again. Each of its
-- writes needs one of the two tables that get a new name here, so none succeeds.
-- name: to_format_2
ALTER TABLE marks RENAME TO named_numbers;
ALTER TABLE loose RENAME TO loose_texts;

ALTER TABLE items ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
UPDATE items SET imported = 1 WHERE kind = 0 AND session IN (SELECT id FROM sessions WHERE NOT captured);

CREATE TABLE unscrubbed (text INTEGER PRIMARY KEY);
INSERT INTO unscrubbed SELECT id FROM texts;

DROP TRIGGER detail_removed;
CREATE TRIGGER event_changed AFTER UPDATE OF subject, detail ON events BEGIN
	INSERT OR IGNORE INTO loose_texts SELECT old.subject WHERE old.subject IS NOT new.subject;
	INSERT OR IGNORE INTO loose_texts SELECT old.detail WHERE old.detail IS NOT NULL;
	INSERT OR IGNORE INTO documents (text, role, kind, about, source, path)
	VALUES (new.subject, 0, new.kind, 0, '', ''),
		(new.detail, 1, new.kind, coalesce(new.subject, 0), '', '');
END;

ALTER TABLE events ADD COLUMN said INTEGER NOT NULL DEFAULT 0;
ALTER TABLE events ADD COLUMN loaded INTEGER NOT NULL DEFAULT 0;
ALTER TABLE usage ADD COLUMN gauge TEXT;
CREATE INDEX events_by_path ON events (subject, time, kind) WHERE kind IN (3, 4);
CREATE INDEX usage_of_session ON usage (session, time, what);

CREATE TABLE bills (
	session INTEGER PRIMARY KEY,
	behind INTEGER NOT NULL,
	last_event INTEGER NOT NULL,
	until INTEGER NOT NULL,
	meter BLOB
);

CREATE TRIGGER event_billed AFTER INSERT ON events WHEN new.session IS NOT NULL BEGIN
	INSERT OR IGNORE INTO bills VALUES (new.session, 1, 0, 0, NULL);
	UPDATE bills SET behind = 1, meter = iif(new.time < until, NULL, meter)
	WHERE session = new.session AND (NOT behind OR (meter IS NOT NULL AND new.time < until));
END;
CREATE TRIGGER usage_billed AFTER INSERT ON usage WHEN new.session IS NOT NULL BEGIN
	INSERT OR IGNORE INTO bills VALUES (new.session, 1, 0, 0, NULL);
	UPDATE bills SET behind = 1, meter = iif(new.time <= until, NULL, meter) WHERE session = new.session;
END;
CREATE TRIGGER event_unbilled AFTER DELETE ON events BEGIN
	UPDATE bills SET behind = 1, meter = NULL WHERE session = old.session;
END;
CREATE TRIGGER session_unbilled AFTER DELETE ON sessions BEGIN
	DELETE FROM bills WHERE session = old.id;
END;

CREATE TABLE writes (
	subject INTEGER NOT NULL,
	name INTEGER NOT NULL,
	PRIMARY KEY (subject, name)
) WITHOUT ROWID;
CREATE INDEX writes_by_name ON writes (name);
CREATE TABLE unread_subjects (subject INTEGER PRIMARY KEY);

CREATE TRIGGER subject_added AFTER INSERT ON events
WHEN new.kind IN (2, 3) AND new.subject IS NOT NULL BEGIN
	INSERT OR IGNORE INTO unread_subjects VALUES (new.subject);
END;
CREATE TRIGGER subject_changed AFTER UPDATE OF subject ON events
WHEN new.kind IN (2, 3) AND new.subject IS NOT NULL BEGIN
	INSERT OR IGNORE INTO unread_subjects VALUES (new.subject);
END;
CREATE TRIGGER subject_removed AFTER DELETE ON texts BEGIN
	DELETE FROM writes WHERE subject = old.id;
	DELETE FROM unread_subjects WHERE subject = old.id;
END;
INSERT OR IGNORE INTO unread_subjects SELECT subject FROM events WHERE kind IN (2, 3) AND subject IS NOT NULL;

-- name: to_format_3
CREATE TABLE joined_blocks (
	id INTEGER PRIMARY KEY,
	last INTEGER NOT NULL,
	count INTEGER NOT NULL,
	packed BLOB NOT NULL
);

CREATE TABLE rosters (
	id INTEGER PRIMARY KEY,
	side INTEGER NOT NULL,
	number INTEGER NOT NULL,
	earliest INTEGER,
	latest INTEGER,
	low_session INTEGER,
	high_session INTEGER,
	classes INTEGER,
	highest INTEGER,
	entries BLOB
);
CREATE INDEX roster_heads ON rosters (side, number, earliest, latest, low_session, high_session, classes, highest);
CREATE INDEX rosters_void ON rosters (id) WHERE classes IS NULL;

CREATE TRIGGER event_unlisted AFTER DELETE ON events BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / 1024 * 2 + 0 AND classes IS NOT NULL;
	DELETE FROM rosters WHERE side = 0 AND number >= (SELECT ifnull(max(id), 0) FROM events) / 1024;
END;
CREATE TRIGGER event_relisted AFTER UPDATE OF id, subject, detail ON events BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / 1024 * 2 + 0 AND classes IS NOT NULL;
END;
CREATE TRIGGER item_unlisted AFTER DELETE ON items BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / 1024 * 2 + 1 AND classes IS NOT NULL;
	DELETE FROM rosters WHERE side = 1 AND number >= (SELECT ifnull(max(id), 0) FROM items) / 1024;
END;
CREATE TRIGGER item_relisted AFTER UPDATE OF text, source, path ON items BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / 1024 * 2 + 1 AND classes IS NOT NULL;
END;

CREATE TABLE holdings (items INTEGER NOT NULL, bytes INTEGER NOT NULL);
INSERT INTO holdings SELECT (SELECT count(*) FROM items), ifnull(sum(size), 0) FROM texts WHERE id IN (SELECT text FROM items);

CREATE TRIGGER item_held AFTER INSERT ON items BEGIN
	UPDATE holdings SET items = items + 1, bytes = bytes + ifnull((SELECT size FROM texts WHERE id = new.text
		AND NOT EXISTS (SELECT 1 FROM items WHERE text = new.text AND id <> new.id)), 0);
END;
CREATE TRIGGER item_unheld AFTER DELETE ON items BEGIN
	UPDATE holdings SET items = items - 1, bytes = bytes - ifnull((SELECT size FROM texts WHERE id = old.text
		AND NOT EXISTS (SELECT 1 FROM items WHERE text = old.text)), 0);
END;
CREATE TRIGGER item_reheld AFTER UPDATE OF text ON items WHEN old.text IS NOT new.text BEGIN
	UPDATE holdings SET bytes = bytes + ifnull((SELECT size FROM texts WHERE id = new.text
		AND NOT EXISTS (SELECT 1 FROM items WHERE text = new.text AND id <> new.id)), 0)
	- ifnull((SELECT size FROM texts WHERE id = old.text
		AND NOT EXISTS (SELECT 1 FROM items WHERE text = old.text)), 0);
END;
