-- Question: How was each repo found?
-- Grain: a route of discovery
-- Chapter: coverage
-- Order: 2
-- Population: repos considered
-- Finding: Commonest route of discovery: {answer} ({share} of the repos considered)
WITH answers AS (
    SELECT found_by AS answer, * FROM crawled
)

FROM shares('answers')
ORDER BY repos DESC, answer
