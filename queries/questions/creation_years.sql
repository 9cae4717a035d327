-- Question: How do tokenizers differ by the year their repo was created?
-- Grain: a year and a trait; reversed sentinels are of T5 repos only
-- Chapter: time
-- Order: 1
-- Population: repos created in the last year shown
-- Finding: {share} of repos created in {period} have {answer}
-- Empty: No repo of this crawl has a creation date.
-- Focus: a predicted failure on 4.57
-- Plot: lines
-- Members: members_of_years
-- Featured: yes
WITH periods AS (
    SELECT year::VARCHAR AS period, * FROM yearly_traits WHERE year IS NOT NULL
)

FROM traits('periods')
ORDER BY period, answer
