-- Question: Were extra_ids, the sentinels and the tags inherited or introduced, and by which repo?
-- Grain: a trait's value and its origin; all tags count as one value
-- Chapter: lineage
-- Order: 0
-- Population: repos with a T5-family tokenizer or with tags
-- Finding: {answer}: {counted_repos}
-- Note: The repo named is the furthest known ancestor that has the trait. Each repo's page traces each of its tags.
-- Empty: No tokenizer of this crawl is a T5 or has tags.
-- Featured: yes
WITH traced AS MATERIALIZED (
    SELECT origin_label(trait, value, origin, inherited_from) AS answer, *
    FROM (SELECT DISTINCT * REPLACE (if(trait = 'tag', NULL, value) AS value) FROM key_origins)
),

answers AS (
    SELECT answer, repo_key, owner_key, tokenizer_key, folder_key, downloads
    FROM keyed_folders
    JOIN traced USING (origin_key)
    WHERE is_counted
)

SELECT
    *,
    -- The title goes to the widest oddity among the sentinels that has one source.
    row_number() OVER (
        ORDER BY origin != 'inherited', trait = 'tag', value IN ('100', 'reversed', 'none'), trait != 'sentinel count', repos DESC, answer
    ) = 1 AS is_subject
FROM shares('answers')
JOIN (SELECT DISTINCT answer, trait, value, origin, inherited_from FROM traced) USING (answer)
ORDER BY repos DESC, trait != 'sentinel count', answer
