-- Checks: Other tokens come after the sentinels, so span corruption that counts down from len(tokenizer)
--   masks with those. Inference is not affected.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: For further pre-training, look sentinels up by name.
SELECT
    profile_id,
    nullif(sentinel_order, 'unknown') != 'none'
    AND checked_if(vocabulary_size IS NOT NULL, highest_id > sentinel_last_id) AS fires,
    concat('the sentinels end at id ', sentinel_last_id, ', but the highest id is ', highest_id) AS message
FROM facts
