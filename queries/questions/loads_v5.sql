-- Question: Which tokenizers are predicted to load under transformers 5?
-- Grain: a predicted verdict
-- Chapter: compatibility
-- Order: 3
-- Population: repos with a surveyed tokenizer
-- Finding: Predicted to fail under transformers 5: {share} of repos
-- Focus: fails
-- Headline: yes
WITH answers AS (
    SELECT verdict_label(loads_v5) AS answer, * FROM counted
)

FROM shares('answers')
ORDER BY repos DESC, answer
