-- Checks: tokenizer_config.json asks for a first or last token that the post-processor of tokenizer.json does
--   not add. The generic class follows the post-processor alone.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Put the token that the model was trained with in both files.
SELECT
    input_id,
    unheeded_tokens != [] AND NOT has_a_class_of_its_own AS fires,
    some_of([
        concat(t.key, ' asks for ', t.expected, ', but the post-processor adds ', t.found, ' there') FOR t IN unheeded_tokens
    ]) AS message,
    unheeded_tokens AS evidence
FROM facts
JOIN across_releases USING (input_id)
