-- Checks: A token id has no row in the model's embeddings, so using it raises IndexError. It is a warning
--   if the token comes only from a text that contains it, as with a sentinel, or beside an adapter, whose config
--   may be its base's.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Call model.resize_token_embeddings(len(tokenizer)) and save the model again.
SELECT
    input_id,
    checked_if(
        vocabulary_size IS NOT NULL AND highest_id IS NOT NULL AND model_vocab_size IS NOT NULL,
        coalesce(overflow_usage != 'spare', false)
    ) AS fires,
    if(is_adapter OR overflow_usage = 'if spelled', 'warning', 'error') AS severity,
    concat(
        coalesce(left(overflow_token.token, 80), 'the last piece'), ' has id ', overflow_token.token_id,
        ', but the model has ', model_vocab_size, ' embedding rows',
        if(
            overflow_usage = 'if spelled',
            '; only a text that contains such a token fails, but a converter such as CTranslate2''s refuses the model', ''
        )
    ) AS message,
    [seen('config.json', 'vocab_size', model_vocab_size, coalesce(highest_id, last_token_id) + 1)] AS evidence
FROM facts
