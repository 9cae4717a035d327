-- Question: Where do the tags lie among the ids?
-- Grain: a layout of ids
-- Chapter: tags
-- Order: 1
-- Population: repos with paired tags whose vocabulary size is known
-- Finding: {share} of tagged repos with a known vocabulary size have the layout “{answer}”
-- Plot: layouts
-- Featured: yes
WITH answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN input_layouts USING (input_key) WHERE tag_pair_count > 0
)

FROM input_shares('answers')
JOIN layout_positions USING (answer)
ORDER BY repos DESC, answer
