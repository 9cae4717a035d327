-- Checks: tokenizer.json cuts every text at some length, as it is saved after a call with truncation=True.
--   transformers sets truncation anew for each call. The tokenizers library, and whatever is built on it, applies it.
-- Severity: info
-- Affects: Other readers of tokenizer.json
-- Remedy: Set truncation to null in tokenizer.json, or call backend_tokenizer.no_truncation() before you save.
SELECT
    input_id,
    checked_if(has_tokenizer_json = false OR json_model_type IS NOT NULL, json_truncation IS NOT NULL) AS fires,
    concat(
        'tokenizer.json has truncation at ', json_truncation, ' tokens, which other readers than transformers apply',
        if(json_truncation < model_max_length, concat(', although model_max_length is ', model_max_length), '')
    ) AS message,
    [seen('tokenizer.json', 'truncation', json_truncation, 'null')] AS evidence
FROM facts
