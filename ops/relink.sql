-- Paths at or below ?1 move to ?2.

-- name: move_sessions
UPDATE sessions SET worktree = ?2 || substr(worktree, length(?1) + 1)
WHERE instr(worktree || '/', ?1 || '/') = 1;

-- name: move_items
UPDATE OR IGNORE items SET
	worktree = iif(instr(worktree || '/', ?1 || '/') = 1, ?2 || substr(worktree, length(?1) + 1), worktree),
	path = iif(instr(path, ?1 || '/') = 1, ?2 || substr(path, length(?1) + 1), path)
WHERE kind <> 0 OR worktree IS NOT NULL;
