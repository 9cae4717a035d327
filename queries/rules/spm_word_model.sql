-- Checks: Version 4 has to convert a SentencePiece model of word or character type, which it cannot do.
-- Severity: error
-- Affects: 4.x
-- Remedy: Load with use_fast=False, or add a tokenizer.json.
SELECT
    profile_id,
    uses_sentencepiece(vocabulary_files_v4)
    AND has_sentencepiece
    AND sentencepiece_type IN ('word', 'char') AS breaks_v4,
    breaks_v4 AS fires,
    concat('the SentencePiece model is of ', sentencepiece_type, ' type') AS message
FROM facts
