-- `rule_rows` is built from the files in rules/ before this runs. It leaves out the rows that pass.

-- One row for each input and release. It works only if every rule that could stop it was checked.
CREATE TABLE predictions AS
WITH by_release AS (
    SELECT
        input_id,
        release,
        string_agg(code || ': ' || message, '; ' ORDER BY code) FILTER (breaks) AS failure,
        string_agg(code, ', ' ORDER BY code) FILTER (breaks IS NULL) AS open_rules
    FROM rule_rows
    GROUP BY input_id, release
),

weighed AS (
    SELECT
        *,
        [d.file FOR d IN damage IF d.is_over_limit] || list_intersect(unfetched_files, files_read) AS unread,
        CASE
            WHEN is_single_file THEN 'an unread file: the rest of its folder'
            WHEN doubt IS NOT NULL THEN doubt || ': ' || doubt_subject
            WHEN open_rules IS NOT NULL OR vocabulary_outcome IS NULL THEN 'an unread file: ' || coalesce(
                nullif(some_of(list_sort(list_distinct(unread))), ''), 'the part that decides ' || open_rules, 'its vocabulary'
            )
        END AS open_question
    FROM loads
    LEFT JOIN by_release USING (input_id, release)
)

SELECT
    input_id,
    release,
    CASE WHEN failure IS NOT NULL THEN 'fails' WHEN open_question IS NULL THEN vocabulary_outcome END AS outcome,
    CASE
        WHEN failure IS NOT NULL THEN failure
        WHEN outcome IS NULL THEN 'Not predicted because of ' || open_question || '. Only a real load can tell.'
        WHEN outcome = 'stub' AND vocabulary_fault IS NOT NULL THEN loaded_class || ' finds no vocabulary and makes one up'
        WHEN outcome = 'stub' AND ordinary_tokens IS NULL THEN loaded_class || ' drops a vocabulary of this kind'
        WHEN outcome = 'stub' THEN concat('its vocabulary has ', ordinary_tokens, ' tokens that are not added tokens')
    END AS reason
FROM weighed;

CREATE TEMPORARY TABLE compared_outcomes AS
SELECT
    input_id,
    any_value(outcome) FILTER (release = newest(4)) AS older,
    any_value(outcome) FILTER (release = newest(5)) AS newer
FROM predictions
GROUP BY input_id;
