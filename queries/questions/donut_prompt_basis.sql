-- Question: How was the task prompt inferred?
-- Grain: a basis of inference
-- Chapter: donut
-- Order: 3
-- Population: repos with a Donut tokenizer
-- Finding: Commonest source of the prompt: {answer} ({share} of Donut repos)
WITH answers AS (
    SELECT task_prompt_basis AS answer, * FROM counted WHERE family = 'donut'
)

FROM shares('answers')
ORDER BY repos DESC, answer
