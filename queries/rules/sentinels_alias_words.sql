-- Checks: extra_ids is 0, yet sentinels are listed that the SentencePiece model lacks. The slow class maps
--   them onto its last real words and the fast one appends them.
-- Severity: warning
-- Affects: 4.x
-- Remedy: Set extra_ids to the number of sentinels listed.
-- Fix: unsafe
SELECT
    input_id,
    release,
    is_t5_class
    AND extra_ids IS NOT DISTINCT FROM 0
    AND NOT has_added_tokens_decoder
    AND coalesce(checked_sentinels, 0) > 0
    AND has_sentencepiece
    AND sentencepiece_sentinels = 0 AS fires,
    concat('extra_ids is 0, but ', checked_sentinels, ' sentinels are listed that are not pieces') AS message,
    in_config('extra_ids', 0, checked_sentinels) AS evidence
FROM loads
