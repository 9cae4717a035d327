-- Question: Which tokenizers has no comparison from $before to $after settled yet?
-- Grain: a tokenizer; those in the report's population first, and those that were tried in vain last
SELECT repo_id, subfolder, (verdict IS NOT NULL, NOT is_counted) AS turn
FROM described_folders
LEFT JOIN (FROM input_comparisons WHERE (before, after) = ($before, $after)) USING (input_key)
WHERE NOT has_unread_config
