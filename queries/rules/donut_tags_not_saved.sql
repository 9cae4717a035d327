-- Checks: The tokenizer has only Donut's base tokens, but the model was trained with more, so its tags
--   decode to nothing. It is a warning if extra embedding rows are the only sign.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Save the processor that training used, beside the model.
WITH signs AS (
    SELECT
        *,
        -- Rows are often padded to a round number for speed.
        len([n FOR n IN [8, 64, 128] IF model_vocab_size % n = 0 AND model_vocab_size - highest_id <= n]) > 0 AS is_padded,
        coalesce(greatest(start_id, generation_start_id) > highest_id, false) AS has_unknown_start
    FROM facts
)

SELECT
    input_id,
    family = 'donut'
    AND has_tokenizer
    AND custom_token_count = 0
    AND (has_unknown_start OR model_vocab_size > highest_id + 1 AND NOT is_padded) AS fires,
    if(has_unknown_start, 'error', 'warning') AS severity,
    concat(
        'the tokenizer ends at id ', highest_id, ' with no tags, but the decoder has ', model_vocab_size, ' embedding rows',
        ' and starts at id ' || start_id
    ) AS message,
    [seen('config.json', 'vocab_size', model_vocab_size, highest_id + 1)] AS evidence
FROM signs
