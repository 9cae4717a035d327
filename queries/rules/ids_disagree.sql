-- Checks: A token has one id in tokenizer_config.json and another in tokenizer.json. Version 4 follows
--   tokenizer.json and version 5 the config.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Find the ids that the model was trained with, and save both files from that tokenizer.
SELECT
    profile_id,
    disagreeing_ids != '' AS fires,
    concat('tokenizer_config.json and tokenizer.json disagree on ', disagreeing_ids) AS message
FROM facts
