-- Checks: A character that the vocabulary lacks is encoded as the EOS token, so the model takes the text to end
--   there. Real loads show it, or without them tokenizer.json does. In version 5, some classes take id 2 for the
--   unknown token, whatever the vocabulary has there.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: If an earlier release has no such fault, `tokcensus fix` keeps its pipeline. Otherwise name a token of its
--   own as unk_token, in tokenizer_config.json and in the model of tokenizer.json (unk_id, for Unigram).
WITH loads AS (
    SELECT
        input_id,
        bool_or(outcome = 'works' AND text_with_false_eos IS NOT NULL) AS is_tried,
        bool_and(outcome IN ('fails', 'stub')) AS never_works,
        list(transformers ORDER BY transformers) FILTER (outcome = 'works' AND text_with_false_eos != '') AS faulty_builds,
        arg_min(text_with_false_eos, transformers) FILTER (outcome = 'works' AND text_with_false_eos != '') AS example
    FROM real_loads
    GROUP BY input_id
)

SELECT
    input_id,
    CASE
        WHEN is_tried THEN example IS NOT NULL
        WHEN unknown_text_id = eos_id THEN true
        WHEN never_works THEN false
    END AS fires,
    concat(
        'unknown text is encoded as the EOS token', ' ' || eos_token,
        coalesce(
            ' under transformers ' || array_to_string(faulty_builds, ' and ') || ', as in ' || to_json(example),
            ', by tokenizer.json'
        )
    ) AS message,
    [seen(
        if(unknown_text_id = eos_id, 'tokenizer.json', NULL), 'unk_token', coalesce(eos_token, 'EOS'), 'a token of its own'
    )] AS evidence
FROM loads
JOIN loadable USING (input_id)
