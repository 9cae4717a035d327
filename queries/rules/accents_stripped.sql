-- Checks: Accents are stripped from the text, but many pieces of the vocabulary have them and so are never used.
--   BERT's classes strip them whenever they lowercase, unless strip_accents is false.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Set strip_accents to false and remove any StripAccents step, unless the model was trained without accents.
-- Fix: unsafe
SELECT
    input_id,
    strips_accents AND accented_piece_percent >= 2 AS fires,
    concat('accents are stripped, but about ', accented_piece_percent, '% of the vocabulary''s pieces have them') AS message,
    if(
        'StripAccents' IN normalizers,
        [seen('tokenizer.json', 'normalizer', 'StripAccents', 'no such step')],
        in_config('strip_accents', 'on', false)
    ) AS evidence
FROM facts
