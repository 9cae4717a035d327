-- Question: Which tokenizers are behind each row of `creation_years`?
-- Grain: a tokenizer and a trait that it has
SELECT year(created_at) || ': ' || trait AS answer, repo_key, folder_key
FROM tokenizer_folders
JOIN input_traits USING (input_key)
WHERE is_counted
