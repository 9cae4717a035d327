-- Question: Which rules fired on the checked tokenizers, and which could not be checked?
-- Grain: a profile
SELECT
    profile_id,
    loads_v4,
    loads_v5,
    coalesce(list(
        {'code': code, 'severity': severity, 'message': message, 'breaks_v4': breaks_v4, 'breaks_v5': breaks_v5}
        ORDER BY list_position(['error', 'warning', 'info'], severity), code
    ) FILTER (fires), []) AS findings,
    coalesce(list(code ORDER BY code) FILTER (fires IS NULL AND code IS NOT NULL), []) AS not_checked
FROM verdicts
LEFT JOIN rule_results USING (profile_id)
GROUP BY profile_id, loads_v4, loads_v5
