-- Checks: tokenizer_config.json asks for a first or last token that the post-processor of tokenizer.json does
--   not add, or the other way round, and the class follows the post-processor alone under every current release.
--   A cls_token that nothing adds is information, unless the model is known to generate no text. So is a
--   BOS or EOS that was named later, while inputs keep the vocabulary's own; EOS_NOT_A_STOP_ID has its harm.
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
    if(has_later_bos_or_eos OR (template_conflicts[1].key = 'cls_token' AND generation_file IS NOT NULL), 'info', 'warning')
        AS severity,
    some_of([
        concat(t.key, ' asks for ', t.expected, ', but the post-processor adds ', t.found, ' there') FOR t IN template_conflicts
    ]) AS message,
    template_conflicts AS evidence
FROM facts
JOIN classes USING (input_id)
