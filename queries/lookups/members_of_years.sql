-- Question: Which tokenizers are behind each row of `creation_years`?
-- Grain: a tokenizer and a trait that it has
SELECT year || ': ' || trait AS answer, repo_key, folder_key FROM folders_with_traits
