-- The numbers of a release. Null for a checkout, a git build, an existing environment or a pre-release.
CREATE MACRO release_version(label) AS
    CASE WHEN regexp_full_match(label, '\d+(\.\d+)+') THEN try_cast(string_split(label, '.') AS INTEGER[]) END;

CREATE MACRO release_of(label) AS regexp_extract(label, '^\d+\.\d+');

CREATE MACRO is_reported(label) AS release_version(label) IS NOT NULL OR label IN getvariable('asked_builds');

CREATE MACRO did_load(outcome) AS CASE WHEN outcome = 'loads' THEN true WHEN outcome IN ('fails', 'crash') THEN false END;

-- A release of version 5 that has no profile is held against the newest that has.
CREATE MACRO predicted_load(outcomes, label) AS CASE
    WHEN map_contains(outcomes, release_of(label)) THEN outcomes[release_of(label)] != 'fails'
    WHEN label LIKE '5.%' THEN loads_under(outcomes, 5)
END;

-- Version 4 looks for a model type in the repo's name when no file gives one, or a class.
CREATE MACRO goes_by_name(tokenizer_class, model_type) AS
    getvariable('has_hub_names') AND tokenizer_class IS NULL AND model_type IS NULL;

-- What a result of `verify` speaks for: a variant, or a loner, which is one set of files in one repo.
CREATE MACRO case_of(variant_id, loner_id, fileset_id) AS coalesce(loner_id || ' ' || fileset_id, variant_id);

CREATE MACRO verdict_order(verdict) AS list_position(['broken', 'changed', 'fixed', 'unknown', 'fails', 'same'], verdict);

-- The tokenizers that have results of their own.
CREATE VIEW verified_loners AS
SELECT repo_id, subfolder, fileset_id, input_key, placement_key
FROM crawl_folders
SEMI JOIN verifications USING (repo_id, fileset_id)
JOIN placements USING (repo_id, subfolder);

-- The latest result for each input under each build of transformers. It is its variant's, which holds for all
-- its repos. An input that has a loner has no such result, unless the loner is all that it has.
CREATE VIEW input_verifications AS
WITH keyed AS (
    -- Crawls before store format 3 had no hash of a file that they did not read.
    SELECT verifications.*, if(store_format IS NULL, read_files_id, variant_id) AS match_id
    FROM verifications
    JOIN verified_variants USING (fileset_id)
    WHERE repo_id IS NULL
),

sharing AS (
    SELECT input_key, unnest([variant_id, read_files_id]) AS match_id
    FROM inputs
    WHERE NOT goes_by_name(tokenizer_class, model_type)
),

own AS (
    SELECT verifications.*, input_key, placement_key FROM verifications JOIN verified_loners USING (repo_id, fileset_id)
),

sole AS (
    SELECT input_key FROM placements SEMI JOIN verified_loners USING (input_key) GROUP BY input_key HAVING count(*) = 1
),

latest AS (
    SELECT * EXCLUDE (repo_id, placement_key)
    FROM (
        FROM keyed JOIN sharing USING (match_id) ANTI JOIN own USING (input_key, transformers)
        UNION ALL BY NAME
        FROM own SEMI JOIN sole USING (input_key)
    )
    QUALIFY row_number() OVER (PARTITION BY input_key, transformers ORDER BY verified_at DESC, fileset_id) = 1
)

SELECT
    latest.*,
    release_of(transformers) AS release,
    release_version(transformers) AS version,
    CASE WHEN transformers LIKE '4.57.%' THEN 4 WHEN transformers LIKE '5.%' THEN 5 END AS line,
    variant_id,
    -- Before store format 5, `verify` took these for failures.
    if(
        outcome = 'fails' AND coalesce(store_format, 1) < 5 AND (
            regexp_matches(error, '^(Import|ModuleNotFound)Error|contains custom code|trust_remote_code')
            OR contains(describe_damage(damage), 'Git LFS pointer')
        ),
        NULL, did_load(outcome)
    ) AS loads,
    predicted_load(inputs.predicted, transformers) AS predicted
FROM latest
JOIN inputs USING (input_key);

-- How the ids really changed from 4.57 to the newest profile of version 5, on the built-in texts.
CREATE VIEW verified_ids_changes AS
WITH working AS (
    SELECT input_key, release, method_id, ordinary_ids_id, edge_ids_id, ordinary_tokens
    FROM input_verifications
    WHERE version IS NOT NULL AND release IN (newest(4), newest(5))
    QUALIFY row_number() OVER (PARTITION BY input_key, release ORDER BY version DESC) = 1
)

SELECT
    input_key,
    CASE
        WHEN count(DISTINCT ordinary_ids_id) > 1 THEN 'ordinary text'
        WHEN count(DISTINCT edge_ids_id) > 1 THEN 'edge cases'
        ELSE 'none'
    END AS ids_change
FROM working
WHERE ordinary_tokens > getvariable('stub_tokens')
GROUP BY input_key
-- Results from before store format 4 have no method, and those of two methods may have had other texts.
HAVING count(method_id) = 2 AND count(DISTINCT method_id) = 1;

CREATE VIEW reported_comparisons AS
SELECT *, case_of(variant_id, repo_id, fileset_id) AS case_id
FROM comparisons
JOIN verified_variants USING (fileset_id)
WHERE is_reported(before) AND is_reported(after) AND before != after AND texts_id IS NULL
    AND coalesce(release_version(before) < release_version(after), true);

-- The newest build that is reported, against the newest before that.
CREATE VIEW newest_comparisons AS
WITH newest_pair AS (
    SELECT before, after
    FROM reported_comparisons
    ORDER BY release_version(after) DESC NULLS FIRST, release_version(before) DESC NULLS FIRST, verified_at DESC
    LIMIT 1
)

SELECT case_id, before, after, verdict, cause, differences
FROM reported_comparisons
SEMI JOIN newest_pair USING (before, after)
QUALIFY row_number() OVER (PARTITION BY case_id ORDER BY verified_at DESC) = 1;

-- Which of those speaks for each tokenizer that has one: its own, or else its variant's.
CREATE VIEW placed_comparisons AS
SELECT placed.placement_key, coalesce(own.case_id, shared.case_id) AS case_id
FROM placed
LEFT JOIN verified_loners AS loner USING (placement_key)
LEFT JOIN newest_comparisons AS own ON own.case_id = case_of(NULL, loner.repo_id, loner.fileset_id)
LEFT JOIN newest_comparisons AS shared ON shared.case_id = if(goes_by_name(tokenizer_class, model_type), NULL, variant_id)
WHERE EXISTS (FROM newest_comparisons) AND coalesce(own.case_id, shared.case_id) IS NOT NULL;

-- One row for each counted tokenizer, once any has been compared.
CREATE VIEW release_comparisons AS
SELECT repo_key, owner_key, tokenizer_key, placement_key, downloads, period, coalesce(verdict, 'unknown') AS verdict, cause
FROM counted
CROSS JOIN (SELECT DISTINCT before || ' to ' || after AS period FROM newest_comparisons)
LEFT JOIN placed_comparisons USING (placement_key)
LEFT JOIN newest_comparisons USING (case_id);

-- What the newest verified release of each line did.
CREATE VIEW verified_verdicts AS
SELECT
    input_key,
    arg_max(loads, version) FILTER (line = 4) AS verified_v4,
    arg_max(loads, version) FILTER (line = 5) AS verified_v5
FROM input_verifications
WHERE version IS NOT NULL
GROUP BY input_key;

-- One row for each input and release. A real load outranks a prediction.
CREATE VIEW input_outcomes AS
WITH mixed AS (
    -- Several repos, of which an old crawl did not read or hash a file that decides the outcome.
    SELECT variant_id
    FROM inputs
    JOIN input_repos USING (input_key)
    WHERE has_unhashed_files AND list_count(map_values(predicted)) < cardinality(predicted)
    GROUP BY variant_id
    HAVING sum(repos) > 1
),

real_loads AS (
    SELECT input_key, release, loads, error, ordinary_tokens
    FROM input_verifications
    ANTI JOIN mixed USING (variant_id)
    WHERE version IS NOT NULL AND loads IS NOT NULL
    QUALIFY row_number() OVER (PARTITION BY input_key, release ORDER BY version DESC) = 1
),

both_kinds AS (
    SELECT
        *,
        CASE
            WHEN NOT loads THEN 'fails'
            WHEN ordinary_tokens IS NOT NULL THEN if(ordinary_tokens > getvariable('stub_tokens'), 'works', 'stub')
            -- Results from before store format 3 say only that it loads.
            WHEN loads THEN nullif(outcome, 'fails')
        END AS real_outcome
    FROM predictions
    FULL JOIN real_loads USING (input_key, release)
)

SELECT
    input_key,
    release,
    if(loads IS NULL, outcome, real_outcome) AS outcome,
    if(loads IS NULL, 'predicted', 'verified') AS basis,
    CASE
        WHEN loads IS NULL THEN reason
        WHEN NOT loads THEN error
        WHEN real_outcome = 'stub' THEN coalesce('it loads with ' || ordinary_tokens || ' tokens that are not added tokens', reason)
        WHEN real_outcome IS NULL THEN 'It loads, but an older `tokcensus verify` did not tell a stub apart. Run it again.'
    END AS reason
FROM both_kinds;
