-- Question: Were truncation or padding saved along with the tokenizer after training?
-- Grain: a kind of leftover
-- Chapter: settings
-- Order: 3
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos carry no truncation or padding from training
-- Focus: neither
WITH answers AS (
    SELECT
        CASE
            WHEN truncation_length IS NOT NULL AND has_padding THEN 'truncation and padding'
            WHEN truncation_length IS NOT NULL THEN 'truncation'
            WHEN has_padding THEN 'padding'
            WHEN is_single_file OR NOT is_readable THEN 'unknown'
            ELSE 'neither'
        END AS answer,
        input_key
    FROM counted_inputs
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
