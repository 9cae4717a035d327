-- Question: What is the verdict on each tokenizer of `selection`, and on each repo that could not be read?
-- Grain: a tokenizer, the gravest verdict and the most downloaded first
WITH classes AS (
    SELECT case_id, list(loaded_class ORDER BY position) AS loaded_classes FROM verify_results GROUP BY case_id
),

judged AS (
    SELECT
        selection.repo_id,
        selection.subfolder,
        coalesce(verdict, 'unknown') AS verdict,
        CASE
            WHEN verdict IS NOT NULL THEN cause
            WHEN verify_cases.case_id IS NULL THEN NULL
            WHEN turn IS NULL THEN 'left out by --cover'
            ELSE 'the time ran out before its turn'
        END AS cause,
        aspects,
        loaded_classes,
        differences
    FROM selection
    LEFT JOIN verify_cases USING (repo_id, subfolder)
    LEFT JOIN verify_inputs USING (case_id)
    LEFT JOIN verify_comparisons USING (case_id)
    LEFT JOIN classes USING (case_id)
    UNION ALL BY NAME
    SELECT repo_id, '' AS subfolder, 'unknown' AS verdict, 'not read: ' || status AS cause
    FROM crawl_repos
    WHERE $has_unread_repos AND status NOT IN ('ok', 'no_tokenizer')
)

SELECT
    repo_id, subfolder, revision, downloads, is_private, verdict,
    CASE
        WHEN verdict != 'unknown' OR cause IS NOT NULL THEN cause
        WHEN found_by = 'cache' THEN reason
        ELSE 'a single file cannot be loaded'
    END AS cause,
    if(reason = $lacks_config AND subfolder = '', reason, NULL) AS caveat,
    coalesce(aspects, []) AS compared,
    coalesce(loaded_classes, []) AS loaded_classes,
    coalesce(differences, '[]') AS differences
FROM judged
JOIN crawl_repos USING (repo_id)
ORDER BY verdict_order(verdict), downloads DESC NULLS LAST, repo_id, subfolder
