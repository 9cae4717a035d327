-- Question: Which tokenizer classes are declared?
-- Grain: a declared class
-- Chapter: coverage
-- Order: 5
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest class: {answer} ({share} of repos)
WITH answers AS (
    SELECT coalesce(tokenizer_class, if(has_unread_config, 'unknown', 'not declared')) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
