-- Question: Which tokenizers of `selection` are loaded: the variants that cover the downloads, and one of each kind?
-- Grain: a tokenizer, or a repo or folder that could not be read
-- `why_not` is null for one that is loaded.
WITH kinds AS (
    SELECT ranked_variants.variant_id
    FROM ranked_variants
    JOIN described_folders USING (repo_id, subfolder)
    QUALIFY row_number() OVER (
        -- The files that are there decide which code a class runs, and whether it has a slow form.
        PARTITION BY pipeline_kind, model_type, save_era, files, legacy, name_patterns, predicted
        ORDER BY covered_share, repos DESC, repo_id, subfolder
    ) = 1
),

-- CANINE and ByT5 need only config.json.
unusual AS (
    SELECT repo_id
    FROM bare_models
    JOIN inputs USING (input_key)
    WHERE 'works' IN map_values(predicted) OR list_has_any(files, ['tekken.json', 'tiktoken.model'])
),

listed AS (
    SELECT
        repo_id,
        subfolder,
        variant_id,
        CASE
            WHEN reading = 'single' THEN if(found_by = 'cache', reason, 'a single file cannot be loaded')
            WHEN variant_id NOT IN (FROM kinds UNION SELECT variant_id FROM covering_variants) THEN $left_out
        END AS why_not
    FROM selection
    JOIN crawl_folders USING (repo_id, subfolder)
    JOIN crawl_repos USING (repo_id)
    UNION ALL
    SELECT repo_id, subfolder, NULL, reason FROM set_aside WHERE $has_unread_repos AND NOT is_whole_repo
    UNION ALL
    SELECT
        repo_id,
        '',
        NULL,
        if(
            repo_id IN (FROM unusual), 'it has a tokenizer with none of the usual files, and those are not loaded',
            concat('not read: ', status, ': ', reason)
        )
    FROM crawl_repos
    -- Among an author's models, or in a cache, many rightly have no tokenizer.
    WHERE $has_unread_repos AND status != 'ok' AND (
        status != 'no_tokenizer' OR found_by = 'named' OR list_contains($named::VARCHAR[], lower(repo_id))
        OR reason = $nothing_found OR repo_id IN (FROM unusual)
    )
)

SELECT listed.*, revision, downloads, is_private, is_gated FROM listed JOIN crawl_repos USING (repo_id)
