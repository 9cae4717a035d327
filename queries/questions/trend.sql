-- Question: How have the shares moved between complete crawls of this scope, under the current rules?
-- Grain: a crawl and a trait
-- Chapter: time
-- Order: 2
-- Population: repos
-- Finding: In crawl {period}, {share} of {population} have {answer}
-- Note: extra_ids and reversed sentinels are out of T5 repos, custom tokens out of those with a known base, and the effects
--   of an upgrade out of those that real loads observed.
-- Empty: There is no complete crawl of this scope yet.
-- Plot: lines
-- Members: members_of_trend
-- Featured: yes
WITH periods AS (
    SELECT snapshot_id AS period, * FROM crawl_traits
)

FROM traits('periods')
