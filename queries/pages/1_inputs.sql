-- The scripts of this folder make the tables behind the report's lookup.

-- Inputs that are alike get neighbouring numbers, so that they compress well.
CREATE OR REPLACE TEMPORARY TABLE page_inputs AS
WITH outcome_lists AS (
    SELECT
        input_key,
        outcome_list(release, transformers, outcome, basis, reason) AS outcomes
    FROM input_outcomes
    GROUP BY input_key
),

marker_lists AS (
    SELECT token_set_id, list_sort(list(DISTINCT marker)) AS markers
    FROM (SELECT token_set_id, marker_name(token, token_set_id) AS marker FROM token_sets WHERE kind = 'lone_marker')
    GROUP BY token_set_id
),

code_lists AS (
    SELECT input_key, list(code ORDER BY rank, code) AS worst_first, list(rank ORDER BY rank) AS ranks
    FROM (SELECT *, 2 * list_position(['error', 'warning', 'info'], severity) + (breaks = [])::INTEGER AS rank FROM input_findings)
    GROUP BY input_key
),

cause_lists AS (SELECT input_key, list(cause ORDER BY cause) AS causes FROM input_causes GROUP BY input_key)

SELECT
    (row_number() OVER (ORDER BY family, variant, schema_id, finding_codes, save_era, tokenizer_key, input_key) - 1)::INTEGER
        AS input,
    input_key, tokenizer_key, has_tokenizer, outcomes, ids_change, ids_change_basis, ids_change_reason,
    before, after, verdict, cause, differences,
    coalesce(markers, []) AS markers,
    coalesce(causes, []) AS causes,
    -- What a search or a filter goes by, and what a list shows.
    to_json({
        'family': if(has_tokenizer, family, NULL),
        'variant': if(has_tokenizer, variant, NULL),
        'outcomes': [coalesce(o.outcome, 'unknown') || ' under ' || o.release FOR o IN outcomes],
        'ids_change': ids_change,
        'codes': if(has_tokenizer, coalesce(worst_first, []), []),
        'ranks': ranks,
        'causes': coalesce(causes, []),
        'fields': coalesce(fields, []),
        'tokens': coalesce(class_tokens, []) || coalesce(markers, []),
        'prompt': if(family = 'donut', prompt_label(task_prompt), NULL)
    })::VARCHAR AS kind
FROM judged_inputs
JOIN outcome_lists USING (input_key)
JOIN input_upgrades USING (input_key)
LEFT JOIN code_lists USING (input_key)
LEFT JOIN cause_lists USING (input_key)
LEFT JOIN marker_lists USING (token_set_id);
