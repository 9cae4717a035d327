-- Question: How was the task prompt inferred?
-- Grain: a basis of inference
-- Chapter: donut
-- Order: 3
-- Population: repos with a Donut tokenizer
-- Finding: Commonest source of the prompt: {answer} ({share} of Donut repos)
WITH answers AS (
    SELECT task_prompt_basis AS answer, input_key FROM counted_inputs WHERE family = 'donut'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
