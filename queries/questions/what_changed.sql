-- Question: What changed since the previous crawl?
-- Grain: a kind of change
-- Chapter: time
-- Order: 3
-- Population: repos that changed
-- Finding: {share} of the repos that changed are listed as “{answer}”
-- Empty: Nothing changed.
-- Members: changes
-- Featured: yes
WITH answers AS (
    SELECT
        change AS answer,
        dense_rank() OVER (ORDER BY changes.repo_id) AS repo_key,
        if(getvariable('is_local'), NULL, hash(owner_of(changes.repo_id))) AS owner_key,
        unnest(if(len(tokenizer_keys) > 0, tokenizer_keys, [NULL])) AS tokenizer_key,
        folder_key,
        changes.downloads
    FROM kept_changes AS changes -- by that name, it is filled before this runs
    LEFT JOIN tokenizer_folders
        ON tokenizer_folders.repo_id = changes.repo_id AND tokenizer_folders.subfolder = coalesce(changes.subfolder, '')
)

FROM shares('answers')
ORDER BY repos DESC, answer
