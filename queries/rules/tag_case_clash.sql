-- Checks: Tag names differ only in case. token2json ignores case, so it fails when one is nested in the
--   other.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Use one spelling in the training labels.
SELECT
    input_id,
    checked_if(is_readable, offenders IS NOT NULL) AS fires,
    concat('names differ only in case: ', some_of(offenders)) AS message,
    [seen(added_tokens_source, name, 'names that differ in case', 'one spelling') FOR name IN offenders] AS evidence
FROM facts
LEFT JOIN (
    SELECT token_set_id, list(spellings ORDER BY spellings) AS offenders
    FROM (
        SELECT token_set_id, string_agg(name, ' and ' ORDER BY name) AS spellings
        FROM tag_names
        GROUP BY token_set_id, style, lower(name)
        HAVING count(*) > 1
    )
    GROUP BY token_set_id
) USING (token_set_id)
