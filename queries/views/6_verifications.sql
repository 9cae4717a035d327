-- The latest result for each variant under each build of transformers. It holds for every profile of the variant.
CREATE TABLE profile_verifications AS
WITH latest AS (
    SELECT verifications.*, variant_id
    FROM verifications
    JOIN filesets USING (fileset_id)
    JOIN facts USING (profile_id)
    QUALIFY row_number() OVER (PARTITION BY variant_id, transformers ORDER BY verified_at DESC, fileset_id) = 1
)

SELECT
    profile_key,
    latest.*,
    CASE WHEN outcome = 'loads' THEN true WHEN outcome IN ('fails', 'crash') THEN false END AS loads,
    -- Predictions are made for 4.57 and 5 only.
    CASE WHEN transformers LIKE '4.57.%' THEN loads_v4 WHEN transformers LIKE '5.%' THEN loads_v5 END AS predicted
FROM latest
JOIN profiles USING (variant_id);

-- What the newest verified release of each line did.
CREATE VIEW verified_verdicts AS
SELECT
    profile_key,
    arg_max(loads, release) FILTER (transformers LIKE '4.57.%') AS verified_v4,
    arg_max(loads, release) FILTER (transformers LIKE '5.%') AS verified_v5
FROM (SELECT *, try_cast(string_split(transformers, '.') AS INTEGER[]) AS release FROM profile_verifications)
WHERE regexp_full_match(transformers, '[\d.]+')
GROUP BY profile_key;
