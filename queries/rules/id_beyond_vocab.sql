-- Checks: A token id has no row in the model's embeddings, so using it raises IndexError. It is a warning
--   if only sentinels lie beyond, or beside an adapter, whose config may be its base's.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Call model.resize_token_embeddings(len(tokenizer)) and save the model again.
WITH sizes AS (
    SELECT
        *,
        coalesce(highest_id, last_token_id) AS top_id,
        if(last_token_id = top_id, left(last_token, 80), 'the last piece') AS top_token,
        sentinel_last_id = top_id
        AND coalesce(custom_last_id, 0) < model_vocab_size
        AND sentinel_first_id <= model_vocab_size AS has_only_sentinels_beyond
    FROM facts
)

SELECT
    input_id,
    checked_if(vocabulary_size IS NOT NULL AND highest_id IS NOT NULL, top_id >= model_vocab_size) AS fires,
    if(is_adapter OR has_only_sentinels_beyond, 'warning', 'error') AS severity,
    concat(top_token, ' has id ', top_id, ', but the model has ', model_vocab_size, ' rows') AS message,
    [seen('config.json', 'vocab_size', model_vocab_size, top_id + 1)] AS evidence
FROM sizes
