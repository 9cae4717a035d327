-- Checks: A file is damaged: bad JSON, a byte-order mark or a Git LFS pointer. It is a warning if no
--   loader reads that file.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Restore the file (git lfs pull, for a pointer) and save JSON as plain UTF-8.
SELECT
    profile_id,
    list_filter(damage, lambda d: NOT d.is_over_limit) AS damaged,
    list_transform(damaged, lambda d: d.file) AS damaged_files,
    checked_if(NOT list_has_any(unfetched_files, files_read_v4), list_has_any(damaged_files, files_read_v4)) AS breaks_v4,
    checked_if(NOT list_has_any(unfetched_files, files_read_v5), list_has_any(damaged_files, files_read_v5)) AS breaks_v5,
    damaged != [] OR breaks_v4 OR breaks_v5 AS fires,
    if(breaks_v4 OR breaks_v5 OR NOT is_readable, 'error', 'warning') AS severity,
    describe_damage(damaged) AS message
FROM facts
