-- Checks: The sentinel ids step neither down nor up by one, so code that counts from an id picks the wrong
--   tokens.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Look each sentinel up by name.
SELECT
    input_id,
    nullif(sentinel_order, 'unknown') = 'irregular' AS fires,
    concat(
        'the ', sentinel_count, ' sentinels lie in no regular order between ids ',
        sentinel_first_id, ' and ', sentinel_last_id
    ) AS message,
    [seen(sentinel_id_source, 'the sentinels', sentinel_order, 'reversed or ascending')] AS evidence
FROM facts
