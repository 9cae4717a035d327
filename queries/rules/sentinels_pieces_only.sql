-- Checks: The sentinels exist only as ▁<extra_id_N> pieces, as in stock mT5. The bare name looks up as
--   <unk>.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: Look sentinels up with the leading ▁, and put a space before them in text.
SELECT
    input_id,
    checked_if(sentinel_count IS NOT NULL, piece_sentinel_count > 0 AND bare_sentinel_count = 0) AS fires,
    concat('all ', piece_sentinel_count, ' sentinels are spelled with a leading ▁') AS message,
    [seen(sentinel_id_source, 'the sentinels', '▁<extra_id_N>', '<extra_id_N>')] AS evidence
FROM facts
