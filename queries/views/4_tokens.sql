-- Where the sentinels and the other added tokens of each input lie among its ids.
CREATE VIEW input_layouts AS
SELECT
    input_key,
    concat(
        variant, ': ', highest_id + 1, ' ids',
        ', sentinels ' || sentinel_first_id || '-' || sentinel_last_id,
        ', added ' || custom_first_id || '-' || custom_last_id
    ) AS answer,
    sentinel_first_id, sentinel_last_id, custom_first_id, custom_last_id, highest_id
FROM inputs
WHERE vocabulary_size IS NOT NULL;

CREATE VIEW layout_positions AS SELECT DISTINCT * EXCLUDE (input_key) FROM input_layouts;
