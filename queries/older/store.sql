-- Adds the rows of loads.sql to a crawl's kept tables, wherever those have no result of their own.
ALTER VIEW input_observations RENAME TO kept_observations;
ALTER VIEW input_comparisons RENAME TO kept_comparisons;
ALTER VIEW compared_builds RENAME TO kept_builds;
ALTER VIEW observation_texts RENAME TO kept_texts;

CREATE VIEW input_observations AS
FROM kept_observations UNION ALL BY NAME FROM older_observations ANTI JOIN kept_observations USING (input_key, transformers);

CREATE VIEW observation_texts AS FROM kept_texts UNION ALL BY NAME FROM older_texts;

CREATE VIEW compared_builds AS FROM kept_builds UNION ALL FROM older_builds WHERE NOT EXISTS (FROM kept_builds);

CREATE VIEW input_comparisons AS
WITH older AS (
    SELECT
        * EXCLUDE (ids_change),
        -- Those loads tried English prose alone, so they understate a change in another language. A newer crawl goes without.
        if(getvariable('is_older_crawl') OR ids_change = 'ordinary text', ids_change, NULL) AS extent
    FROM older_verdicts
    SEMI JOIN compared_builds USING (before, after)
    ANTI JOIN kept_comparisons USING (input_key)
    LEFT JOIN older_ids_changes USING (input_key, before, after)
)

FROM kept_comparisons
UNION ALL BY NAME
SELECT
    * EXCLUDE (extent),
    extent IS NOT NULL AS is_english_only,
    upgrade_effect(verdict, extent) AS effect,
    extent AS ids_change,
    if(extent IS NULL, NULL, 'verified') AS ids_change_basis,
    if(extent IS NULL, why_not_compared(verdict, if(verdict = 'unknown', cause, NULL), before, after), NULL) AS ids_change_reason
FROM older;
