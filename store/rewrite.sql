-- These run on the new database, where the old one is attached.

-- name: attach
ATTACH ?1 AS old;

-- The cache holds the database of a project that is near twice the default size limit.
-- name: prepare
PRAGMA main.cache_size = -500000;
PRAGMA main.journal_mode = OFF;
PRAGMA main.secure_delete = OFF;
PRAGMA temp_store = MEMORY;

-- name: page_size
PRAGMA old.page_size;

-- name: application_id
PRAGMA old.application_id;

-- name: user_version
PRAGMA old.user_version;

-- The statements that copy the tables that index_merge() needs, if ?1, or else the others. A table
-- that is empty and has all its indexes and no trigger takes rows without decoding them.
-- name: copy_tables
WITH tables AS (
	SELECT name FROM pragma_table_list
	WHERE schema = 'old' AND type IN ('shadow', 'table') AND name NOT GLOB 'sqlite_*'
		AND (type = 'shadow' OR name = 'spellings') = ?1)
SELECT sql FROM (
	SELECT sql, 1 AS step, rowid AS place FROM old.sqlite_schema
	WHERE type IN ('table', 'index') AND tbl_name IN tables AND sql NOT NULL
	UNION ALL SELECT printf('INSERT INTO main."%w" SELECT * FROM old."%w"', name, name), 2, 0 FROM tables)
ORDER BY step, place;

-- CREATE VIRTUAL TABLE would make the tables that have just been copied.
-- name: declare_index
PRAGMA writable_schema = ON;
INSERT INTO main.sqlite_schema SELECT * FROM old.sqlite_schema WHERE type = 'table' AND rootpage = 0;
PRAGMA writable_schema = RESET;

-- Even secure_delete leaves copies of rows behind where a page was rebalanced.
-- name: drop_unmerged
VACUUM main;

-- The statements for the counters of AUTOINCREMENT, and then those that must not act on the copying.
-- name: copy_rest
SELECT sql FROM (
	SELECT 'DELETE FROM main.sqlite_sequence; '
		|| 'INSERT INTO main.sqlite_sequence SELECT * FROM old.sqlite_sequence' AS sql, 0 AS place
	FROM old.sqlite_schema WHERE name = 'sqlite_sequence'
	UNION ALL SELECT sql, rowid FROM old.sqlite_schema WHERE type IN ('view', 'trigger'))
ORDER BY place;
