-- context.db. Times are milliseconds since 1970. See docs/storage.md.

CREATE TABLE sessions (
	id INTEGER PRIMARY KEY,
	host TEXT NOT NULL,
	name TEXT NOT NULL,         -- the host's id for it
	worktree TEXT NOT NULL,
	captured INTEGER NOT NULL,  -- whether hooks saw it, rather than an import alone
	UNIQUE (name, host)
);

-- Each distinct text, once. Ids are never reused, so that their order is that of arrival.
CREATE TABLE texts (
	id INTEGER PRIMARY KEY AUTOINCREMENT,
	hash BLOB NOT NULL UNIQUE,
	size INTEGER NOT NULL,
	lines INTEGER NOT NULL,
	cut INTEGER NOT NULL        -- bytes left out of the middle
);

CREATE TABLE blocks (
	id INTEGER PRIMARY KEY,     -- 4096 times the text's id, plus the block's number
	newlines INTEGER NOT NULL,  -- in the text up to the end of this block
	packed BLOB NOT NULL        -- a zstd frame
);

-- Short texts that have no block of their own: see joined.h.
CREATE TABLE joined_blocks (
	id INTEGER PRIMARY KEY,     -- no more than the id of its first text
	last INTEGER NOT NULL,      -- the id of its last
	count INTEGER NOT NULL,     -- without it, recovery could take these rows for those of blocks
	packed BLOB NOT NULL
);

CREATE TABLE events (
	id INTEGER PRIMARY KEY,
	ref INTEGER NOT NULL UNIQUE,
	session INTEGER REFERENCES sessions,
	time INTEGER NOT NULL,
	kind INTEGER NOT NULL,      -- enum event_kind
	flags INTEGER NOT NULL,     -- enum event_flag
	exit_code INTEGER NOT NULL, -- -1 if not known
	tool TEXT NOT NULL,
	subject INTEGER REFERENCES texts,
	detail INTEGER REFERENCES texts,
	output INTEGER,             -- the ref of an item, which may have expired
	error_key INTEGER,
	offered INTEGER NOT NULL,
	sent INTEGER NOT NULL,
	said INTEGER NOT NULL DEFAULT 0,
	loaded INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX events_of_session ON events (session, kind);
CREATE INDEX events_by_time ON events (time);
CREATE INDEX events_by_subject ON events (subject);
CREATE INDEX events_by_path ON events (subject, time, kind) WHERE kind IN ({EVENT_EDIT}, {EVENT_READ});
CREATE INDEX events_by_detail ON events (detail, subject) WHERE detail IS NOT NULL;
CREATE INDEX events_by_output ON events (output) WHERE output IS NOT NULL;
CREATE INDEX events_by_error ON events (error_key) WHERE error_key IS NOT NULL;

CREATE TABLE items (
	id INTEGER PRIMARY KEY,
	ref INTEGER NOT NULL UNIQUE,
	session INTEGER REFERENCES sessions,
	worktree TEXT,              -- NULL where it is that of its session
	time INTEGER NOT NULL,
	used INTEGER NOT NULL,      -- when it was stored or last read
	kind INTEGER NOT NULL,      -- enum item_kind
	source TEXT NOT NULL,
	path TEXT NOT NULL,
	version INTEGER NOT NULL,
	text INTEGER REFERENCES texts,
	imported INTEGER NOT NULL DEFAULT 0 -- such items are the first to go over the size limit
);
CREATE INDEX items_of_session ON items (session);
CREATE INDEX items_by_text ON items (text, source);
CREATE INDEX items_by_source ON items (source) WHERE kind <> {ITEM_OUTPUT};
CREATE UNIQUE INDEX items_by_path ON items (path, source) WHERE kind <> {ITEM_OUTPUT};

-- What we added to a model's context, apart from events, and what hosts told of its size.
CREATE TABLE usage (
	ref INTEGER PRIMARY KEY,
	session INTEGER REFERENCES sessions,
	time INTEGER NOT NULL,
	what TEXT NOT NULL,
	sent INTEGER NOT NULL,
	read_back INTEGER,          -- the ref of the item that was read
	gauge TEXT                  -- see gauge.h
);
-- Without `what`, recovery could take its entries for tombstones.
CREATE INDEX usage_of_session ON usage (session, time, what);

-- What was purged or has expired, by hash or ref alone.
CREATE TABLE tombstones (
	kind INTEGER NOT NULL,      -- enum tombstone_kind
	key INTEGER NOT NULL,
	cutoff INTEGER NOT NULL,
	PRIMARY KEY (kind, key)
) WITHOUT ROWID;

-- Marks: positions in the journal and the index, and work that is due.
CREATE TABLE named_numbers (
	name TEXT PRIMARY KEY,
	value INTEGER NOT NULL
) WITHOUT ROWID;

-- Texts that have lost an owner in this transaction, and go if it was their last.
CREATE TABLE loose_texts (text INTEGER PRIMARY KEY);

-- Texts that weaker rules redacted, and that today's have yet to see: see scrub.h.
CREATE TABLE unscrubbed (text INTEGER PRIMARY KEY);

CREATE TRIGGER event_removed AFTER DELETE ON events BEGIN
	INSERT OR IGNORE INTO loose_texts SELECT old.subject WHERE old.subject IS NOT NULL;
	INSERT OR IGNORE INTO loose_texts SELECT old.detail WHERE old.detail IS NOT NULL;
END;
CREATE TRIGGER item_removed AFTER DELETE ON items WHEN old.text IS NOT NULL BEGIN
	INSERT OR IGNORE INTO loose_texts VALUES (old.text);
END;

-- The search index. See docs/search.md. A document is a text under one name.
CREATE TABLE documents (
	id INTEGER PRIMARY KEY,
	text INTEGER NOT NULL REFERENCES texts,
	role INTEGER NOT NULL,      -- enum document_role
	kind INTEGER NOT NULL,      -- of its first event or item
	about INTEGER NOT NULL,     -- the subject that a detail belongs to, or 0
	source TEXT NOT NULL,
	path TEXT NOT NULL,
	first INTEGER,              -- the ids of its passages follow one another
	count INTEGER,
	done INTEGER,
	UNIQUE (text, role, about, source, path)
);
CREATE INDEX documents_to_index ON documents (id) WHERE done IS NULL;

CREATE TRIGGER event_added AFTER INSERT ON events BEGIN
	INSERT OR IGNORE INTO documents (text, role, kind, about, source, path)
	VALUES (new.subject, {DOCUMENT_SUBJECT}, new.kind, 0, '', ''),
		(new.detail, {DOCUMENT_DETAIL}, new.kind, coalesce(new.subject, 0), '', '');
END;
CREATE TRIGGER event_changed AFTER UPDATE OF subject, detail ON events BEGIN
	INSERT OR IGNORE INTO loose_texts SELECT old.subject WHERE old.subject IS NOT new.subject;
	INSERT OR IGNORE INTO loose_texts SELECT old.detail WHERE old.detail IS NOT NULL;
	INSERT OR IGNORE INTO documents (text, role, kind, about, source, path)
	VALUES (new.subject, {DOCUMENT_SUBJECT}, new.kind, 0, '', ''),
		(new.detail, {DOCUMENT_DETAIL}, new.kind, coalesce(new.subject, 0), '', '');
END;
CREATE TRIGGER item_added AFTER INSERT ON items BEGIN
	INSERT OR IGNORE INTO documents (text, role, kind, about, source, path)
	VALUES (new.text, {DOCUMENT_ITEM}, new.kind, 0, new.source, new.path);
END;
CREATE TRIGGER item_changed AFTER UPDATE OF text, source, path ON items BEGIN
	INSERT OR IGNORE INTO loose_texts SELECT old.text WHERE old.text IS NOT NULL;
	INSERT OR IGNORE INTO documents (text, role, kind, about, source, path)
	VALUES (new.text, {DOCUMENT_ITEM}, new.kind, 0, new.source, new.path);
END;

CREATE TABLE passages (
	id INTEGER PRIMARY KEY,     -- its rowid in words
	document INTEGER NOT NULL,
	start INTEGER NOT NULL,
	size INTEGER NOT NULL,
	line INTEGER NOT NULL,
	length INTEGER NOT NULL,    -- in words
	code INTEGER NOT NULL,
	shape INTEGER NOT NULL,     -- equal for passages that differ in numbers alone
	pairs BLOB NOT NULL         -- see index/pairs.h
);

-- Each term of a passage stands in one column, which gives its weight: see index/terms.h.
CREATE VIRTUAL TABLE words USING fts5 (
	c0, c1, c2, c3, c4, c5, c6, c7, c8, c9, c10, c11,
	c12, c13, c14, c15, c16, c17, c18, c19, c20, c21, c22, c23,
	content = '', columnsize = 0, detail = column, tokenize = "ascii tokenchars '+#'"
);

-- The words against which a typo is corrected. A doubtful one may have left the index.
CREATE TABLE spellings (term BLOB PRIMARY KEY, doubtful INTEGER NOT NULL) WITHOUT ROWID;

-- Running sums of events and usage, so that reports need not read them all.
CREATE TABLE tallies (
	session INTEGER NOT NULL,   -- 0 outside any
	hour INTEGER NOT NULL,      -- since 1970
	kind INTEGER NOT NULL,      -- enum event_kind, or TALLY_USAGE
	tool TEXT NOT NULL,         -- or what the usage was
	count INTEGER NOT NULL,
	failures INTEGER NOT NULL,
	folds INTEGER NOT NULL,
	offered INTEGER NOT NULL,
	sent INTEGER NOT NULL,
	PRIMARY KEY (session, hour, kind, tool)
) WITHOUT ROWID;

CREATE TRIGGER event_counted AFTER INSERT ON events BEGIN
	INSERT OR IGNORE INTO tallies
	VALUES (ifnull(new.session, 0), new.time / 3600000, new.kind, new.tool, 0, 0, 0, 0, 0);
	UPDATE tallies SET count = count + 1, failures = failures + (new.flags & {EVENT_FAILED}),
		folds = folds + (new.flags & {EVENT_FOLDED} > 0), offered = offered + new.offered, sent = sent + new.sent
	WHERE (session, hour, kind, tool) = (ifnull(new.session, 0), new.time / 3600000, new.kind, new.tool);
END;
CREATE TRIGGER event_uncounted AFTER DELETE ON events BEGIN
	UPDATE tallies SET count = count - 1, failures = failures - (old.flags & {EVENT_FAILED}),
		folds = folds - (old.flags & {EVENT_FOLDED} > 0), offered = offered - old.offered, sent = sent - old.sent
	WHERE (session, hour, kind, tool) = (ifnull(old.session, 0), old.time / 3600000, old.kind, old.tool);
END;
CREATE TRIGGER usage_counted AFTER INSERT ON usage BEGIN
	INSERT INTO tallies VALUES (ifnull(new.session, 0), new.time / 3600000, {TALLY_USAGE}, new.what, 1, 0, 0, 0, new.sent)
	ON CONFLICT DO UPDATE SET count = count + 1, sent = sent + new.sent;
END;

-- Each session's estimate of its billed input, as far as it has been worked out: see bills.h.
CREATE TABLE bills (
	session INTEGER PRIMARY KEY,
	behind INTEGER NOT NULL,     -- whether the session has steps that the meter has not taken
	last_event INTEGER NOT NULL, -- the highest id that it has taken
	until INTEGER NOT NULL,      -- the time of its last step
	meter BLOB                   -- a struct meter; NULL if it must start over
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

-- Which subjects of edits and commands name a file that they change: see writes.h.
CREATE TABLE writes (
	subject INTEGER NOT NULL,
	name INTEGER NOT NULL,
	PRIMARY KEY (subject, name)
) WITHOUT ROWID;
CREATE INDEX writes_by_name ON writes (name);
CREATE TABLE unread_subjects (subject INTEGER PRIMARY KEY);

CREATE TRIGGER subject_added AFTER INSERT ON events
WHEN new.kind IN ({EVENT_COMMAND}, {EVENT_EDIT}) AND new.subject IS NOT NULL BEGIN
	INSERT OR IGNORE INTO unread_subjects VALUES (new.subject);
END;
CREATE TRIGGER subject_changed AFTER UPDATE OF subject ON events
WHEN new.kind IN ({EVENT_COMMAND}, {EVENT_EDIT}) AND new.subject IS NOT NULL BEGIN
	INSERT OR IGNORE INTO unread_subjects VALUES (new.subject);
END;
CREATE TRIGGER subject_removed AFTER DELETE ON texts BEGIN
	DELETE FROM writes WHERE subject = old.id;
	DELETE FROM unread_subjects WHERE subject = old.id;
END;

-- Who owns which passages, for each run of events or items: see index/roster.h.
CREATE TABLE rosters (
	id INTEGER PRIMARY KEY,     -- twice its number, plus its side
	side INTEGER NOT NULL,      -- enum roster_side
	number INTEGER NOT NULL,
	earliest INTEGER,
	latest INTEGER,
	low_session INTEGER,
	high_session INTEGER,
	classes INTEGER,            -- NULL if it is void
	highest INTEGER,
	entries BLOB
);
-- None has just two numbers, since recovery could take such entries for tombstones.
CREATE INDEX roster_heads ON rosters (side, number, earliest, latest, low_session, high_session, classes, highest);
CREATE INDEX rosters_void ON rosters (id) WHERE classes IS NULL;

-- The ids above the highest are used again, so the rosters from there on are no longer full.
CREATE TRIGGER event_unlisted AFTER DELETE ON events BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / {ROSTER_SIZE} * 2 + {ROSTER_EVENTS} AND classes IS NOT NULL;
	DELETE FROM rosters WHERE side = {ROSTER_EVENTS} AND number >= (SELECT ifnull(max(id), 0) FROM events) / {ROSTER_SIZE};
END;
CREATE TRIGGER event_relisted AFTER UPDATE OF id, subject, detail ON events BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / {ROSTER_SIZE} * 2 + {ROSTER_EVENTS} AND classes IS NOT NULL;
END;
CREATE TRIGGER item_unlisted AFTER DELETE ON items BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / {ROSTER_SIZE} * 2 + {ROSTER_ITEMS} AND classes IS NOT NULL;
	DELETE FROM rosters WHERE side = {ROSTER_ITEMS} AND number >= (SELECT ifnull(max(id), 0) FROM items) / {ROSTER_SIZE};
END;
CREATE TRIGGER item_relisted AFTER UPDATE OF text, source, path ON items BEGIN
	UPDATE rosters SET classes = NULL, entries = NULL, earliest = 0, latest = 0
	WHERE id = old.id / {ROSTER_SIZE} * 2 + {ROSTER_ITEMS} AND classes IS NOT NULL;
END;

-- One row: how many items there are, and the size of their texts, each counted once.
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
