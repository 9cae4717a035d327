-- Question: Which kind of model splits the words?
-- Grain: a kind of model
-- Chapter: pipelines
-- Order: 1
-- Population: repos with a tokenizer.json or a SentencePiece model
-- Finding: Commonest model: {answer} ({share} of repos with a file that names one)
WITH answers AS (
    SELECT coalesce(tokenizer_model, 'unknown') AS answer, input_key
    FROM counted_inputs
    WHERE has_tokenizer_json OR [name FOR name IN files IF name LIKE '%.model'] != []
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
