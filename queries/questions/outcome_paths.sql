-- Question: How do outcomes go from one release to the next?
-- Grain: the outcomes under each profiled release, oldest first
-- Chapter: compatibility
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: From release to release, the commonest path is {answer} ({share} of repos)
-- Plot: paths
-- Featured: yes
WITH paths AS (
    SELECT input_key, string_agg(coalesce(outcome, 'unknown'), ' → ' ORDER BY position) AS answer
    FROM input_outcomes
    JOIN releases USING (release)
    GROUP BY input_key
),

answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN paths USING (input_key)
)

SELECT *, (SELECT list(release ORDER BY position) FROM releases) AS releases
FROM input_shares('answers')
ORDER BY repos DESC, answer
