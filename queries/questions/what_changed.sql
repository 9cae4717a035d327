-- Question: What changed since the previous crawl?
-- Grain: a kind of change
-- Chapter: time
-- Order: 3
-- Population: repos that changed
-- Finding: {share} of the repos that changed are listed as “{answer}”
-- Empty: Nothing changed, or there is no earlier crawl to compare with.
-- Members: changes
-- Featured: yes
WITH answers AS (
    SELECT
        change AS answer,
        dense_rank() OVER (ORDER BY changes.repo_id) AS repo_key,
        hash(owner_of(changes.repo_id)) AS owner_key,
        tokenizer_key,
        folder_key,
        changes.downloads
    FROM changes
    LEFT JOIN tokenizer_folders
        ON tokenizer_folders.repo_id = changes.repo_id AND tokenizer_folders.subfolder = coalesce(changes.subfolder, '')
)

FROM shares('answers')
ORDER BY repos DESC, answer
