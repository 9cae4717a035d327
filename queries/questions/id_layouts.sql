-- Question: Where do the sentinels lie among the ids?
-- Grain: a layout of ids
-- Chapter: sentinels
-- Order: 2
-- Population: repos whose vocabulary size is known
-- Finding: {share} of repos with a known vocabulary size have the layout “{answer}”
-- Plot: layouts
-- Featured: yes
WITH answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN input_layouts USING (input_key)
)

FROM input_shares('answers')
JOIN layout_positions USING (answer)
ORDER BY repos DESC, answer
