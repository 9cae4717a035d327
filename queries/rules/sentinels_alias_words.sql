-- Checks: extra_ids is 0, yet sentinels are listed that the SentencePiece model lacks. The slow class maps
--   them onto its last real words and the fast one appends them.
-- Severity: warning
-- Affects: 4.x
-- Remedy: Set extra_ids to the number of sentinels listed.
SELECT
    profile_id,
    is_t5_class(class_v4)
    AND expected_sentinels = 0
    AND NOT has_added_tokens_decoder
    AND coalesce(checked_sentinels_v4, 0) > 0
    AND has_sentencepiece
    AND sentencepiece_sentinels = 0 AS fires,
    concat('extra_ids is 0, but ', checked_sentinels_v4, ' sentinels are listed that are not pieces') AS message
FROM facts
