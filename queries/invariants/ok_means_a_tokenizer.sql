-- Holds: A repo has a tokenizer exactly if its status is ok
SELECT repo_key, status FROM crawled WHERE (status = 'ok') != (folder_key IS NOT NULL)
