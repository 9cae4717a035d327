-- Checks: A file is damaged: bad JSON, text around the JSON, a byte-order mark, a Git LFS pointer, or a name
--   such as "tokenizer (1).json". It is a warning if no loader reads that file.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Restore the file (git lfs pull, for a pointer) and save JSON as plain UTF-8, under its own name.
-- Fix: safe
WITH faults AS (
    SELECT
        *,
        [d FOR d IN damage IF NOT d.is_over_limit] AS unread,
        unread || repaired_files AS damaged,
        -- A load goes on without these, and may or may not work.
        [d.file FOR d IN repaired_files IF starts_with(d.cause, 'it is saved as')] AS misnamed
    FROM loads
)

SELECT
    input_id,
    release,
    checked_if(
        NOT list_has_any(unfetched_files || misnamed, files_read),
        list_has_any([d.file FOR d IN damaged IF d.file NOT IN misnamed], files_read)
    ) AS breaks,
    damaged != [] OR breaks AS fires,
    if(
        [d FOR d IN unread IF NOT contains(d.cause, 'byte-order mark')] = []
        OR breaks AND json_ignored_by IN ('add_prefix_space', 'from_slow') AND has_tokenizer_json,
        'safe', NULL
    ) AS fix,
    if(
        NOT is_readable OR list_has_any([d.file FOR d IN damaged], files_read || vocabulary_files), 'error', 'warning'
    ) AS severity,
    describe_damage(damaged) AS message,
    [seen(d.file, NULL, d.cause, 'a sound file') FOR d IN damaged] AS evidence
FROM faults
