-- Question: How does each checked tokenizer fare, which rules fired, and which could not be checked?
-- Grain: an input
WITH by_release AS (
    SELECT
        input_id,
        map(list(release), list(outcome)) AS predicted,
        list({'release': release, 'outcome': outcome, 'basis': 'predicted', 'reason': reason} ORDER BY position)
            AS outcomes
    FROM predictions
    JOIN releases USING (release)
    GROUP BY input_id
),

by_rule AS (
    SELECT
        input_id,
        list({
            'code': code,
            'severity': severity,
            'message': message,
            'breaks_v4': breaks_under(breaks, may_break, 4),
            'breaks_v5': breaks_under(breaks, may_break, 5),
            'breaks': breaks,
            'evidence': evidence,
            'fix': fix
        } ORDER BY list_position(['error', 'warning', 'info'], severity), code) FILTER (fires) AS findings,
        list(code ORDER BY code) FILTER (fires IS NULL) AS not_checked
    FROM rule_results
    GROUP BY input_id
)

SELECT
    input_id,
    loads_under(predicted, 4) AS loads_v4,
    loads_under(predicted, 5) AS loads_v5,
    outcomes,
    predicted_ids_change AS ids_change,
    ids_change_doubt AS ids_change_reason,
    coalesce(findings, []) AS findings,
    coalesce(not_checked, []) AS not_checked
FROM by_release
JOIN predicted_changes USING (input_id)
LEFT JOIN by_rule USING (input_id)
