-- Question: Why did tokenizers break or change, or start to work, under that release?
-- Grain: a verdict and its cause
-- Chapter: compatibility
-- Order: 13
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest effect of the release: {answer} ({share} of repos)
-- Empty: No change was seen, or no two releases have been compared.
WITH answers AS (
    SELECT
        CASE
            WHEN verdict = 'changed' THEN 'changed by the ' || cause
            WHEN verdict IN ('broken', 'fixed') THEN verdict || ' (' || left(cause, 80) || ')'
        END AS answer,
        *
    FROM release_comparisons
)

FROM shares('answers')
ORDER BY repos DESC, answer
