-- Checks: Tag names differ only in spaces or separators, which is usually a typo that splits one field in
--   two.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Merge the spellings in the training labels.
SELECT
    input_id,
    checked_if(is_readable, offenders IS NOT NULL) AS fires,
    concat('names differ only in spaces or separators: ', some_of(offenders)) AS message,
    [seen(added_tokens_source, name, 'names that differ in separators', 'one spelling') FOR name IN offenders] AS evidence
FROM facts
LEFT JOIN (
    SELECT token_set_id, list(spellings ORDER BY spellings) AS offenders
    FROM near_duplicate_names
    GROUP BY token_set_id
) USING (token_set_id)
