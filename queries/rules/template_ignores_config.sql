-- Checks: tokenizer_config.json asks for a first or last token that the post-processor of tokenizer.json does
--   not add, or the other way round, and the class follows the post-processor alone under every current release.
--   A cls_token that nothing adds is information, unless the model is known to generate no text. So is an
--   eos_token that was renamed, while inputs still end with the token at which generation stops.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Put the token that the model was trained with in both files.
WITH classes AS (
    SELECT input_id, bool_and('post_processor' IN kept_parts) AS follows_file
    FROM release_rows
    JOIN releases USING (release)
    WHERE is_current
    GROUP BY input_id
)

SELECT
    input_id,
    template_conflicts != [] AND follows_file AS fires,
    CASE
        WHEN template_conflicts[1].key = 'cls_token' AND generation_file IS NOT NULL THEN 'info'
        WHEN [t.key FOR t IN template_conflicts] = ['eos_token'] AND list_has_any(
            closing_ids, [i.written_id FOR i IN other_special_ids IF i.role = 'eos' AND i.file = generation_file]
        ) THEN 'info'
        ELSE 'warning'
    END AS severity,
    some_of([
        concat(t.key, ' asks for ', t.expected, ', but the post-processor adds ', t.found, ' there') FOR t IN template_conflicts
    ]) AS message,
    template_conflicts AS evidence
FROM facts
JOIN classes USING (input_id)
