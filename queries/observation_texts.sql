-- The large columns of the observations stay in the store's own parts, and are read only for `verified`.
CREATE VIEW observation_texts AS
SELECT DISTINCT ON (observation_id) observation_id, pipeline, sentinel_ids, tag_ids, encodings, decodings
FROM stored_observations
WHERE outcome = 'loads';
