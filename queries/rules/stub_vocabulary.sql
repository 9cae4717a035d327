-- Checks: The vocabulary holds only special tokens, so all text becomes <unk> or nothing. Version 5 saves this
--   after loading a folder with no vocabulary.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Copy the tokenizer files from the base model.
SELECT
    input_id,
    release,
    checked_if(
        vocabulary_outcome IS NOT NULL OR class_basis IN ('no class', 'unknown class'),
        vocabulary_fault IS NULL AND coalesce(ordinary_tokens <= 1, false)
    ) AS fires,
    concat(vocabulary_files[-1], ' holds nothing but special tokens', if(ordinary_tokens = 1, ' and one piece', ''))
        AS message,
    [seen(vocabulary_files[-1], NULL, ordinary_tokens || ' ordinary tokens', 'a vocabulary')] AS evidence
FROM loads
