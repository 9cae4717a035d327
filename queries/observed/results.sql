-- This script, outcomes.sql and findings.sql join the rules' verdicts with real loads, for a crawl and for `check` alike.
-- They are given `input_keys`; the rules' tables as `known_…`; and each input's `observed` and `compared` rows.
-- `bases` has a row for each input whose base `check` has at hand.
CREATE TABLE predictions AS
SELECT input_key, known_predictions.* EXCLUDE (input_id) FROM known_predictions JOIN input_keys USING (input_id);

-- One row for each input and build.
CREATE TABLE input_observations AS
SELECT
    input_key,
    transformers,
    observation_id,
    outcome,
    did_load(outcome) AS loads,
    without_paths(error) AS error, -- it may quote a path from a config, or one of the environment
    loaded_class,
    ordinary_tokens,
    is_tiny,
    true AS decides_outcome
FROM observed;

-- What a build gave for a text, as JSON: its tokens, a decoded text, or an error, which may quote a path.
CREATE MACRO without_error_paths(shown) AS
    if(regexp_matches(shown, '^"\w*(Error|Exception)\b'), to_json(without_paths(shown ->> '$')), shown);

-- One row for each input that was compared under `compared_builds`.
CREATE TABLE input_comparisons AS
SELECT
    input_key,
    before,
    after,
    verdict,
    without_paths(cause) AS cause,
    to_json([
        struct_update(d, before := without_error_paths(d.before), after := without_error_paths(d.after)) FOR d IN differences
    ])::VARCHAR AS differences,
    is_settled,
    false AS is_english_only, -- see older/store.sql
    upgrade_effect(verdict, ids_change) AS effect,
    ids_change,
    if(ids_change IS NULL, NULL, 'verified') AS ids_change_basis,
    if(ids_change IS NULL, without_paths(coalesce(ids_change_reason, why_not_compared(verdict, cause, before, after))), NULL)
        AS ids_change_reason
FROM compared;

-- The verdicts of the rules that read only files, less what real loads have shown to be wrong.
CREATE TEMPORARY TABLE file_results AS
WITH seen AS (
    SELECT
        input_key,
        list(release_of(transformers)) AS loads_under,
        list(release_of(transformers)) FILTER (real_outcome(loads, ordinary_tokens, is_tiny) = 'works') AS works_under
    FROM input_observations
    WHERE loads AND release_version(transformers) IS NOT NULL
    GROUP BY input_key
),

narrowed AS (
    SELECT
        *,
        [release FOR release IN breaks IF release NOT IN coalesce(loads_under, [])] AS left_breaks,
        coalesce(if(
            code IN ('NO_VOCABULARY', 'STUB_VOCABULARY'),
            list_has_all(works_under, [newest(4), newest(5)]),
            list_has_any(breaks, [newest(4), newest(5)]) AND NOT list_has_any(left_breaks, [newest(4), newest(5)])
        ), false) AS is_overruled,
        -- The fault is in the files all the same, and another machine or class may stumble on it.
        code IN ('UNREADABLE', 'STALE_PATH') AS is_still_a_fault
    FROM known_rule_results
    JOIN input_keys USING (input_id)
    LEFT JOIN seen USING (input_key)
)

SELECT
    input_key,
    code,
    fires,
    CASE WHEN NOT is_overruled THEN severity WHEN is_still_a_fault THEN 'warning' ELSE 'info' END AS severity,
    if(is_overruled AND NOT is_still_a_fault, NULL, fix) AS fix,
    message,
    evidence,
    left_breaks AS breaks,
    [release FOR release IN may_break IF release NOT IN coalesce(loads_under, [])] AS may_break
FROM narrowed
WHERE NOT is_overruled OR is_still_a_fault OR left_breaks != [];

CREATE TEMPORARY TABLE loadable AS
SELECT input_key, input_key::VARCHAR AS input_id, save_era, is_class_forced, is_translation_class, model_takes_pairs,
    is_adapter, highest_id, eos_token, eos_id, unknown_text_id,
    coalesce(tokenizer_class, model_type) ILIKE 'whisper%' AS is_whisper
FROM input_keys
JOIN known_facts USING (input_id)
JOIN known_release_rows USING (input_id)
WHERE has_tokenizer AND release = newest(5);

-- For rules: one row for each input and build that the crawl asked for. `outcome` is null if it was not loaded.
CREATE TEMPORARY TABLE real_loads AS
WITH asked AS (
    SELECT
        input_key,
        transformers,
        release_of(transformers) AS release,
        real_outcome(did_load(outcome), ordinary_tokens, is_tiny) AS outcome,
        without_paths(error) AS error,
        loaded_class,
        refused_values,
        text_with_false_eos
    FROM observed
    WHERE transformers IN getvariable('builds') OR transformers IN (SELECT unnest([before, after]) FROM compared_builds)
),

explained AS (
    -- A warning may account for a failure under the build that is left behind, and under no other.
    SELECT input_key, transformers, flatten(list(breaks)) AS broken_under
    FROM asked
    JOIN file_results USING (input_key)
    WHERE fires AND (severity = 'error' OR (severity = 'warning' AND transformers IN (SELECT before FROM compared_builds)))
    GROUP BY ALL
)

SELECT
    input_id,
    -- A checkout says nothing of the release whose number it has.
    asked.* EXCLUDE (input_key) REPLACE (if(release_version(transformers) IS NULL, NULL, asked.release) AS release),
    coalesce(asked.release IN broken_under OR (broken_under IS NOT NULL AND asked.outcome = predictions.outcome), false)
        AS is_explained
FROM loadable
LEFT JOIN asked USING (input_key)
LEFT JOIN predictions USING (input_key, release)
LEFT JOIN explained USING (input_key, transformers);

-- A JSON list of tokens. A long one is shown from just before the place where it parts from the other.
CREATE MACRO window_of(own, other) AS
    [concat(if(start > 1, '…', ''), to_json(own[start:start + 11]), if(len(own) > start + 11, '…', ''))
    FOR start IN [greatest(coalesce(list_position([t IS DISTINCT FROM other[i] FOR t, i IN own], true), len(own)) - 3, 1)]][1];

CREATE MACRO excerpt(own, other) AS CASE
    WHEN json_array_length(own) > 16 THEN window_of(try_cast(own AS JSON[]), try_cast(other AS JSON[]))
    ELSE left(own, 300)
END;

-- For rules: one row for each input and group of parts, with the gravest change of ids that those parts cause.
-- A tokenizer that only the later build loads is held against its own tokenizer.json.
CREATE TEMPORARY TABLE id_changes AS
WITH gravest AS (
    SELECT
        loadable.*,
        after,
        if(verdict = 'fixed', 'tokenizer.json', before) AS against,
        release_of(before) = newest(4) AND release_order(release_of(after)) >= release_order(newest(5)) AS is_pair_of_fix,
        blamed,
        coalesce(verdict IN ('broken', 'fails') OR ids_change IS NOT NULL OR differences_from_file IS NOT NULL, false)
            AS is_compared,
        list_sort([
            {'rank': (d.extent != 'ordinary text', 'markers' NOT IN d.kinds, (d.aspect = 'pair') != model_takes_pairs, len(d.parts)), 'difference': d}
            FOR d IN coalesce(differences_from_file, differences)
            IF d.extent IN ('edge cases', 'ordinary text') AND list_has_any(d.parts, parts)
                AND (verdict != 'fixed' OR blamed IN ('steps', 'model'))
        ])[1].difference AS change
    FROM loadable
    LEFT JOIN compared USING (input_key)
    CROSS JOIN (VALUES
        ('steps', ['normalizer', 'pre_tokenizer']), ('model', ['model']), ('added tokens', ['added_tokens']),
        ('post-processor', ['post_processor']), ('code', ['class', 'library', 'chat_template'])
    ) AS groups (blamed, parts)
)

SELECT
    input_id,
    blamed,
    checked_if(is_compared, change IS NOT NULL) AS fires,
    CASE
        WHEN change IS NULL OR change.extent = 'ordinary text' THEN 'error'
        WHEN 'markers' IN change.kinds OR change.aspect = 'chat' OR (change.aspect = 'pair' AND model_takes_pairs) THEN 'warning'
        ELSE 'info'
    END AS severity,
    -- Only a frozen pipeline brings back version 4's steps and model.
    CASE
        WHEN NOT is_pair_of_fix OR blamed = 'code' OR (change.aspect = 'pair' AND NOT model_takes_pairs) THEN NULL
        WHEN blamed IN ('steps', 'model') AND is_whisper THEN NULL -- its callers need its own class
        WHEN blamed NOT IN ('steps', 'model') OR against = 'tokenizer.json' OR save_era = '5' THEN 'safe'
        WHEN NOT is_class_forced THEN if(is_translation_class, 'unsafe', 'safe')
    END AS fix,
    concat(
        to_json(change.text), ' is ', excerpt(shown_before, shown_after),
        if(against = 'tokenizer.json', ' in ', ' under '), against, ' and ', excerpt(shown_after, shown_before), ' under ', after,
        '; ', change.cause, ': ', left(change.detail, 300)
    ) AS message,
    if(change.evidence = [], [seen(NULL, change.cause, change.detail, NULL)], change.evidence) AS evidence
FROM (
    -- Where the tokens are the same, it is their ids that differ.
    SELECT
        *,
        if(change.before = change.after, to_json(change.before_ids), without_error_paths(change.before)) AS shown_before,
        if(change.before = change.after, to_json(change.after_ids), without_error_paths(change.after)) AS shown_after
    FROM gravest
);
