-- Question: What became of each repo that the crawl considered?
-- Grain: an outcome; the repos add up to the total
-- Chapter: coverage
-- Order: 1
-- Population: repos considered
-- Finding: {share} of the repos considered were parsed
-- Focus: parsed
WITH answers AS (
    SELECT
        CASE WHEN status != 'ok' THEN status WHEN is_parsed THEN 'parsed' ELSE 'unreadable' END AS answer,
        *
    FROM crawled
)

FROM shares('answers')
ORDER BY repos DESC, answer
