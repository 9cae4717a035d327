-- Question: Which cases are verified: those that cover the downloads, and the first of each kind of pipeline?
-- Grain: a case, with its representative and the order in which to load it
WITH kinds AS (
    SELECT
        ranked_cases.* EXCLUDE (variant_id),
        case_id,
        is_loner,
        inputs.predicted AS predicted_outcomes,
        row_number() OVER (
            -- The files that are there decide which code a class runs, and whether it has a slow form.
            PARTITION BY pipeline_kind, model_type, save_era, inputs.files, legacy, name_patterns,
                inputs.predicted, predicted_ids_change, is_loner
            ORDER BY covered_share, ranked_cases.repos DESC, repo_id, subfolder
        ) = 1 AS is_first_of_kind
    FROM ranked_cases
    JOIN verify_cases USING (repo_id, subfolder)
    JOIN inputs USING (input_key)
)

SELECT *, row_number() OVER (ORDER BY covered_share, repos DESC, repo_id, subfolder) AS turn
FROM kinds
WHERE is_first_of_kind OR case_id IN (SELECT variant_id FROM covering_cases)
