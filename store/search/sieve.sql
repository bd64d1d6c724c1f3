-- name: newest_passage
SELECT max(id) FROM passages;

-- ?1 to ?3 are as in a filter. What is outside any session may have a worktree of its own.
-- name: sessions
SELECT 0 WHERE ?1 IS NULL AND ?3 IS NULL
UNION ALL
SELECT id FROM sessions WHERE (?1 IS NULL OR name = ?1 OR inherits(?1, name, 0))
	AND (?2 IS NULL OR worktree = ?2) AND (?3 IS NULL OR host = ?3)
ORDER BY 1;

-- The items whose names have ?1, and each document of an event, with the subject that names it.
-- name: documents_by_source
SELECT first, count, role = {DOCUMENT_ITEM}, iif(role = {DOCUMENT_DETAIL}, about, text) FROM documents
WHERE (role <> {DOCUMENT_ITEM} OR contains(?1, path, source)) AND first > 0;
