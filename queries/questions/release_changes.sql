-- Question: What did the newest verified release of transformers change?
-- Grain: a verdict of tokcensus verify
-- Chapter: compatibility
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: From transformers {period}, {share} of repos broke or changed in real loads
-- Focus: broke or changed
-- Empty: No tokenizer has been compared under two releases. tokcensus periodic --verify latest does so when one comes out, as far as its time budget reaches.
-- Headline: yes
-- Featured: yes
WITH answers AS (
    SELECT if(verdict IN ('broken', 'changed'), 'broke or changed', verdict) AS answer, * FROM release_comparisons
)

SELECT *, (SELECT any_value(period) FROM answers) AS period
FROM shares('answers')
ORDER BY repos DESC, answer
