-- The scripts of this folder make one crawl's kept tables. Every table that is not temporary is kept.
-- Integer keys keep distinct counts cheap at millions of repos.

CREATE TEMPORARY TABLE folder_inputs AS
SELECT repo_id, subfolder, is_copy, input_id FROM crawl_folders LEFT JOIN known_filesets USING (fileset_id);

CREATE TEMPORARY TABLE input_keys AS
SELECT input_id, row_number() OVER (ORDER BY input_id)::INTEGER AS input_key, NOT bool_and(is_copy) AS has_original
FROM folder_inputs
GROUP BY input_id;

CREATE TABLE rule_results AS
SELECT input_key, known_rule_results.* EXCLUDE (input_id) FROM known_rule_results JOIN input_keys USING (input_id);

CREATE TABLE predictions AS
SELECT input_key, known_predictions.* EXCLUDE (input_id) FROM known_predictions JOIN input_keys USING (input_id);

-- One row for each distinct set of facts.
CREATE TABLE inputs AS
WITH codes AS (
    SELECT
        input_key,
        list_sort(list(code) FILTER (fires)) AS fired,
        list_sort(list(code) FILTER (fires IS NULL)) AS unchecked
    FROM rule_results
    GROUP BY input_key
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
    predicted_ids_change,
    ids_change_doubt,
    has_tokenizer AND has_original AS is_candidate,
    -- A search for T5 and Donut also meets TrOCR, CLIP and others. They are recorded but not surveyed.
    list_contains(getvariable('families'), family) AS is_surveyed,
    predicted,
    coalesce(fired, []) AS finding_codes,
    coalesce(unchecked, []) AS unchecked_codes
FROM known_facts
JOIN input_keys USING (input_id)
JOIN known_predicted_changes USING (input_id)
LEFT JOIN by_release USING (input_key)
LEFT JOIN codes USING (input_key)
ORDER BY input_key;

CREATE TABLE token_sets AS FROM known_token_sets SEMI JOIN inputs USING (token_set_id);
CREATE TABLE tag_names AS FROM known_tag_names SEMI JOIN inputs USING (token_set_id);
CREATE TABLE near_duplicate_names AS FROM known_near_duplicate_names SEMI JOIN inputs USING (token_set_id);
