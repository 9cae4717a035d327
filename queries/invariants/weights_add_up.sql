-- Holds: The groups of repos hold each repo with a tokenizer once
SELECT
    (SELECT coalesce(sum(repos), 0) FROM (SELECT DISTINCT repo_group, repos FROM input_repos)) AS found,
    (SELECT count(DISTINCT repo_key) FROM tokenizer_folders WHERE NOT is_copy) AS expected
WHERE found != expected
