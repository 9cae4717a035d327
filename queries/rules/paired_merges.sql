-- Checks: tokenizer.json saves its merges as pairs, which older releases cannot read. Newer releases always
--   save them so.
-- Severity: info
-- Affects: 4.44 and earlier
-- Remedy: Nothing, unless old releases must load it; then write each merge as one string, joined by a space.
SELECT
    input_id,
    release,
    rejects.paired_merges
    AND 'tokenizer.json' IN vocabulary_files
    AND vocabulary_fault IS NULL
    AND has_paired_merges AS fires,
    fires AS breaks,
    'tokenizer.json saves its merges as pairs' AS message,
    [seen('tokenizer.json', 'model.merges', 'pairs', 'strings')] AS evidence
FROM loads
