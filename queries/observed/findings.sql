-- `load_rule_rows` has the rows of the rules that read `real_loads` or `id_changes`, less those that pass.
-- One row for each input and rule that fired, or that could not be checked.
CREATE TABLE rule_results AS
FROM file_results
UNION ALL BY NAME
SELECT
    input_id::INTEGER AS input_key,
    code,
    bool_or(fires) AS fires,
    first(severity ORDER BY fires IS NULL, release) AS severity,
    first(if(fires AND (fix = 'safe' OR severity != 'info'), fix, NULL) ORDER BY fires IS NULL, release) AS fix,
    string_agg(message, '; ' ORDER BY release) AS message,
    first(evidence ORDER BY fires IS NULL, release) AS evidence,
    coalesce(list_sort(list(DISTINCT release) FILTER (load_rule_rows.breaks AND release IS NOT NULL)), []) AS breaks,
    []::VARCHAR[] AS may_break
FROM load_rule_rows
GROUP BY input_id, code;
