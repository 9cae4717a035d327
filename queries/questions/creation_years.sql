-- Question: How do tokenizers differ by the year their repo was created?
-- Grain: a year and a trait
-- Chapter: time
-- Order: 1
-- Population: repos
-- Finding: {share} of {population} created in {period} have {answer}
-- Empty: No repo of this crawl has a creation date.
-- Plot: lines
-- Members: members_of_years
-- Featured: yes
WITH periods AS (
    SELECT year::VARCHAR AS period, * FROM yearly_traits WHERE year IS NOT NULL
)

FROM traits('periods')
