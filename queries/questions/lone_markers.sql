-- Question: Which lone markers, such as [INST] or <hl>, are added?
-- Grain: an added token in brackets that has no closing half, or a series of them with N for the number
-- Chapter: tags
-- Order: 1
-- Population: repos with a lone marker
-- Finding: The commonest lone markers are {leaders}
-- Empty: No tokenizer of this crawl has a lone marker.
-- Featured: yes
WITH markers AS (
    SELECT DISTINCT
        token_set_id,
        -- Or Whisper's 1,501 timestamps would fill the figure.
        if(count(*) OVER (PARTITION BY token_set_id, series) > 5, series, token) AS answer
    FROM (SELECT *, regexp_replace(token, '\d+', 'N', 'g') AS series FROM token_sets WHERE kind = 'lone_marker')
),

answers AS (
    SELECT answer, input_key FROM counted_inputs JOIN markers USING (token_set_id)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
