-- One row for each input and release. A real load outranks a prediction, which speaks for its own release alone.
CREATE OR REPLACE VIEW input_outcomes AS
WITH newest_loads AS (
    SELECT input_key, release_of(transformers) AS release, transformers, loads, error, ordinary_tokens, is_tiny
    FROM input_observations
    WHERE release_version(transformers) IS NOT NULL AND loads IS NOT NULL AND decides_outcome
    QUALIFY row_number() OVER (PARTITION BY input_key, release ORDER BY release_version(transformers) DESC) = 1
),

both_kinds AS (
    -- A result of store format 1 says only that it loads.
    SELECT *, coalesce(real_outcome(loads, ordinary_tokens, is_tiny), if(loads, nullif(outcome, 'fails'), NULL)) AS seen_outcome
    FROM predictions
    FULL JOIN newest_loads USING (input_key, release)
    LEFT JOIN releases USING (release)
)

SELECT
    input_key,
    release,
    coalesce(transformers, version, release) AS transformers,
    if(loads IS NULL, outcome, seen_outcome) AS outcome,
    if(loads IS NULL, 'predicted', 'verified') AS basis,
    CASE
        WHEN loads IS NULL THEN reason
        WHEN NOT loads THEN error
        WHEN seen_outcome = 'stub' THEN coalesce('it loads with ' || ordinary_tokens || ' tokens that are not added tokens', reason)
        WHEN seen_outcome IS NULL THEN 'It loads, but an older `tokcensus verify` did not tell a stub apart. Run it again.'
    END AS reason
FROM both_kinds;
