-- Question: Which lone markers, such as [INST] or <hl>, are added?
-- Grain: an added token in brackets that has no closing half, or a series of them with N for the number
-- Chapter: tags
-- Order: 1
-- Population: repos with a lone marker
-- Finding: The commonest lone markers are {leaders}
-- Empty: No tokenizer of this crawl has a lone marker.
-- Featured: yes
WITH answers AS (
    SELECT marker AS answer, input_key FROM counted_inputs JOIN lone_marker_names USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
