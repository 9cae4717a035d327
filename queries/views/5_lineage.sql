-- The oldest repo of the crawl with each vocabulary.
CREATE VIEW vocabulary_roots AS
WITH oldest AS (
    SELECT vocabulary_id, arg_min(placement_key, (coalesce(created_at, 'infinity'), placement_key)) AS oldest_key
    FROM candidates
    WHERE vocabulary_id IS NOT NULL
    GROUP BY vocabulary_id
)

SELECT
    vocabulary_id,
    location(repo_id, subfolder) AS root,
    -- Without a date it only lends the vocabulary its name; nothing says that it came first.
    if(created_at IS NULL, NULL, oldest_key) AS root_key
FROM oldest
JOIN placements ON placement_key = oldest_key;

-- A tokenizer's base: the one in its declared base model if that was crawled, else its vocabulary's root.
CREATE VIEW bases AS
WITH declared AS (
    SELECT repo_id AS base_model, family, min(placement_key) AS declared_key
    FROM candidates
    WHERE repo_id IN (SELECT base_model FROM ranked_repos)
    GROUP BY repo_id, family
)

SELECT
    placement_key,
    coalesce(nullif(declared_key, placement_key), nullif(root_key, placement_key)) AS base_key,
    CASE
        WHEN declared_key != placement_key THEN 'declared base model'
        WHEN root_key != placement_key THEN 'same vocabulary'
        WHEN root_key = placement_key THEN 'oldest of its vocabulary'
        ELSE 'unknown'
    END AS basis
FROM placed
JOIN (SELECT repo_key, base_model FROM ranked_repos) USING (repo_key)
LEFT JOIN declared USING (base_model, family)
LEFT JOIN vocabulary_roots USING (vocabulary_id);

CREATE VIEW placed_findings AS
SELECT
    own.placement_key,
    own.repo_id,
    own.subfolder,
    finding.* EXCLUDE (profile_key),
    CASE
        WHEN base_key IS NULL THEN 'no base'
        WHEN in_base.code IS NULL THEN 'introduced'
        WHEN in_base.fires THEN 'inherited'
        ELSE 'unknown'
    END AS origin
FROM placements AS own
JOIN profile_findings AS finding USING (profile_key)
JOIN bases USING (placement_key)
LEFT JOIN (SELECT placement_key AS base_key, profile_key AS base_profile_key FROM placements) USING (base_key)
LEFT JOIN (SELECT profile_key, code, fires FROM rule_results JOIN profile_keys USING (profile_id)) AS in_base
    ON in_base.profile_key = base_profile_key AND in_base.code = finding.code;
