-- Question: Which task prompts do they expect?
-- Grain: a task prompt
-- Chapter: donut
-- Order: 2
-- Population: repos with a Donut tokenizer
-- Finding: Commonest task prompt: {answer} ({share} of Donut repos)
WITH answers AS (
    SELECT coalesce(task_prompt, 'unknown') AS answer, input_key FROM counted_inputs WHERE family = 'donut'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
