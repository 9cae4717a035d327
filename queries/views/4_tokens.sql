-- A numbered series counts as one name, or Whisper's 1,501 timestamps would drown all else.
CREATE VIEW lone_marker_names AS
SELECT DISTINCT token_set_id, if(count(*) OVER (PARTITION BY token_set_id, series) > 5, series, token) AS marker
FROM (SELECT *, regexp_replace(token, '\d+', 'N', 'g') AS series FROM token_sets WHERE kind = 'lone_marker');

-- Where the sentinels and the custom tokens of each input lie among its ids.
CREATE VIEW input_layouts AS
SELECT
    input_key,
    concat(
        variant, ': ', highest_id + 1, ' ids',
        ', sentinels ' || sentinel_first_id || '-' || sentinel_last_id,
        ', custom ' || custom_first_id || '-' || custom_last_id
    ) AS answer,
    sentinel_first_id, sentinel_last_id, custom_first_id, custom_last_id, highest_id
FROM inputs
WHERE vocabulary_size IS NOT NULL;

CREATE VIEW layout_positions AS SELECT DISTINCT * EXCLUDE (input_key) FROM input_layouts;
