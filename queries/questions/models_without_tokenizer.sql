-- Question: What does transformers 5 make of a repo that has a model config and no tokenizer?
-- Grain: an outcome
-- Chapter: compatibility
-- Order: 7
-- Population: repos with a model config and no tokenizer
-- Finding: {share} of the repos with no tokenizer get a stub, with no error, under transformers 5
-- Focus: stub
-- Empty: This crawl recorded no model config that lacks a tokenizer.
WITH answers AS (
    SELECT coalesce(outcome, 'unknown') AS answer, NULL::INTEGER AS tokenizer_key, NULL::INTEGER AS folder_key, bare_models.*
    FROM bare_models
    JOIN input_outcomes USING (input_key)
    WHERE release = newest(5)
)

FROM shares('answers')
ORDER BY repos DESC, answer
