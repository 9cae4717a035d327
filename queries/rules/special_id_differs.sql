-- Checks: A bos, eos, pad, forced_eos or decoder_start id in config.json or generation_config.json is not the
--   tokenizer's. It is a warning if generation uses the id and it belongs to ordinary text, which then starts,
--   cuts or pads the output. Otherwise it is information: many sound models have ids that nothing reads.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set the id to the tokenizer's, unless the model was trained with the one written. If the model
--   has no embedding row for the tokenizer's id, name the vocabulary's own token in tokenizer_config.json.
-- Fix: unsafe
WITH compared AS (
    SELECT
        input_id,
        unchecked_id_files,
        coalesce(model_vocab_size, vocabulary_size) AS known_rows,
        -- EOS_NOT_A_STOP_ID has the stop ids that lack the tokenizer's, and a list may rightly have more.
        [
            i FOR i IN other_special_ids
            IF if(i.is_token_listed, i.is_text, i.role != 'eos' OR i.file IS DISTINCT FROM generation_file)
        ] AS differing,
        [i FOR i IN differing IF i.is_text AND i.file = generation_file] AS harmful,
        if(harmful = [], differing, harmful) AS shown,
        [i FOR i IN other_special_ids IF i.is_text IS NULL] = [] AS is_all_known
    FROM facts
)

SELECT
    input_id,
    checked_if(unchecked_id_files = [] AND is_all_known, differing != []) AS fires,
    if(harmful = [], 'info', 'warning') AS severity,
    if([i FOR i IN shown IF i.token_id >= known_rows] = [], 'unsafe', NULL) AS fix,
    some_of([
        concat(
            i.role, '_token_id in ', i.file, ' has ', i.written_id, ' (' || i.written_token || ')', ' but ', i.token,
            ' is ', i.token_id
        ) FOR i IN shown
    ]) AS message,
    [seen(i.file, i.role || '_token_id', i.written_id, i.token_id) FOR i IN shown] AS evidence
FROM compared
