-- The scripts of this folder make one crawl's kept tables. Every table that is not temporary is kept.
-- This one finds the stored results of real loads that speak for the crawl's folders. observed/ runs after it.
CREATE TEMPORARY TABLE folder_links AS
SELECT DISTINCT repo_id, subfolder, observation_id
FROM crawl_folders
JOIN crawl_repos USING (repo_id)
JOIN stored_observed_folders ON folder_id = folder_id(fileset_id, if(has_hub_name(found_by), repo_id, ''), subfolder);

CREATE TEMPORARY TABLE best_observations AS
SELECT * EXCLUDE (pipeline, sentinel_ids, tag_ids, encodings, decodings)
FROM stored_observations
SEMI JOIN folder_links USING (observation_id)
QUALIFY row_number() OVER (PARTITION BY observation_id ORDER BY observed_at DESC) = 1;

-- One release may have been tried with several sets of packages, texts or versions of the method.
CREATE TEMPORARY TABLE folder_observations AS
SELECT repo_id, subfolder, observation_id
FROM folder_links
JOIN best_observations USING (observation_id)
QUALIFY row_number() OVER (
    PARTITION BY repo_id, subfolder, transformers ORDER BY did_load(outcome) IS NULL, observed_at DESC, observation_id
) = 1;

-- A comparison on the user's own texts quotes them, so it is in no view.
CREATE TEMPORARY TABLE folder_comparisons AS
SELECT last.repo_id, last.subfolder, before, after, before_id, after_id, compared_at
FROM stored_comparisons
JOIN folder_links AS last ON last.observation_id = after_id
SEMI JOIN folder_links AS first
    ON (first.repo_id, first.subfolder, first.observation_id) = (last.repo_id, last.subfolder, before_id)
WHERE NOT has_user_texts
QUALIFY row_number() OVER (
    PARTITION BY last.repo_id, last.subfolder, before, after ORDER BY verdict = 'unknown', compared_at DESC
) = 1;

-- At most one row: the builds that the crawl was run with, or else the newest two releases that were compared.
CREATE TABLE compared_builds AS
SELECT before, after, 'verified' AS basis
FROM (
    SELECT getvariable('builds')[1] AS before, getvariable('builds')[-1] AS after, true AS is_own
    WHERE len(getvariable('builds')) > 1
    UNION ALL
    SELECT DISTINCT before, after, false FROM folder_comparisons WHERE release_version(before) < release_version(after)
)
ORDER BY is_own DESC, release_version(after) DESC, release_version(before) DESC
LIMIT 1;

-- Folders with the same facts are one input only if the same loads speak for them.
CREATE TEMPORARY TABLE folder_results AS
SELECT repo_id, subfolder, observation_ids, before_id, after_id, compared_at
FROM (SELECT repo_id, subfolder, list_sort(list(observation_id)) AS observation_ids FROM folder_observations GROUP BY ALL)
LEFT JOIN (FROM folder_comparisons SEMI JOIN compared_builds USING (before, after)) USING (repo_id, subfolder);

-- Integer keys keep distinct counts cheap at millions of repos.
CREATE TEMPORARY TABLE folder_inputs AS
SELECT
    repo_id,
    subfolder,
    is_copy,
    input_id,
    dense_rank() OVER (ORDER BY input_id, observation_ids, before_id, after_id)::INTEGER AS input_key
FROM crawl_folders
LEFT JOIN known_filesets USING (fileset_id)
LEFT JOIN folder_results USING (repo_id, subfolder);

CREATE TEMPORARY TABLE input_keys AS
SELECT input_key, input_id, NOT bool_and(is_copy) AS has_original FROM folder_inputs GROUP BY ALL;

CREATE TEMPORARY TABLE input_results AS
SELECT DISTINCT input_key, folder_results.* EXCLUDE (repo_id, subfolder)
FROM folder_inputs
JOIN folder_results USING (repo_id, subfolder);

CREATE TEMPORARY VIEW observed AS
FROM (SELECT input_key, unnest(observation_ids) AS observation_id FROM input_results)
JOIN best_observations USING (observation_id);

CREATE TEMPORARY TABLE compared AS
FROM input_results
JOIN stored_comparisons USING (before_id, after_id, compared_at)
QUALIFY row_number() OVER (PARTITION BY input_key) = 1;
