-- Question: Which Donut fields go together?
-- Grain: two of the ten fields that are in the most schemas
-- Chapter: donut
-- Order: 3
-- Population: repos with a Donut tokenizer
-- Finding: Of the most widespread fields, {answer} go together most often ({share} of Donut repos)
-- Empty: No Donut tokenizer of this crawl has two of the commonest fields.
-- Plot: pairs
-- Featured: yes
WITH held AS (
    SELECT input_key, schema_id, unnest(fields) AS field FROM counted_inputs WHERE family = 'donut'
),

-- By repos, all ten would come from the one schema that is copied most.
widespread AS (
    SELECT field, row_number() OVER (ORDER BY count(DISTINCT schema_id) DESC, sum(repos) DESC, field) AS field_rank
    FROM held
    JOIN input_repos USING (input_key)
    GROUP BY field
    QUALIFY field_rank <= 10
),

pairs AS (
    SELECT
        one.field || ' and ' || other.field AS answer,
        one.field AS first_field, one.field_rank AS first_rank, other.field AS second_field, other.field_rank AS second_rank
    FROM widespread AS one
    JOIN widespread AS other ON one.field_rank < other.field_rank
),

holders AS (
    SELECT answer, one.input_key
    FROM pairs
    JOIN held AS one ON one.field = first_field
    JOIN held AS other ON other.field = second_field AND other.input_key = one.input_key
),

answers AS (
    SELECT answer, input_key FROM counted_inputs LEFT JOIN holders USING (input_key) WHERE family = 'donut'
)

FROM input_shares('answers')
JOIN pairs USING (answer)
ORDER BY repos DESC, answer
