-- Question: How few distinct tokenizers cover most repos?
-- Grain: a number of the commonest distinct tokenizers
-- Chapter: lineage
-- Order: 2
-- Population: repos with a surveyed tokenizer
-- Finding: Of {tokenizer_total:,} distinct tokenizers, {share} of repos use the {answer}
-- Plot: curve
-- Featured: yes
WITH ranked AS (
    SELECT tokenizer_key, row_number() OVER (ORDER BY sum(repos) DESC, tokenizer_key) AS place
    FROM (SELECT DISTINCT tokenizer_key, repo_group, repos FROM counted_inputs JOIN input_repos USING (input_key))
    GROUP BY tokenizer_key
),

-- 1, 2, 5, 10, 20 and so on, and all of them.
steps AS (
    SELECT DISTINCT least(digit * 10 ** power, (SELECT count(*) FROM ranked))::BIGINT AS step
    FROM (VALUES (1), (2), (5)) AS digits (digit), range(8) AS powers (power)
),

answers AS (
    SELECT format('top {:,}', step) AS answer, input_key
    FROM counted_inputs
    JOIN ranked USING (tokenizer_key)
    JOIN steps ON place <= step
)

SELECT *, tokenizers = min(tokenizers) FILTER (repo_share > 0.5) OVER () AS is_subject
FROM input_shares('answers')
ORDER BY tokenizers
