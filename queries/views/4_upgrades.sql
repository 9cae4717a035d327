-- One row for each input: what happens to it from the first of `compared_builds` to the second.
CREATE VIEW input_upgrades AS
SELECT
    input_key,
    before,
    after,
    verdict,
    cause,
    differences,
    effect,
    ids_change,
    ids_change_basis,
    is_english_only,
    if(ids_change IS NULL, coalesce(ids_change_reason, why_no_comparison(is_single_file, has_unread_config, was_loaded)), NULL)
        AS ids_change_reason
FROM inputs
LEFT JOIN (SELECT DISTINCT input_key, true AS was_loaded FROM input_observations) USING (input_key)
LEFT JOIN input_comparisons USING (input_key);

-- Whether it loaded under the newest 4.57 release, and the newest of version 5, that were tried.
CREATE VIEW verified_verdicts AS
SELECT
    input_key,
    arg_max(loads, release_version(transformers)) FILTER (transformers LIKE '4.57.%') AS verified_v4,
    arg_max(loads, release_version(transformers)) FILTER (transformers LIKE '5.%') AS verified_v5
FROM input_observations
WHERE release_version(transformers) IS NOT NULL
GROUP BY input_key;

-- One row for each release of the timeline, and each input that was compared under any of them but the first.
CREATE VIEW input_timeline AS
SELECT
    input_key,
    before,
    transformers,
    position,
    coalesce(verdict, 'unknown') AS verdict,
    ids_change,
    if(verdict IS NULL, 'it was not loaded under this release', cause) AS cause,
    coalesce(upgrade_effect(verdict, ids_change), 'unknown') AS effect,
    id_causes
FROM (SELECT DISTINCT input_key FROM input_timeline_loads JOIN timeline_builds USING (transformers) WHERE position > 1)
CROSS JOIN timeline_builds
LEFT JOIN input_timeline_loads USING (input_key, transformers);

-- One row for each input that the upgrade breaks or gives other ids, and each cause of that, in plain words.
CREATE VIEW input_causes AS
WITH faults AS (
    SELECT input_key, meaning
    FROM input_comparisons
    JOIN input_findings USING (input_key)
    JOIN rule_meanings USING (code)
    WHERE effect = 'breaks' AND release_of(after) IN breaks AND release_of(before) NOT IN breaks AND code != 'LOAD_FAILS'
),

changed AS (
    SELECT *, [
        string_split(d.cause, ', ') FOR d IN from_json(differences, '[{"cause": "VARCHAR", "extent": "VARCHAR"}]')
        IF d.extent = ids_change
    ] AS parts
    FROM input_comparisons
    WHERE ids_change IN ('edge cases', 'ordinary text')
)

SELECT input_key, effect, 'it breaks: ' || coalesce(meaning, left(cause, 160), 'no cause was recorded') AS cause
FROM input_comparisons
LEFT JOIN faults USING (input_key)
WHERE effect = 'breaks'
UNION
-- An older result may not say which difference has that extent.
SELECT input_key, effect, plain_cause(unnest(coalesce(nullif(flatten(parts), []), string_split(cause, ', '), ['no cause was recorded'])))
FROM changed;
