-- Question: Which regular expressions split the text?
-- Grain: a regular expression; a repo may have several
-- Chapter: pipelines
-- Order: 4
-- Population: repos with a tokenizer.json
-- Finding: Commonest regex: {answer} ({share} of repos)
WITH answers AS (
    SELECT unnest(if(split_regexes = [], ['none'], coalesce(split_regexes, ['unknown']))) AS answer, input_key
    FROM counted_inputs
    WHERE has_tokenizer_json
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
