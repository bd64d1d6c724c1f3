-- name: parts
SELECT session, hour, kind, tool, count, failures, folds, offered, sent
FROM tallies WHERE count > 0 AND (kind <> {TALLY_USAGE} OR tool <> '');

-- What came from minute ?1 of an hour on: in the hours ?2 and ?3 of each day, and in all from ?4 on.
-- name: late_parts
WITH cut AS MATERIALIZED (
	SELECT session, hour, max(kind = {TALLY_USAGE}) AS has_usage FROM tallies
	WHERE count > 0 AND (hour % 24 IN (?2, ?3) OR hour >= ?4) GROUP BY session, hour)
SELECT s.host, hour, count(*), sum(flags & {EVENT_FAILED}), sum(offered), sum(sent), 0
FROM (SELECT DISTINCT hour FROM cut)
	CROSS JOIN events e ON time >= hour * 3600000 + ?1 * 60000 AND time < (hour + 1) * 3600000
	LEFT JOIN sessions s ON s.id = e.session
GROUP BY hour, s.host
UNION ALL
SELECT s.host, hour, 0, 0, 0, 0, sum(sent)
FROM cut CROSS JOIN usage u ON u.session IS nullif(cut.session, 0)
		AND time >= hour * 3600000 + ?1 * 60000 AND time < (hour + 1) * 3600000
	LEFT JOIN sessions s ON s.id = u.session
WHERE has_usage AND what <> '' GROUP BY hour, s.host;
