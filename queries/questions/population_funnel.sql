-- Question: Which repos are the shares taken of?
-- Grain: a population; the last three are parts of the one before them, and may overlap
-- Chapter: coverage
-- Order: 0
-- Population: repos considered
-- Finding: {share} of the repos considered have a tokenizer of a surveyed family
-- Focus: of a surveyed family
WITH populations AS (
    SELECT
        folder_key,
        [
            'with a tokenizer',
            if(is_counted, 'of a surveyed family', NULL),
            if(is_counted AND family = 't5', 'T5', NULL),
            if(is_counted AND family = 'donut', 'Donut', NULL),
            if(is_counted AND custom_key IN (SELECT custom_key FROM custom_tokens WHERE is_custom), 'with custom tokens', NULL)
        ] AS names
    FROM candidates
),

answers AS (
    SELECT unnest(list_filter(['considered'] || coalesce(names, []), lambda name: name IS NOT NULL)) AS answer, crawled.*
    FROM crawled
    LEFT JOIN populations USING (folder_key)
)

FROM shares('answers')
ORDER BY list_position(['considered', 'with a tokenizer', 'of a surveyed family', 'T5', 'Donut', 'with custom tokens'], answer)
