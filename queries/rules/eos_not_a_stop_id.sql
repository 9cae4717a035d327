-- Checks: The id of eos_token is not among the ids that stop generation, so the model runs on past the end of
--   its answer. It is information if generation stops at the token that closes every input, such as [SEP].
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Add the id to eos_token_id, in generation_config.json if there is one and else in config.json.
--   If the model has no embedding row for that id, name the vocabulary's own token as eos_token.
-- Fix: unsafe
WITH stopping AS (
    SELECT
        input_id,
        generation_file,
        unchecked_id_files,
        closing_ids,
        coalesce(model_vocab_size, vocabulary_size) AS known_rows,
        [i FOR i IN other_special_ids IF i.role = 'eos' AND i.file = generation_file AND NOT i.is_token_listed] AS stops,
        [stop.written_id FOR stop IN stops] AS stop_ids
    FROM facts
)

SELECT
    input_id,
    checked_if(generation_file IS NULL OR generation_file NOT IN unchecked_id_files, stops != []) AS fires,
    if(list_has_any(stop_ids, closing_ids), 'info', 'warning') AS severity,
    -- A model cannot give an id that it has no row for. It is then eos_token that is wrong.
    if(stops[1].token_id >= known_rows, NULL, 'unsafe') AS fix,
    concat(
        'eos_token is ', stops[1].token, ' (id ', stops[1].token_id, '), but by ', generation_file,
        ' generation stops only at id ', some_of(stop_ids), ' (' || stops[1].written_token || ')'
    ) AS message,
    [seen(generation_file, 'eos_token_id', stop_ids, stops[1].token_id)] AS evidence
FROM stopping
