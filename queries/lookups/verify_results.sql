-- Question: What is the best result for each of `verify_inputs` under each build, by this method and these texts?
-- Grain: a case and a place in the list of builds
WITH builds AS (
    SELECT unnest($build_ids) AS build_id, unnest($labels) AS label, generate_subscripts($labels, 1) AS position
),

results AS (
    SELECT verifications.*, case_of(variant_id, repo_id, fileset_id) AS case_id
    FROM verifications
    JOIN verified_variants USING (fileset_id)
    WHERE method_id = $method_id AND texts_id IS NOT DISTINCT FROM $texts_id::VARCHAR
)

SELECT results.*, position, did_load(outcome) AS loads, predicted_load(predicted_outcomes, label) AS predicted
FROM results
JOIN builds USING (build_id)
JOIN verify_inputs USING (case_id)
QUALIFY row_number() OVER (
    PARTITION BY case_id, position ORDER BY slow_behaviour_id IS NULL, outcome NOT IN ('loads', 'fails'), verified_at DESC
) = 1
