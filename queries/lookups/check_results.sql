-- Question: How does each checked tokenizer fare, which rules fired, and which could not be checked?
-- Grain: a checked folder, in order
WITH by_release AS (
    SELECT
        input_key,
        map(list(release), list(outcome)) AS by_release,
        outcome_list(release, transformers, outcome, basis, reason) AS outcomes
    FROM input_outcomes
    GROUP BY input_key
),

by_rule AS (
    SELECT
        input_key,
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
    GROUP BY input_key
)

SELECT
    loads_under(by_release, 4) AS loads_v4,
    loads_under(by_release, 5) AS loads_v5,
    outcomes,
    before AS compared_before,
    after AS compared_after,
    coalesce(verdict IN ('broken', 'fixed') OR ids_change IS NOT NULL, false) AS is_compared,
    coalesce(list_sort(list_distinct(differences ->> '$[*].aspect')), []) AS changed_aspects,
    ids_change,
    if(ids_change IS NULL, coalesce(ids_change_reason, why_no_comparison(is_single_file, has_unread_config, false)), NULL)
        AS ids_change_reason,
    coalesce(findings, []) AS findings,
    coalesce(not_checked, []) AS not_checked
FROM input_keys
JOIN known_facts USING (input_id)
JOIN by_release USING (input_key)
LEFT JOIN input_comparisons USING (input_key)
LEFT JOIN by_rule USING (input_key)
ORDER BY input_key
