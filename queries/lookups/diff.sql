-- Question: What changed between the crawls $old and $new?
-- Grain: a change to a repo, or to one of its tokenizers
SELECT repo_id, change, subfolder, detail, downloads, facts
FROM changes_between($old, $new)
ORDER BY change, downloads DESC NULLS LAST, repo_id, subfolder
