-- Checks: A closing tag is a token but its opener is not, so the opener is spelled out in pieces.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Add the opening tag as a token and resize the embeddings.
SELECT
    input_id,
    checked_if(is_readable, offenders IS NOT NULL) AS fires,
    concat('no opening tag for ', some_of(offenders)) AS message,
    [seen(added_tokens_source, name, 'a closing tag alone', 'both tags') FOR name IN offenders] AS evidence
FROM facts
LEFT JOIN (
    SELECT token_set_id, list(closer ORDER BY closer) AS offenders
    FROM tag_names
    WHERE NOT is_paired
    GROUP BY token_set_id
) USING (token_set_id)
