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
),

-- It works under no current release, for a cause that no edit mends. Then no other edit is of use.
beyond_repair AS (
    SELECT input_id
    FROM ranked
    JOIN compared_outcomes USING (input_id)
    WHERE matters AND fires AND fix IS NULL AND (breaks OR code IN ('NO_VOCABULARY', 'STUB_VOCABULARY'))
        AND older IS DISTINCT FROM 'works' AND newer IS DISTINCT FROM 'works'
)

SELECT
    input_id,
    code,
    arg_min_null(fires, rank) AS fires,
    -- What goes wrong only under an older release is information.
    arg_min(if(matters, severity, 'info'), rank) AS severity,
    arg_min_null(
        if(fires AND matters AND (fix = 'safe' OR ranked.severity != 'info') AND input_id NOT IN (FROM beyond_repair), fix, NULL),
        rank
    ) AS fix,
    arg_min_null(message, rank) AS message,
    arg_min_null(evidence, rank) AS evidence,
    coalesce(list(release ORDER BY position) FILTER (ranked.breaks), []) AS breaks,
    coalesce(list(release ORDER BY position) FILTER (ranked.breaks IS NULL), []) AS may_break
FROM ranked
GROUP BY input_id, code;
