-- Question: Which lone markers, such as [INST] or <hl>, are added?
-- Grain: an added token in brackets that has no closing half; a repo may have several
-- Chapter: tags
-- Order: 1
-- Population: repos with a lone marker
-- Finding: The commonest lone markers are {leaders}
-- Empty: No tokenizer of this crawl has a lone marker.
-- Featured: yes
WITH answers AS (
    SELECT token AS answer, input_key FROM counted_inputs JOIN token_sets USING (token_set_id) WHERE kind = 'lone_marker'
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
