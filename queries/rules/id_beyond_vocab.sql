-- Checks: A token id has no row in the model's embeddings, so using it raises IndexError. It is a warning
--   if only sentinels lie beyond, or beside an adapter, whose config may be its base's.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Call model.resize_token_embeddings(len(tokenizer)) and save the model again.
SELECT
    profile_id,
    checked_if(vocabulary_size IS NOT NULL, highest_id >= model_vocab_size) AS fires,
    sentinel_last_id = highest_id
    AND coalesce(custom_last_id, 0) < model_vocab_size
    AND sentinel_first_id <= model_vocab_size AS has_only_sentinels_beyond,
    if(is_adapter OR has_only_sentinels_beyond, 'warning', 'error') AS severity,
    concat('the highest token id is ', highest_id, ', but the model has ', model_vocab_size, ' rows') AS message
FROM facts
