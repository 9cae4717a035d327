-- Question: What is the verdict on each tokenizer of `selection`, and on each repo that could not be read?
-- Grain: a tokenizer, the gravest verdict and the most downloaded first
WITH classes AS (
    SELECT case_id, list(loaded_class ORDER BY position) AS loaded_classes FROM verify_results GROUP BY case_id
),

-- CANINE and ByT5 need only config.json.
unloaded AS (
    SELECT repo_id
    FROM bare_models
    JOIN inputs USING (input_key)
    WHERE 'works' IN map_values(predicted) OR list_has_any(files, ['tekken.json', 'tiktoken.model'])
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
    SELECT
        repo_id,
        '' AS subfolder,
        'unknown' AS verdict,
        if(
            repo_id IN (FROM unloaded), 'it has a tokenizer with none of the usual files, and those are not loaded',
            concat('not read: ', status, ': ', reason)
        ) AS cause
    FROM crawl_repos
    -- Among an author's models, or in a cache, many rightly have no tokenizer.
    WHERE $has_unread_repos AND status != 'ok' AND (
        status != 'no_tokenizer' OR found_by = 'named' OR list_contains($named::VARCHAR[], lower(repo_id))
        OR reason = $nothing_found OR repo_id IN (FROM unloaded)
    )
)

SELECT
    repo_id, subfolder, revision, downloads, is_private, is_gated, verdict,
    CASE
        WHEN verdict != 'unknown' OR cause IS NOT NULL THEN cause
        WHEN found_by = 'cache' THEN reason
        ELSE 'a single file cannot be loaded'
    END AS cause,
    verdict IN ('unknown', 'fails') AND judged.cause IS DISTINCT FROM 'left out by --cover' AS is_unchecked,
    coalesce(aspects, []) AS compared,
    coalesce(loaded_classes, []) AS loaded_classes,
    coalesce(differences, '[]') AS differences
FROM judged
JOIN crawl_repos USING (repo_id)
ORDER BY verdict_order(verdict), downloads DESC NULLS LAST, repo_id, subfolder
