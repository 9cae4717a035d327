-- Checks: extra_ids asks for sentinels that no file holds, so the loader appends them in rising order,
--   often past the model's embedding rows.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set extra_ids to the number of sentinels in the vocabulary, which may be 0.
-- Fix: unsafe
SELECT
    input_id,
    release,
    is_t5_class AND invented_sentinel_count > 0 AS fires,
    concat(
        'extra_ids is ', expected_sentinels, if(extra_ids IS NULL, ' by default', ''), ', so ',
        invented_sentinel_count, ' sentinels that no file holds are appended at load'
    ) AS message,
    in_config('extra_ids', expected_sentinels, sentinel_count - invented_sentinel_count) AS evidence
FROM loads
