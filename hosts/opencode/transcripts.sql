-- A line for each part of a message, session by session. A subagent's session counts as part of
-- the one at its root. Only ids are sorted, so that memory does not grow with the texts.
-- name: opencode_parts
WITH RECURSIVE family (id, root, directory) AS (
	SELECT id, id, directory FROM session
	WHERE parent_id IS NULL OR parent_id NOT IN (SELECT id FROM session)
	UNION
	SELECT session.id, root, family.directory FROM session JOIN family ON parent_id = family.id
),
ordered AS (
	SELECT part.rowid AS part_row, message.rowid AS message_row, root, directory,
		family.id <> root AS subagent
	FROM family
	JOIN message ON message.session_id = family.id
	JOIN part ON part.message_id = message.id
	ORDER BY root, message.time_created, message.id, part.id LIMIT -1
)
SELECT json_object(
	'session', root, 'cwd', directory, 'subagent', subagent,
	'message', message.id, 'time', part.time_created,
	'role', iif(json_valid(message.data), json_extract(message.data, '$.role'), NULL),
	'summary', iif(json_valid(message.data), json_type(message.data, '$.summary'), NULL),
	'part', json(iif(json_valid(part.data), part.data, NULL)))
FROM ordered
CROSS JOIN part ON part.rowid = part_row
CROSS JOIN message ON message.rowid = message_row;
