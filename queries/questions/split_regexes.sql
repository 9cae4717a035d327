-- Question: Which regular expressions split the text?
-- Grain: a regular expression; a repo may have several
-- Chapter: pipelines
-- Order: 4
-- Population: repos whose pre-tokenizer has a regular expression
-- Finding: Commonest regex: {answer} ({share} of repos that have one)
-- Empty: No pre-tokenizer of this crawl has a regular expression.
WITH answers AS (
    SELECT unnest(split_regexes) AS answer, input_key FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
