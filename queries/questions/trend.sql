-- Question: How have the shares moved between complete crawls of this scope, under the current rules?
-- Grain: a crawl and a trait; reversed sentinels are of T5 repos only
-- Chapter: time
-- Order: 2
-- Population: repos in the latest comparable crawl
-- Finding: {share} of repos in crawl {period} have {answer}
-- Empty: There is no complete crawl of this scope yet.
-- Focus: a predicted failure on 4.57
-- Plot: lines
-- Members: members_of_trend
-- Featured: yes
WITH periods AS (
    SELECT snapshot_id AS period, * FROM crawl_traits
)

FROM traits('periods')
ORDER BY period, answer
