-- One row for each distinct set of facts and results of real loads.
CREATE TABLE inputs AS
WITH codes AS (
    SELECT
        input_key,
        list_sort(list(code) FILTER (fires)) AS fired,
        list_sort(list(code) FILTER (fires IS NULL)) AS unchecked
    FROM rule_results
    GROUP BY input_key
),

-- A diff between crawls goes by these, so that a load in only one of them is no change.
file_codes AS (
    SELECT
        input_id,
        list_sort(list(code) FILTER (fires)) AS fired_on_files,
        list_sort(list(code) FILTER (fires IS NULL)) AS unchecked_on_files
    FROM known_rule_results
    SEMI JOIN input_keys USING (input_id)
    GROUP BY input_id
),

real_outcomes AS (
    SELECT input_key, map(list(release), list(outcome)) AS outcomes FROM input_outcomes GROUP BY input_key
),

by_release AS (
    SELECT input_key, map(list(release), list(outcome)) AS predicted FROM predictions GROUP BY input_key
)

SELECT
    input_key,
    dense_rank() OVER (ORDER BY tokenizer_id)::INTEGER AS tokenizer_key,
    -- The long lists of offenders live on in the evidence.
    known_facts.* EXCLUDE (
        tokens_only_in_added_tokens, disagreeing_ids, id_gaps, taken_ids, out_of_step_added_tokens
    ),
    has_tokenizer AND has_original AS is_candidate,
    -- A search for T5 and Donut also meets TrOCR, CLIP and others. They are recorded but not surveyed.
    list_contains(getvariable('families'), family) AS is_surveyed,
    predicted,
    outcomes,
    coalesce(fired, []) AS finding_codes,
    coalesce(unchecked, []) AS unchecked_codes,
    coalesce(fired_on_files, []) AS file_finding_codes,
    coalesce(unchecked_on_files, []) AS file_unchecked_codes
FROM known_facts
JOIN input_keys USING (input_id)
LEFT JOIN file_codes USING (input_id)
LEFT JOIN real_outcomes USING (input_key)
LEFT JOIN by_release USING (input_key)
LEFT JOIN codes USING (input_key)
ORDER BY input_key;

CREATE TABLE token_sets AS FROM known_token_sets SEMI JOIN inputs USING (token_set_id);
CREATE TABLE tag_names AS FROM known_tag_names SEMI JOIN inputs USING (token_set_id);
CREATE TABLE near_duplicate_names AS FROM known_near_duplicate_names SEMI JOIN inputs USING (token_set_id);
