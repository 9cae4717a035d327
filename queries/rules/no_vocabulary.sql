-- Checks: The folder lacks the file that its class takes the vocabulary from.
-- Severity: error
-- Affects: 4.x fails; 5.x mostly loads a stub that turns every word into <unk>
-- Remedy: Copy tokenizer.json or the vocabulary file from the base model.
SELECT
    profile_id,
    NOT has_tokenizer_json AND is_modelled_v4 AND lacks(files, vocabulary_files_v4, is_single_file) AS breaks_v4,
    NOT has_tokenizer_json AND (
        class_v5 = 'TokenizersBackend' AND NOT has_vocabulary(files)
        -- Half of a byte-pair vocabulary is an error, where none at all gives a stub.
        OR list_has_any(files, vocabulary_files_v5) AND lacks(files, vocabulary_files_v5, is_single_file)
    ) AS breaks_v5,
    CASE
        WHEN breaks_v4 OR breaks_v5 THEN true
        WHEN has_vocabulary(files) OR is_modelled_v4 AND NOT is_single_file THEN false
    END AS fires,
    [file FOR file IN vocabulary_files_v4 IF file NOT IN files AND class_v4 != 'TokenizersBackend'] AS missing,
    'there is no tokenizer.json and no ' || if(missing = [], 'other vocabulary', array_to_string(missing, ' or '))
        AS message
FROM facts
