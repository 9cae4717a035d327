-- Checks: The folder lacks the file that its class takes the vocabulary from. It may have one of another
--   kind, which the class does not read.
-- Severity: error
-- Affects: 4.x fails; 5.x mostly loads a stub that turns every word into <unk>
-- Remedy: If the folder's vocabulary is the right one, set tokenizer_class to a class that reads it. Otherwise
--   copy tokenizer.json or the vocabulary file from the base model.
WITH lacking AS (
    SELECT
        *,
        [file FOR file IN vocabulary_files IF file NOT IN files] AS missing,
        [
            file FOR file IN files
            IF regexp_matches(file, '^vocab\.(txt|json)$|\.(model|spm)$') AND file NOT IN vocabulary_files
        ] AS passed_over,
        -- Other rules name the cause where a setting hides tokenizer.json, or where the class is too general.
        vocabulary_fault IS NOT DISTINCT FROM 'missing file'
        AND NOT (has_tokenizer_json AND json_ignored_by IS NOT NULL)
        AND NOT (is_generic_class AND has_vocabulary AND (has_a_class_of_its_own OR tokenizer_class IS NULL AND class_basis = 'fallback'))
            AS is_lacking
    FROM loads
    JOIN across_releases USING (input_id)
)

SELECT
    input_id,
    release,
    checked_if(has_vocabulary AND NOT is_single_file OR vocabulary_outcome IS NOT NULL OR has_tokenizer_json, is_lacking)
        AS fires,
    is_lacking AND vocabulary_outcome = 'fails' AS breaks,
    CASE
        WHEN missing = [] THEN concat(loaded_class, ' takes tokenizer.model in place of ', some_of(vocabulary_files))
        WHEN has_tokenizer_json THEN concat(loaded_class, ' does not read tokenizer.json, and there is no ', some_of(missing))
        WHEN passed_over != [] THEN concat(
            loaded_class, ' does not read ', some_of(passed_over), ', and there is no ', array_to_string(missing, ' or '),
            '; name ', CASE passed_over[1]
                WHEN 'vocab.txt' THEN 'a WordPiece class, such as BertTokenizer'
                WHEN 'vocab.json' THEN 'a class that reads it, such as GPT2Tokenizer'
                ELSE 'the SentencePiece class that saved it'
            END
        )
        WHEN is_generic_class OR missing = ['tokenizer.json'] THEN 'there is no tokenizer.json and no other vocabulary that it reads'
        ELSE 'there is no tokenizer.json and no ' || array_to_string(missing, ' or ')
    END AS message,
    [
        seen(file, NULL, if(missing = [] OR has_tokenizer_json, NULL, passed_over[1]), 'a vocabulary')
        FOR file IN if(missing = [], vocabulary_files, missing)
    ] AS evidence
FROM lacking
