-- Question: Which chat templates are shared?
-- Grain: a template, by the start of its hash
-- Chapter: pipelines
-- Order: 7
-- Population: repos with a chat template
-- Finding: Commonest chat template: {answer} ({share} of repos that have one)
-- Empty: No tokenizer of this crawl has a chat template.
WITH answers AS (
    SELECT left(chat_template_id, 12) AS answer, input_key FROM counted_inputs WHERE chat_template_id IS NOT NULL
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
