-- Checks: The vocabulary has ▁<extra_id_N> pieces and bare <extra_id_N> tokens are added too, so the text
--   maps to second ids that pre-training never saw.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set extra_ids to 0 and drop the bare sentinels, unless a fine-tune has trained them.
SELECT
    input_id,
    checked_if(family != 't5' OR vocabulary_size IS NOT NULL, piece_sentinel_count > 0 AND bare_sentinel_count > 0)
        AS fires,
    concat(piece_sentinel_count, ' sentinels are ▁ pieces and ', bare_sentinel_count, ' are bare tokens') AS message,
    in_config('extra_ids', coalesce(extra_ids, bare_sentinel_count), 0) AS evidence
FROM facts
