-- Question: Which tokenizers are behind this crawl's rows of `trend`?
-- Grain: a tokenizer and a trait that it has
SELECT getvariable('snapshot_id') || ': ' || trait AS answer, repo_key, folder_key FROM folders_with_traits
