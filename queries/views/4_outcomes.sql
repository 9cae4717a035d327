-- The latest result for each variant under each build of transformers. It holds for every input of the variant.
CREATE VIEW input_verifications AS
WITH keyed AS (
    -- Crawls before store format 3 had no hash of a file that they did not read.
    SELECT verifications.*, if(store_format IS NULL, read_files_id, variant_id) AS match_id
    FROM verifications
    JOIN verified_variants USING (fileset_id)
),

latest AS (
    FROM keyed
    JOIN (SELECT input_key, unnest([variant_id, read_files_id]) AS match_id FROM inputs) USING (match_id)
    QUALIFY row_number() OVER (PARTITION BY input_key, transformers ORDER BY verified_at DESC, fileset_id) = 1
),

placed_in_line AS (
    SELECT
        *,
        regexp_extract(transformers, '^\d+\.\d+') AS release,
        -- Null for a checkout or a pre-release.
        try_cast(string_split(transformers, '.') AS INTEGER[]) AS version,
        CASE WHEN transformers LIKE '4.57.%' THEN 4 WHEN transformers LIKE '5.%' THEN 5 END AS line
    FROM latest
)

SELECT
    placed_in_line.*,
    variant_id,
    CASE WHEN outcome = 'loads' THEN true WHEN outcome IN ('fails', 'crash') THEN false END AS loads,
    -- A release of version 5 that has no profile is held against the newest that has.
    CASE WHEN map_contains(inputs.predicted, release) THEN inputs.predicted[release] != 'fails'
        WHEN line = 5 THEN loads_under(inputs.predicted, 5)
    END AS predicted
FROM placed_in_line
JOIN inputs USING (input_key);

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
