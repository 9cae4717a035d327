-- Checks: A file is damaged: bad JSON, a byte-order mark or a Git LFS pointer. It is a warning if no
--   loader reads that file.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Restore the file (git lfs pull, for a pointer) and save JSON as plain UTF-8.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        NOT list_has_any(unfetched_files, files_read), list_has_any([d.file FOR d IN damaged], files_read)
    ) AS breaks,
    damaged != [] OR breaks AS fires,
    if(
        [d FOR d IN damaged IF NOT contains(d.cause, 'byte-order mark')] = []
        OR breaks AND json_ignored_by IN ('add_prefix_space', 'from_slow') AND has_tokenizer_json,
        'safe', NULL
    ) AS fix,
    if(breaks OR NOT is_readable OR list_has_any([d.file FOR d IN damaged], vocabulary_files), 'error', 'warning') AS severity,
    describe_damage(damaged) AS message,
    [seen(d.file, NULL, d.cause, 'a sound file') FOR d IN damaged] AS evidence
FROM (SELECT *, [d FOR d IN damage IF NOT d.is_over_limit] AS damaged FROM loads)
