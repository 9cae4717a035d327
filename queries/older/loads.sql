-- Reads the results of `verify` from store formats 1 and 4, and from export format 1, as rows of today's tables.
-- It is given `verifications`, `comparisons`, `verified_variants` and `crawl_folders`.
-- A result names the files that were loaded. It speaks for their whole variant, or with a `repo_id` for that repo alone.
CREATE MACRO older_results(results) AS TABLE
WITH own AS (
    SELECT results.*, input_key
    FROM query_table(results) AS results
    JOIN crawl_folders USING (repo_id, fileset_id)
    JOIN tokenizer_folders USING (repo_id, subfolder)
),

sharing AS (
    -- Version 4 guesses a missing class from the repo's name, so such a tokenizer shares no result.
    SELECT input_key, unnest([variant_id, read_files_id]) AS match_id
    FROM inputs
    WHERE NOT (getvariable('has_hub_names') AND tokenizer_class IS NULL AND model_type IS NULL)
),

shared AS (
    SELECT results.*, input_key
    FROM query_table(results) AS results
    JOIN verified_variants USING (fileset_id)
    -- Format 1 had no hash of a file that it did not read.
    JOIN sharing ON match_id = if(store_format IS NULL, read_files_id, variant_id)
    WHERE repo_id IS NULL
)

-- An input whose repos did not all load alike gets no result.
FROM shared ANTI JOIN own USING (input_key, builds)
UNION ALL BY NAME
FROM own WHERE input_key IN (SELECT input_key FROM tokenizer_folders GROUP BY input_key HAVING count(*) = 1);

CREATE VIEW older_loads AS
SELECT *, transformers AS builds, concat_ws(' ', fileset_id, build_id, verified_at) AS observation_id FROM verifications;

CREATE VIEW older_pairs AS SELECT *, (before, after) AS builds FROM comparisons WHERE texts_id IS NULL;

CREATE VIEW older_input_loads AS
FROM older_results('older_loads')
QUALIFY row_number() OVER (PARTITION BY input_key, transformers ORDER BY verified_at DESC, fileset_id) = 1;

CREATE VIEW older_observations AS
WITH mixed AS (
    -- Several repos, of which a crawl in format 1 did not read or hash a file that decides the outcome.
    SELECT variant_id
    FROM inputs
    JOIN input_repos USING (input_key)
    WHERE has_unhashed_files AND list_count(map_values(predicted)) < cardinality(predicted)
    GROUP BY variant_id
    HAVING sum(repos) > 1
)

SELECT
    input_key,
    transformers,
    observation_id,
    outcome,
    -- These were taken for failures, though they say nothing of the tokenizer.
    if(
        outcome = 'fails' AND (
            regexp_matches(error, '^(Import|ModuleNotFound)Error|contains custom code|trust_remote_code')
            OR contains(describe_damage(damage), 'Git LFS pointer')
        ),
        NULL, did_load(outcome)
    ) AS loads,
    without_paths(error) AS error,
    loaded_class,
    ordinary_tokens,
    false AS is_tiny,
    variant_id NOT IN (FROM mixed) AS decides_outcome
FROM older_input_loads
JOIN inputs USING (input_key);

CREATE VIEW older_texts AS
SELECT DISTINCT ON (observation_id)
    observation_id, NULL::VARCHAR AS pipeline, sentinel_ids, tag_ids, encodings, NULL::VARCHAR AS decodings
FROM older_loads;

CREATE VIEW older_builds AS
SELECT before, after, 'verified' AS basis
FROM older_results('older_pairs')
WHERE release_version(before) < release_version(after)
ORDER BY release_version(after) DESC, release_version(before) DESC
LIMIT 1;

CREATE VIEW older_verdicts AS
WITH silent AS (SELECT input_key, list(transformers) AS silent_builds FROM older_observations WHERE loads IS NULL GROUP BY ALL)

SELECT
    input_key,
    before,
    after,
    if(list_has_any(silent_builds, [before, after]), 'unknown', verdict) AS verdict,
    without_paths(cause) AS cause,
    differences
FROM older_results('older_pairs')
LEFT JOIN silent USING (input_key)
QUALIFY row_number() OVER (PARTITION BY input_key, before, after ORDER BY verified_at DESC) = 1;

-- Those loads kept a hash of the ids of their English prose, and one of the rest.
CREATE VIEW older_ids_changes AS
SELECT
    first.input_key,
    first.transformers AS before,
    last.transformers AS after,
    CASE
        WHEN first.ordinary_ids_id != last.ordinary_ids_id THEN 'ordinary text'
        WHEN first.edge_ids_id = last.edge_ids_id THEN 'none'
        WHEN list_distinct([d ->> 'cause' FOR d IN differences::JSON::JSON[] IF (d ->> 'aspect') = 'ids']) = ['model''s rounding']
            THEN 'ties'
        ELSE 'edge cases'
    END AS ids_change
FROM older_input_loads AS first
JOIN older_input_loads AS last USING (input_key, method_id)
LEFT JOIN older_verdicts AS verdicts
    ON (verdicts.input_key, verdicts.before, verdicts.after) = (first.input_key, first.transformers, last.transformers)
WHERE least(first.ordinary_tokens, last.ordinary_tokens) > getvariable('stub_tokens')
    AND first.ordinary_ids_id IS NOT NULL AND last.ordinary_ids_id IS NOT NULL;
