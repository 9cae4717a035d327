-- `rule_rows` is built from the files in rules/ before this runs. It leaves out the rows that pass.
-- The rules that read `release_differences` need the outcomes, so they run after this and add their rows then.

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
        WHEN outcome IS NULL THEN 'Not predicted because of ' || open_question || '. `tokcensus verify` tries a real load.'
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

-- One row for each input.
CREATE TABLE predicted_changes AS
SELECT
    input_id,
    if(older = 'works' AND newer = 'works', pipeline_change, NULL) AS predicted_ids_change,
    CASE
        WHEN older != 'works' OR newer != 'works' THEN 'it does not work under both releases'
        WHEN older IS NULL OR newer IS NULL THEN 'it is not known to work under both releases'
        ELSE pipeline_doubt
    END AS ids_change_doubt
FROM facts
JOIN compared_outcomes USING (input_id);

-- One row for each input and cause. `change` is null unless that cause changes the ids under the newest release:
-- against the older one if the tokenizer works there, and otherwise against tokenizer.json as it stands.
CREATE TEMPORARY TABLE release_differences AS
WITH newer_classes AS (
    SELECT input_id, is_class_forced, is_translation_class FROM release_rows WHERE release = newest(5)
),

found AS (
    SELECT
        input_id,
        cause,
        coalesce(
            newer != 'works' OR (newer = 'works' AND older != 'works' AND is_held_against_file)
            OR predicted_ids_change IS NOT NULL,
            false
        ) AS is_told,
        if(older = 'works', newest(4), 'tokenizer.json') AS against,
        -- Only a frozen pipeline brings back version 4's steps and model.
        CASE
            WHEN cause NOT IN ('steps', 'model') OR older != 'works' OR save_era = '5' THEN 'safe'
            WHEN NOT is_class_forced THEN if(is_translation_class, 'unsafe', 'safe')
        END AS fix,
        if(newer = 'works', list_filter(id_changes, lambda c: c.cause = cause AND c.baseline = against)[1], NULL) AS change
    FROM facts
    JOIN compared_outcomes USING (input_id)
    JOIN predicted_changes USING (input_id)
    JOIN newer_classes USING (input_id)
    CROSS JOIN (VALUES ('steps'), ('model'), ('added tokens'), ('frame')) AS causes (cause)
)

SELECT
    input_id,
    cause,
    change,
    fix,
    newest(5) AS release,
    checked_if(is_told, change IS NOT NULL) AS fires,
    CASE WHEN change.extent = 'ordinary text' THEN 'error' WHEN change.is_at_marker THEN 'warning' ELSE 'info' END AS severity,
    if(against = newest(4), 'under ', 'in ') || against AS old_place,
    to_json(change.text) || ' is ' || change.before || ' ' || old_place || ' and ' || change.after || ' under ' || release
        AS example,
    some_of([
        concat(p.key, ' goes from ', left(p.expected, 120), ' to ', left(p.found, 120))
        FOR p IN change.parts
    ]) AS parts,
    concat_ws('; ', example, nullif(parts, '')) AS message,
    change.parts AS evidence
FROM found;
