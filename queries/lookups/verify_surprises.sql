-- Question: Which of `verify_inputs` behave differently across the builds, or against the prediction?
-- Grain: a representative of a variant, the most downloaded first
SELECT
    verify_inputs.repo_id,
    subfolder,
    revision,
    repos,
    downloads,
    list_filter([
        if(count(DISTINCT loads) > 1 OR verdict IN ('broken', 'fixed'), 'outcome', NULL),
        if(count(DISTINCT sentinel_ids) > 1, 'sentinel ids', NULL),
        if(count(DISTINCT tag_ids) > 1, 'tag ids', NULL),
        if(count(DISTINCT encodings) > 1, 'encodings', NULL)
    ], lambda aspect: aspect IS NOT NULL) || [
        aspect FOR aspect IN coalesce(verify_comparisons.aspects, [])
        IF count(*) > 1 AND list_contains(differences ->> '$[*].aspect', aspect)
            AND (aspect != 'ids' OR count(DISTINCT encodings) = 1)
    ] AS differs_in,
    coalesce(list(transformers ORDER BY transformers) FILTER (loads != predicted), []) AS mispredicted_under,
    coalesce(list(concat(transformers, ' ', outcome, ': ', error) ORDER BY transformers) FILTER (error IS NOT NULL), [])
        AS errors,
    bool_or(loads IS NULL) AS is_undecided
FROM verify_inputs
JOIN verify_results USING (case_id)
LEFT JOIN verify_comparisons USING (case_id)
GROUP BY verify_inputs.repo_id, subfolder, revision, repos, downloads, verdict, verify_comparisons.aspects, differences
HAVING differs_in != [] OR mispredicted_under != [] OR is_undecided
ORDER BY downloads DESC, repos DESC, verify_inputs.repo_id, subfolder
