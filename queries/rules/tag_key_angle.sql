-- Checks: A Donut field name contains ">", where token2json cuts the key and spoils the value.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Rename the field in the training labels.
SELECT
    input_id,
    checked_if(is_readable, offenders IS NOT NULL) AS fires,
    concat('a field name contains ">": ', some_of(offenders)) AS message,
    [seen(added_tokens_source, name, 'a name with ">"', 'a name without it') FOR name IN offenders] AS evidence
FROM facts
LEFT JOIN (
    SELECT token_set_id, list(name ORDER BY name) AS offenders
    FROM tag_names
    WHERE style = '<s_x>' AND contains(name, '>')
    GROUP BY token_set_id
) USING (token_set_id)
