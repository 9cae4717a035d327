-- Shorthand for the rules. A rule's `fires` is true, false, or NULL for "not checked".

-- A condition that may fire on what is at hand, but passes only if all its input is there.
CREATE MACRO checked_if(has_input, condition) AS CASE WHEN condition OR has_input THEN condition END;

CREATE MACRO is_t5_class(class) AS coalesce(class IN ('T5Tokenizer', 'MT5Tokenizer'), false);

CREATE MACRO takes_extra_ids(class) AS is_t5_class(class) OR class IS NOT DISTINCT FROM 'ByT5Tokenizer';

-- T5 fills in a list that has no sentinels; ByT5 accepts only an empty one.
CREATE MACRO miscounts(class, expected, listed, list_size) AS coalesce(
    takes_extra_ids(class) AND expected > 0 AND listed != expected AND if(is_t5_class(class), listed, list_size) > 0,
    false
);

CREATE MACRO uses_sentencepiece(vocabulary_files) AS coalesce(vocabulary_files[1] LIKE '%.model', false);

CREATE MACRO has_vocabulary(files) AS list_has_any(
    files, ['tokenizer.json', 'spiece.model', 'sentencepiece.bpe.model', 'tokenizer.model', 'vocab.json', 'vocab.txt']
);

-- A single file is not blamed for its missing neighbours.
CREATE MACRO lacks(files, needed, is_single_file) AS
    CASE WHEN list_has_all(files, needed) THEN false WHEN NOT is_single_file THEN true END;

CREATE MACRO some_of(items) AS
    left(array_to_string(items[:5], ', '), 400) || if(len(items) > 5, concat(' and ', len(items) - 5, ' more'), '');

CREATE MACRO describe_damage(damage) AS
    array_to_string(list_transform(damage, lambda d: d.file || ': ' || d.cause), '; ');

CREATE MACRO without_separators(name) AS regexp_replace(lower(name), '[\s\pZ_./:-]', '', 'g');
