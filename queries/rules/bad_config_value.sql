-- Checks: A value in config.json is of a type that the release refuses, such as 2048.0 for a whole number.
--   AutoTokenizer reads that file first, and fails.
-- Severity: error
-- Affects: 5.x
-- Remedy: Write the value in the type that is asked for, or delete the key to get its default.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        NOT (rejects.bad_model_config AND ('config.json' IN unfetched_files OR is_single_file)), refused != []
    ) AS fires,
    fires AS breaks,
    if([v FOR v IN refused IF NOT (v.kind IN ('float', 'integer') AND list_has_any(v.accepted, ['float', 'integer']))] = [], 'safe', NULL)
        AS fix,
    [seen('config.json', v.key, v.kind, array_to_string(v.accepted, ' or ')) FOR v IN refused] AS evidence,
    'in config.json, ' || some_of([concat(e.key, ' is of type ', e.found, ', not ', e.expected) FOR e IN evidence])
        AS message
FROM (SELECT *, [v FOR v IN refused_model_values IF v.release = loads.release] AS refused FROM loads)
