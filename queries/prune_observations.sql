-- The results of real loads that speak for one of the `filesets`, a JSON list. A `folder_id` begins with its fileset.
CREATE TABLE kept_observed_folders AS
SELECT DISTINCT *
FROM stored_observed_folders
WHERE split_part(folder_id, ' ', 1) IN (SELECT unnest(from_json(getvariable('filesets'), '["VARCHAR"]')));

CREATE TABLE kept_observations AS
FROM stored_observations
SEMI JOIN kept_observed_folders USING (observation_id)
QUALIFY row_number() OVER (PARTITION BY observation_id ORDER BY observed_at DESC) = 1;

CREATE TABLE kept_comparisons AS
FROM stored_comparisons
WHERE after_id IN (SELECT observation_id FROM kept_observations)
QUALIFY row_number() OVER (PARTITION BY before_id, after_id ORDER BY compared_at DESC) = 1;
