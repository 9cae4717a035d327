-- Checks: Other tokens come after the sentinels, so span corruption that counts down from len(tokenizer)
--   uses those as masks. Inference is not affected.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: For further pre-training, look sentinels up by name.
SELECT
    input_id,
    nullif(sentinel_order, 'unknown') != 'none'
    AND checked_if(vocabulary_size IS NOT NULL, top_id > sentinel_last_id) AS fires,
    concat(
        'the sentinels end at id ', sentinel_last_id, ', but the highest id is ', top_id,
        if(last_token_id = top_id, ', of ' || left(last_token, 80), '')
    ) AS message,
    [seen(sentinel_id_source, 'the last sentinel', sentinel_last_id, top_id)] AS evidence
FROM (SELECT *, coalesce(highest_id, last_token_id) AS top_id FROM facts)
