-- Checks: The declared extra_ids is not the number of sentinels held. It is information where it is 0, as
--   ByT5 and mT5 save it.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Count the sentinels in the vocabulary and do not rely on extra_ids.
-- Fix: unsafe
SELECT
    input_id,
    checked_if(has_tokenizer_config IS NOT NULL, extra_ids IS NOT NULL AND extra_ids != held) AS fires,
    if(extra_ids = 0, 'info', 'warning') AS severity,
    concat('extra_ids is ', extra_ids, ', but the files hold ', held, ' sentinels') AS message,
    in_config('extra_ids', extra_ids, held) AS evidence
FROM (SELECT *, sentinel_count - coalesce(invented_sentinel_count, 0) AS held FROM facts)
