-- An export of format 1 predicted the change of ids from 4.57 to 5.27. It keeps that where no real load was made.
CREATE VIEW observation_texts AS FROM older_texts;

CREATE VIEW compared_builds AS SELECT '4.57' AS before, '5.27' AS after, 'predicted' AS basis;

CREATE VIEW input_comparisons AS
WITH by_input AS (
    SELECT
        input_key,
        any_value(outcome = 'works') FILTER (release = '4.57') AS worked,
        any_value(outcome = 'works') FILTER (release = '5.27') AS works
    FROM input_outcomes
    GROUP BY input_key
),

real_changes AS (
    SELECT input_key, arg_max(ids_change, (release_version(after), release_version(before))) AS real_change
    FROM older_ids_changes
    WHERE release_version(before)[:2] = [4, 57] AND release_version(after)[:2] = [5, 27]
    GROUP BY input_key
),

changes AS (
    SELECT *, if(NOT worked OR NOT works, NULL, coalesce(real_change, predicted_ids_change)) AS ids_change
    FROM inputs
    JOIN by_input USING (input_key)
    LEFT JOIN real_changes USING (input_key)
    LEFT JOIN (FROM older_verdicts SEMI JOIN older_builds USING (before, after)) USING (input_key)
)

SELECT
    input_key,
    before,
    after,
    verdict,
    cause,
    differences,
    upgrade_effect(
        CASE WHEN worked AND NOT works THEN 'broken' WHEN NOT worked THEN CASE WHEN works THEN 'fixed' WHEN NOT works THEN 'fails' END END,
        ids_change
    ) AS effect,
    ids_change,
    true AS is_settled,
    ids_change IS NOT NULL AS is_english_only,
    CASE WHEN ids_change IS NOT NULL THEN if(real_change IS NULL, 'predicted', 'verified') END AS ids_change_basis,
    CASE WHEN NOT worked OR NOT works THEN 'it does not work under both releases' WHEN ids_change IS NULL THEN ids_change_doubt END
        AS ids_change_reason
FROM changes;

-- It has no timeline.
CREATE TABLE timeline_builds (before VARCHAR, transformers VARCHAR, position INTEGER);

CREATE TABLE input_timeline_loads (
    input_key INTEGER, transformers VARCHAR, verdict VARCHAR, ids_change VARCHAR, cause VARCHAR,
    id_causes STRUCT(cause VARCHAR, detail VARCHAR, extent VARCHAR)[]
);
