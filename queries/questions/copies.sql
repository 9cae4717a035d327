-- Question: Which distinct tokenizers are copied most?
-- Grain: one of the 1,000 commonest distinct tokenizers, named by its most downloaded repo
-- Chapter: lineage
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: One tokenizer accounts for {share} of repos
-- Headline: yes
WITH namesakes AS (
    SELECT tokenizer_key, arg_min(location(repo_id, subfolder), placement_key) AS answer
    FROM counted
    GROUP BY tokenizer_key
),

answers AS (
    SELECT answer, counted.* FROM counted JOIN namesakes USING (tokenizer_key)
)

FROM shares('answers')
ORDER BY repos DESC, answer
LIMIT 1000
