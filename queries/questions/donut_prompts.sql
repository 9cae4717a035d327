-- Question: Which task prompts do Donut checkpoints expect?
-- Grain: a task prompt
-- Chapter: donut
-- Order: 2
-- Population: repos with a Donut tokenizer
-- Finding: {share} of Donut repos expect the task prompt {answer}
-- Note: “no prompt” means that generation starts with a plain start token.
-- Absent: unknown|no prompt
-- Featured: yes
WITH answers AS (
    SELECT prompt_label(task_prompt) AS answer, input_key FROM counted_inputs WHERE family = 'donut'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
