-- One row for each input and rule that fired, or that could not be checked.
CREATE TABLE rule_results AS
WITH ranked AS (
    SELECT
        rule_rows.*,
        position,
        coalesce(is_current, true) AS matters,
        (NOT matters, fires IS NULL, list_position(['error', 'warning', 'info'], severity), position) AS rank
    FROM rule_rows
    LEFT JOIN releases USING (release)
)

SELECT
    input_id,
    code,
    arg_min_null(fires, rank) AS fires,
    -- What goes wrong only under an older release is information.
    arg_min(if(matters, severity, 'info'), rank) AS severity,
    arg_min_null(message, rank) AS message,
    arg_min_null(evidence, rank) AS evidence,
    coalesce(list(release ORDER BY position) FILTER (ranked.breaks), []) AS breaks,
    coalesce(list(release ORDER BY position) FILTER (ranked.breaks IS NULL), []) AS may_break
FROM ranked
GROUP BY input_id, code;
