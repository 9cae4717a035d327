-- Question: How have the shares moved between complete crawls of this scope, under the current rules?
-- Grain: a crawl and a trait
-- Chapter: time
-- Order: 2
-- Population: repos in the latest comparable crawl
-- Finding: {share} of repos in crawl {period} have {answer}
-- Empty: There is no complete crawl of this scope yet.
-- Focus: a predicted failure on 4.57
-- Plot: lines
WITH comparable AS (
    SELECT snapshots.snapshot_id
    FROM snapshots, current_snapshot AS shown
    WHERE snapshots.scope_id = shown.scope_id AND snapshots.sequence <= shown.sequence AND snapshots.is_complete
        -- A crawl that reads config.json can predict failures that one without it cannot.
        AND snapshots.skips_config = shown.skips_config
),

periods AS (
    SELECT snapshot_id AS period, hash(repo_id) AS repo_key, profile_key
    FROM all_folders
    JOIN comparable USING (snapshot_id)
    JOIN fileset_profiles USING (fileset_id)
    WHERE NOT is_copy AND is_surveyed(family)
)

FROM traits('periods')
ORDER BY period, answer
