-- The results of real loads, for the exported inputs. `public_keys` has each input's key in the export.
-- An error of a checkout or an environment can quote the user's paths and unreleased code.
CREATE TABLE exported.input_observations AS
SELECT whole.* REPLACE (
    new_key AS input_key,
    if(release_version(transformers) IS NULL AND error IS NOT NULL, 'left out of the export', error) AS error
)
FROM main.input_observations AS whole
JOIN public_keys USING (input_key);

CREATE TABLE exported.observation_texts AS FROM main.observation_texts SEMI JOIN exported.input_observations USING (observation_id);

CREATE TABLE exported.input_comparisons AS
SELECT whole.* REPLACE (
    new_key AS input_key,
    if(is_unreleased AND verdict != 'changed' AND cause IS NOT NULL, 'left out of the export', cause) AS cause,
    if(is_unreleased, NULL, differences) AS differences,
    if(is_unreleased AND ids_change_reason IS NOT NULL, 'left out of the export', ids_change_reason) AS ids_change_reason
)
FROM main.input_comparisons AS whole
JOIN public_keys USING (input_key),
LATERAL (SELECT contains(concat(before, after), '+') AS is_unreleased);

CREATE TABLE exported.compared_builds AS FROM main.compared_builds;

CREATE TABLE exported.input_timeline_loads AS
SELECT whole.* REPLACE (new_key AS input_key) FROM main.input_timeline_loads AS whole JOIN public_keys USING (input_key);

CREATE TABLE exported.timeline_builds AS FROM main.timeline_builds;
