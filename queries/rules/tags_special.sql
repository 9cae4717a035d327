-- Checks: Paired tags are special tokens, so skip_special_tokens=True removes them and no fields come
--   back. Donut's own training code makes them so.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: Decode with skip_special_tokens=False.
SELECT
    input_id,
    checked_if(is_readable, offenders IS NOT NULL) AS fires,
    concat('these tags are special tokens: ', some_of(offenders)) AS message,
    [seen(added_tokens_source, name, 'special', 'not special') FOR name IN offenders] AS evidence
FROM facts
LEFT JOIN (
    SELECT token_set_id, list(name ORDER BY name) AS offenders
    FROM tag_names
    WHERE is_paired AND is_special
    GROUP BY token_set_id
) USING (token_set_id)
