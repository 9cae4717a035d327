-- Question: Which tokenizers in `changes` have other files than before?
-- Grain: a tokenizer that both crawls have
SELECT repo_id, subfolder
FROM changes
WHERE [f FOR f IN facts IF f.fact = 'tokenizer_id' AND f.old IS NOT NULL AND f.new IS NOT NULL] != []
