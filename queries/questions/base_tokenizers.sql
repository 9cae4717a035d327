-- Question: Which base vocabulary does each tokenizer derive from?
-- Grain: a vocabulary, named by the oldest repo of this crawl that has it
-- Chapter: lineage
-- Order: 2
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos have the same vocabulary {answer}
WITH answers AS (
    SELECT coalesce('as in ' || root, 'unknown') AS answer, input_key
    FROM counted_inputs
    LEFT JOIN vocabulary_roots USING (vocabulary_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
