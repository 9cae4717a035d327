-- Question: What are the changes in `found`, in order?
-- Grain: a change to a repo, or to one of its tokenizers
-- Given: found
SELECT repo_id, change, subfolder, detail, downloads, facts
FROM found
ORDER BY change, downloads DESC NULLS LAST, repo_id, subfolder
