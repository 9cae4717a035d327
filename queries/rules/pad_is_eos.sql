-- Checks: pad_token is eos_token, in a model that generates text. A collator that masks padding by its id, as
--   DataCollatorForLanguageModeling does, then masks every EOS label, and a fine-tune does not learn to stop.
-- Severity: info
-- Affects: Fine-tuning under 4.x and 5.x
-- Remedy: Before you fine-tune, give it a pad token of its own, such as a reserved one; or mask the labels by
--   attention_mask.
SELECT
    input_id,
    checked_if(
        has_tokenizer_config IS NOT NULL AND NOT (has_unread_config AND coalesce(pad_token = eos_token, false)),
        coalesce(pad_token = eos_token, false) AND generation_file IS NOT NULL AND NOT is_pipeline_component
        AND NOT has_unread_config AND coalesce(tokenizer_class NOT LIKE 'CLIP%', true)
    ) AS fires,
    concat('pad_token is eos_token (', eos_token, '), so a collator that masks padding also hides every EOS label')
        AS message,
    in_config('pad_token', pad_token, 'a token of its own') AS evidence
FROM facts
