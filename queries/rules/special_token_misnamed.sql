-- Checks: A special token has a name that the vocabulary lacks, so it gets a new id, while the vocabulary's own token
--   for that role goes unused. A merge of two models leaves this. It is an error if the token is in every input or
--   batch and has no embedding row, and information for a mask token.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Name the vocabulary's own tokens in tokenizer_config.json, and in special_tokens_map.json if there is one.
-- Fix: unsafe
SELECT
    input_id,
    checked_if(misnamed_tokens IS NOT NULL OR vocabulary_size IS NOT NULL, coalesce(misnamed_tokens != [], false)) AS fires,
    CASE
        WHEN [m FOR m IN misnamed_tokens IF m.key != 'mask_token'] = [] THEN 'info'
        WHEN overflow_usage = 'in use' AND [m FOR m IN misnamed_tokens IF m.token_id >= model_vocab_size] != [] THEN 'error'
        ELSE 'warning'
    END AS severity,
    array_to_string([
        concat(
            m.key, ' is ', m.token, ', which gets the new id ', m.token_id, ', but the vocabulary''s own is ', m.own_token,
            ' (id ', m.own_id, ')'
        ) FOR m IN misnamed_tokens
    ], '; ') AS message,
    [seen('tokenizer_config.json', m.key, m.token, m.own_token) FOR m IN misnamed_tokens] AS evidence
FROM facts
