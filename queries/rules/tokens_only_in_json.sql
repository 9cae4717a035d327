-- Checks: tokenizer.json adds tokens that added_tokens_decoder lacks. Version 4 keeps them and version 5
--   drops them.
-- Severity: error
-- Affects: 5.x
-- Remedy: Load under version 4 and save again, so that the files agree.
SELECT
    profile_id,
    class_v5 != 'TokenizersBackend' AND tokens_only_in_json != '' AS fires,
    concat('only tokenizer.json has ', tokens_only_in_json) AS message
FROM facts
