-- One row for each input. Real loads outrank the prediction, also where they show that it does not work.
CREATE VIEW input_ids_changes AS
WITH broken AS (
    SELECT DISTINCT input_key, true AS is_broken
    FROM input_outcomes
    WHERE release IN (newest(4), newest(5)) AND outcome != 'works'
)

SELECT
    input_key,
    CASE WHEN is_broken IS NULL THEN coalesce(verified.ids_change, predicted_ids_change) END AS told_change,
    told_change AS ids_change,
    CASE WHEN told_change IS NOT NULL THEN if(verified.ids_change IS NULL, 'predicted', 'verified') END AS ids_change_basis,
    CASE WHEN is_broken THEN 'it does not work under both releases' WHEN told_change IS NULL THEN ids_change_doubt END
        AS ids_change_reason,
    is_broken IS NOT NULL AS has_no_comparison
FROM inputs
LEFT JOIN verified_ids_changes AS verified USING (input_key)
LEFT JOIN broken USING (input_key);
