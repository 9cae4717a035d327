-- Question: What are custom tokens for?
-- Grain: a purpose; a repo may have several
-- Chapter: tags
-- Order: 0
-- Population: repos with a custom token
-- Finding: What custom tags are mostly for: {leaders}
-- Note: A base is known for {repos_with_base:,} of {surveyed_repos:,} repos. For the others, no token can be called custom.
-- Empty: No tokenizer of this crawl is known to have a token that its base lacks.
-- Headline: yes
-- Featured: yes
WITH purposes AS (
    SELECT custom_key, purpose AS answer, count(*) AS tokens, list_sort(list(token))[:3] AS some_tokens
    FROM custom_tokens
    WHERE is_custom
    GROUP BY custom_key, purpose
),

answers AS (SELECT * FROM tokenizer_folders JOIN purposes USING (custom_key) WHERE is_counted)

FROM shares('answers')
JOIN (
    SELECT answer, sum(tokens)::BIGINT AS tokens, arg_min(some_tokens, folder_key) AS example_tokens FROM answers GROUP BY answer
) USING (answer)
CROSS JOIN (
    SELECT count(DISTINCT repo_key) FILTER (has_base) AS repos_with_base, count(DISTINCT repo_key) AS surveyed_repos
    FROM tokenizer_folders
    WHERE is_counted
)
ORDER BY repos DESC, tokens DESC, answer
