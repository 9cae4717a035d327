-- Checks: A real load refuses the type of a value in config.json, such as 2048.0 for a whole number.
--   AutoTokenizer reads that file first, and fails.
-- Severity: error
-- Affects: 5.x
-- Remedy: Write the value in the type that is asked for, or delete the key to get its default.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(outcome IS NOT NULL, refused_values != []) AS fires,
    fires AS breaks,
    if([v FOR v IN refused_values IF NOT (v.found IN ('float', 'integer') AND regexp_matches(v.expected, 'float|integer'))] = [], 'safe', NULL)
        AS fix,
    refused_values AS evidence,
    concat('under ', transformers, ', in config.json, ', some_of([
        concat(v.key, ' is of type ', v.found, ', not ', v.expected) FOR v IN refused_values
    ])) AS message
FROM real_loads
