-- Question: What do the answers of a user's own query weigh?
-- Grain: an answer
-- Given: given
-- `given` has `answer`, `repo_id` and `subfolder`. A null subfolder stands for all of the repo's tokenizers.
WITH named AS MATERIALIZED (SELECT DISTINCT coalesce(answer::VARCHAR, 'unknown') AS answer, repo_id, subfolder FROM given),

matched AS (
    SELECT answer, named.repo_id, folder_key, tokenizer_key
    FROM named
    LEFT JOIN tokenizer_folders
        ON tokenizer_folders.repo_id = named.repo_id AND coalesce(named.subfolder, tokenizer_folders.subfolder) = tokenizer_folders.subfolder
    WHERE is_copy IS NOT true
),

answers AS (
    SELECT
        matched.*,
        dense_rank() OVER (ORDER BY repo_id) AS repo_key,
        if(found_by = 'path', NULL, dense_rank() OVER (ORDER BY owner_of(repo_id))) AS owner_key,
        downloads
    FROM matched
    JOIN crawl_repos USING (repo_id)
)

FROM shares('answers')
ORDER BY repos DESC, answer
