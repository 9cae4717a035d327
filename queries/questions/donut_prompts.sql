-- Question: Which task prompts do they expect?
-- Grain: a task prompt
-- Chapter: donut
-- Order: 2
-- Population: repos with a Donut tokenizer
-- Finding: Commonest task prompt: {answer} ({share} of Donut repos)
WITH answers AS (
    SELECT coalesce(task_prompt, 'unknown') AS answer, * FROM counted WHERE family = 'donut'
)

FROM shares('answers')
ORDER BY repos DESC, answer
