-- Question: What is the latest comparison of these two builds for each of `verify_inputs`?
-- Grain: a case
SELECT case_of(variant_id, repo_id, fileset_id) AS case_id, verdict, is_settled, cause, aspects, differences
FROM comparisons
JOIN verified_variants USING (fileset_id)
WHERE (method_id, before_id, after_id) = ($method_id, $before_id, $after_id)
    AND texts_id IS NOT DISTINCT FROM $texts_id::VARCHAR
    AND case_id IN (SELECT case_id FROM verify_inputs)
QUALIFY row_number() OVER (PARTITION BY case_id ORDER BY verified_at DESC) = 1
