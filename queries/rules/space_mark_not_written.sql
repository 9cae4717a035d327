-- Checks: The vocabulary's words start with Ġ or ▁, and no step of the pipeline writes that mark for a space. So
--   those pieces are never used, and spaces are lost or become the unknown token.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Give tokenizer.json the pre-tokenizer that the vocabulary was trained with: ByteLevel for Ġ, and
--   Metaspace for ▁. A model that was trained without it should stay so.
SELECT
    input_id,
    unwritten_space_mark != '' AS fires,
    'words in the vocabulary start with ' || unwritten_space_mark || ', but no step writes that for a space' AS message,
    [seen('tokenizer.json', 'pre_tokenizer', pre_tokenizer, if(unwritten_space_mark = 'Ġ', 'ByteLevel', 'Metaspace'))]
        AS evidence
FROM facts
