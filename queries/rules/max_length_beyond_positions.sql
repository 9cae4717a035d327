-- Checks: model_max_length is unset, or more than the model has position embeddings for. It is an error for the CLIP
--   tokenizer of a diffusers pipeline, which pads every prompt to that length. It is a warning if the limit is wrong,
--   so that a long text fails in spite of truncation=True; and if it is unset where texts are often padded to it, as
--   for CLIP and SigLIP. Otherwise it is information. A model with rotary or relative positions takes any length.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Set model_max_length in tokenizer_config.json to the length that the model takes; for CLIP that is 77.
-- Fix: unsafe
WITH limits AS (
    SELECT
        *,
        coalesce(regexp_matches(concat(model_type, ' ', tokenizer_class), '(?i)(^| )(clip|siglip)'), false) AS is_clip,
        model_max_length IS NULL AND float_max_length IS NULL AND non_numeric_max_length IS NULL AS is_unset
    FROM facts
)

SELECT
    input_id,
    checked_if(
        has_tokenizer_config IS NOT NULL AND NOT has_unread_config AND NOT is_single_file,
        has_tokenizer AND has_tokenizer_config IS NOT NULL AND if(
            is_unset,
            is_clip OR is_pipeline_component OR model_positions IS NOT NULL,
            coalesce(model_max_length > model_positions, false)
        )
    ) AS fires,
    CASE
        WHEN is_clip AND is_pipeline_component THEN 'error'
        WHEN is_clip OR NOT is_unset OR (is_pipeline_component AND model_positions IS NOT NULL) THEN 'warning'
        ELSE 'info'
    END AS severity,
    if(model_positions IS NULL, NULL, 'unsafe') AS fix,
    concat(
        'model_max_length is ', coalesce(model_max_length::VARCHAR, 'unset'),
        ', but the model has positions for ' || model_positions || ' tokens',
        CASE
            WHEN is_clip AND is_pipeline_component THEN '; the pipeline pads every prompt to that length, and fails'
            WHEN is_clip OR is_pipeline_component THEN '; a pipeline that pads prompts to it fails'
            ELSE '; a longer text fails, even with truncation=True'
        END
    ) AS message,
    in_config('model_max_length', model_max_length, coalesce(model_positions::VARCHAR, 'a length')) AS evidence
FROM limits
