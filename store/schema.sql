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
	sent INTEGER NOT NULL
);
CREATE INDEX events_of_session ON events (session, kind);
CREATE INDEX events_by_time ON events (time);
CREATE INDEX events_by_subject ON events (subject);
CREATE INDEX events_by_detail ON events (detail) WHERE detail IS NOT NULL;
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
	text INTEGER REFERENCES texts
);
CREATE INDEX items_of_session ON items (session);
CREATE INDEX items_by_text ON items (text);
CREATE UNIQUE INDEX items_by_source ON items (source, path) WHERE kind <> 0;

-- What we added to a model's context, apart from events.
CREATE TABLE usage (
	ref INTEGER PRIMARY KEY,
	session INTEGER REFERENCES sessions,
	time INTEGER NOT NULL,
	what TEXT NOT NULL,
	sent INTEGER NOT NULL,
	read_back INTEGER           -- the ref of the item that was read
);

-- What was purged or has expired, by hash or ref alone.
CREATE TABLE tombstones (
	kind INTEGER NOT NULL,      -- enum tombstone_kind
	key INTEGER NOT NULL,
	cutoff INTEGER NOT NULL,
	PRIMARY KEY (kind, key)
) WITHOUT ROWID;

-- Named numbers: positions in the journal and the index, and work that is owed.
CREATE TABLE marks (
	name TEXT PRIMARY KEY,
	value INTEGER NOT NULL
) WITHOUT ROWID;

-- Texts that have lost an owner in this transaction, and go if it was their last.
CREATE TABLE loose (text INTEGER PRIMARY KEY);

CREATE TRIGGER event_removed AFTER DELETE ON events BEGIN
	INSERT OR IGNORE INTO loose SELECT old.subject WHERE old.subject IS NOT NULL;
	INSERT OR IGNORE INTO loose SELECT old.detail WHERE old.detail IS NOT NULL;
END;
CREATE TRIGGER detail_removed AFTER UPDATE OF detail ON events WHEN old.detail IS NOT NULL BEGIN
	INSERT OR IGNORE INTO loose VALUES (old.detail);
END;
CREATE TRIGGER item_removed AFTER DELETE ON items WHEN old.text IS NOT NULL BEGIN
	INSERT OR IGNORE INTO loose VALUES (old.text);
END;

-- The search index, which can be rebuilt from the texts.
CREATE TABLE passages (
	id INTEGER PRIMARY KEY,     -- its rowid in words
	text INTEGER NOT NULL REFERENCES texts,
	start INTEGER NOT NULL,
	size INTEGER NOT NULL,
	line INTEGER NOT NULL
);
CREATE INDEX passages_of_text ON passages (text);

CREATE VIRTUAL TABLE words USING fts5 (passage, content = '', tokenize = 'porter unicode61');
