-- Question: What does an upgrade from transformers 4.57 to 5 do?
-- Grain: an effect, predicted unless real loads have verified it
-- Chapter: compatibility
-- Order: 0
-- Population: repos with a surveyed tokenizer
-- Finding: Upgrading to transformers 5 breaks {shares[breaks]} of repos, and silently changes the ids of
--   {shares[silently changes]}
-- Focus: breaks
-- Plot: stack
-- Headline: yes
-- Featured: yes
WITH compared AS (
    SELECT
        input_key,
        any_value(outcome = 'works') FILTER (release = newest(4)) AS worked,
        any_value(outcome = 'works') FILTER (release = newest(5)) AS works
    FROM input_outcomes
    GROUP BY input_key
),

answers AS (
    SELECT
        CASE
            WHEN worked AND NOT works THEN 'breaks'
            WHEN ids_change != 'none' THEN 'silently changes'
            WHEN ids_change = 'none' THEN 'keeps its ids'
            WHEN works AND NOT worked THEN 'starts to work'
            WHEN NOT works AND NOT worked THEN 'stays broken'
            ELSE 'unknown'
        END AS answer,
        input_key
    FROM counted_inputs
    JOIN compared USING (input_key)
    JOIN input_ids_changes USING (input_key)
)

FROM input_shares('answers')
ORDER BY list_position(['breaks', 'silently changes', 'keeps its ids', 'starts to work', 'stays broken'], answer)
