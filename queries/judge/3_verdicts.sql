-- `rule_results` is built from the files in rules/ before this runs.
-- A tokenizer is predicted to load only if its class is modelled and every rule that could break it was checked.
CREATE TABLE verdicts AS
WITH breakage AS (
    SELECT
        profile_id,
        bool_or(breaks_v4) AS breaks_v4,
        bool_or(breaks_v5) AS breaks_v5,
        bool_or(breaks_v4 IS NULL) AS is_open_v4,
        bool_or(breaks_v5 IS NULL) AS is_open_v5,
        list(code ORDER BY code) FILTER (fires) AS finding_codes
    FROM rule_results
    GROUP BY profile_id
)

SELECT
    profile_id,
    CASE WHEN breaks_v4 THEN false WHEN is_modelled_v4 AND NOT is_single_file AND is_open_v4 IS NOT true THEN true END
        AS loads_v4,
    CASE WHEN breaks_v5 THEN false WHEN is_modelled_v5 AND NOT is_single_file AND is_open_v5 IS NOT true THEN true END
        AS loads_v5,
    coalesce(finding_codes, []) AS finding_codes
FROM facts
LEFT JOIN breakage USING (profile_id);
