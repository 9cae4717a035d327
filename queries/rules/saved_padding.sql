-- Checks: tokenizer.json pads every text to a fixed length, as it is saved after a call with padding="max_length".
--   transformers sets padding anew for each call. The tokenizers library, and whatever is built on it, applies it.
-- Severity: info
-- Affects: Other readers of tokenizer.json
-- Remedy: Set padding to null in tokenizer.json, or call backend_tokenizer.no_padding() before you save.
SELECT
    input_id,
    checked_if(has_tokenizer_json = false OR json_model_type IS NOT NULL, json_padding IS NOT NULL) AS fires,
    concat('tokenizer.json has fixed padding to ', json_padding, ' tokens, which other readers than transformers apply')
        AS message,
    [seen('tokenizer.json', 'padding', json_padding, 'null')] AS evidence
FROM facts
