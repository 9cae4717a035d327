-- Question: Which distinct tokenizers are copied most?
-- Grain: one of the 1,000 commonest distinct tokenizers, named by its most downloaded repo
-- Chapter: lineage
-- Order: 3
-- Population: repos with a surveyed tokenizer
-- Finding: One tokenizer accounts for {share} of repos
-- Rows: tokenizer_total
WITH namesakes AS (
    SELECT tokenizer_key, arg_min(location(repo_id, subfolder), folder_key) AS answer
    FROM input_examples
    SEMI JOIN counted_inputs USING (input_key)
    GROUP BY tokenizer_key
),

commonest AS (
    SELECT tokenizer_key, answer
    FROM (SELECT DISTINCT tokenizer_key, repo_group, repos FROM counted_inputs JOIN input_repos USING (input_key))
    JOIN namesakes USING (tokenizer_key)
    GROUP BY tokenizer_key, answer
    ORDER BY sum(repos) DESC, answer
    LIMIT 1000
),

answers AS (
    SELECT answer, input_key FROM counted_inputs LEFT JOIN commonest USING (tokenizer_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
