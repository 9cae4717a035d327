-- Question: What does a repo's page say of each input?
-- Grain: an input, as JSON
WITH finding_lists AS (
    SELECT
        input_key,
        list(
            {'code': code, 'severity': severity, 'message': message, 'fix': fix}
            ORDER BY list_position(['error', 'warning', 'info'], severity), breaks = [], code
        ) AS findings
    FROM input_findings
    GROUP BY input_key
),

timelines AS (
    SELECT
        input_key,
        list(
            [if(effect = 'keeps its ids' AND verdict = 'changed', 'changes other than ids', effect), cause] ORDER BY position
        ) AS timeline
    FROM input_timeline
    WHERE (SELECT count(*) FROM timeline_builds) > 2
    GROUP BY input_key
),

twins AS (
    SELECT tokenizer_key, {'repos': count(*), 'names': min_by(repo_id, repo_key, 6)} AS twins
    FROM (SELECT DISTINCT tokenizer_key, repo_key, repo_id FROM tokenizer_folders WHERE NOT is_copy)
    GROUP BY tokenizer_key
    HAVING count(*) > 1
)

SELECT to_json({
    'has_tokenizer': has_tokenizer,
    'facts': {
        'Family': family, 'Variant': nullif(variant, family), 'Class': tokenizer_class, 'Model type': model_type,
        'Saved by transformers': save_era, 'extra_ids': extra_ids::VARCHAR, 'Sentinels': sentinel_count,
        'Sentinel order': sentinel_order, 'Id of <extra_id_0>': sentinel_0_id::VARCHAR, 'Paired tags': tag_pair_count,
        'Kind of model': tokenizer_model, 'Vocabulary': vocabulary_size, 'Added tokens': added_token_count,
        'model_max_length': model_max_length::VARCHAR, 'legacy': legacy, 'Files': array_to_string(files, ', ')
    },
    'outcomes': outcomes,
    'ids_change': ids_change,
    'ids_change_basis': ids_change_basis,
    'ids_change_reason': ids_change_reason,
    'comparison': if(verdict IS NULL, NULL, {
        'before': before, 'after': after, 'verdict': verdict, 'cause': cause,
        'differences': (differences::JSON::JSON[])[:5], 'difference_count': json_array_length(differences)
    }),
    'timeline': timeline,
    'findings': coalesce(findings, []),
    'unchecked': unchecked_codes,
    'fields': coalesce(fields, []),
    'class_tokens': coalesce(class_tokens, []),
    'markers': markers,
    'causes': causes,
    'prompt': if(family = 'donut', prompt_label(task_prompt), NULL),
    'start_token': task_prompt,
    'prompt_basis': task_prompt_basis,
    'twins': twins
})::VARCHAR AS facts
FROM page_inputs
JOIN judged_inputs USING (input_key, tokenizer_key, has_tokenizer)
LEFT JOIN finding_lists USING (input_key)
LEFT JOIN timelines USING (input_key)
LEFT JOIN twins USING (tokenizer_key)
ORDER BY input
