-- Holds: A repo has a tokenizer exactly if its status is ok
SELECT repo_key, status FROM crawled WHERE (status = 'ok') != (placement_key IS NOT NULL)
