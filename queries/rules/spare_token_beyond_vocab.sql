-- Checks: Only the mask token, a placeholder such as image_token, or a token that the class lists by default has no
--   row in the model's embeddings. No ordinary input holds it. Stock bart-large-cnn is like this. The mask of a
--   model that fills masks is ID_BEYOND_VOCAB.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: Nothing, as long as the token stays out of the input.
SELECT
    input_id,
    checked_if(
        highest_id IS NOT NULL AND model_vocab_size IS NOT NULL, overflow_usage IS NOT DISTINCT FROM 'spare'
    ) AS fires,
    concat(
        left(overflow_token.token, 80), ' has id ', overflow_token.token_id, ', past the model''s ', model_vocab_size,
        ' embedding rows, but no ordinary text produces it'
    ) AS message,
    [seen('config.json', 'vocab_size', model_vocab_size, overflow_token.token_id + 1)] AS evidence
FROM facts
