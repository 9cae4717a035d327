-- Question: Which schemas cover the fields $wanted best?
-- Grain: a distinct set of fields, with its soundest checkpoint, and of those the most downloaded
WITH wanted AS (
    SELECT field, position, without_separators(field) AS plain, spaced_words(field) AS words
    FROM unnest($wanted) WITH ORDINALITY AS given (field, position)
),

held AS (
    SELECT schema_id, unnest(fields) AS name
    FROM (SELECT DISTINCT ON (schema_id) schema_id, fields FROM candidate_inputs WHERE schema_id IS NOT NULL)
),

names AS (
    SELECT name, spaced_words(name) AS words FROM (SELECT DISTINCT name FROM held)
),

-- One slip is forgiven from five letters and two from ten, but never in a number: line1 is not line2.
close_names AS (
    SELECT field, position, name, damerau_levenshtein(plain, without_separators(name)) AS distance
    FROM wanted, names
    WHERE abs(strlen(plain) - strlen(without_separators(name))) <= 2
        AND regexp_extract_all(plain, '\d+') = regexp_extract_all(without_separators(name), '\d+')
        AND distance <= CASE WHEN length(plain) >= 10 THEN 2 WHEN length(plain) >= 5 THEN 1 ELSE
            -- Two letters swapped cannot make much else of a short word.
            (length(plain) = 4 AND list_sort(split(plain, '')) = list_sort(split(without_separators(name), '')))::INTEGER
        END
),

-- A name with further words ranks below any slip.
longer_names AS (
    SELECT field, position, name, 3 AS distance FROM wanted, names WHERE contains(names.words, wanted.words) AND wanted.words != '  '
),

best AS (
    SELECT
        schema_id, field, position,
        arg_min(name, (distance, name != field, length(name), name)) AS name,
        min(distance) AS distance
    FROM held
    JOIN (FROM close_names UNION ALL FROM longer_names) USING (name)
    GROUP BY schema_id, field, position
),

scored AS (
    SELECT
        schema_id,
        list(field ORDER BY position) AS matched,
        list(name ORDER BY position) AS matched_as,
        sum(distance) AS typos
    FROM best
    GROUP BY schema_id
),

matching_inputs AS (
    SELECT input_key FROM candidate_inputs SEMI JOIN scored USING (schema_id)
),

errors AS (
    SELECT input_key, list(code ORDER BY code) AS errors
    FROM input_findings
    SEMI JOIN matching_inputs USING (input_key)
    WHERE severity = 'error'
    GROUP BY input_key
),

by_release AS (
    SELECT
        input_key,
        outcome_list(release, transformers, outcome, basis, reason) AS outcomes,
        count(*) FILTER (release IN (newest(4), newest(5)) AND outcome = 'works') AS working_releases,
        count(*) FILTER (release IN (newest(4), newest(5)) AND outcome != 'works') = 2 AS is_broken
    FROM input_outcomes
    SEMI JOIN matching_inputs USING (input_key)
    GROUP BY input_key
),

schemas AS (
    SELECT
        schema_id,
        count(DISTINCT repo_key) AS repos,
        arg_min(folder_key, (is_broken, -working_releases, errors.errors IS NOT NULL, folder_key), 6) AS folder_keys,
        folder_keys[1] AS folder_key
    FROM candidates
    JOIN by_release USING (input_key)
    LEFT JOIN errors USING (input_key)
    GROUP BY schema_id
),

twins AS (
    SELECT schema_id, list(location(repo_id, subfolder) ORDER BY folder_key) AS same_schema
    FROM (SELECT schema_id, unnest(folder_keys[2:]) AS folder_key FROM schemas)
    JOIN tokenizer_folders USING (folder_key)
    GROUP BY schema_id
)

SELECT
    described_folders.repo_id,
    subfolder,
    described_folders.revision,
    share(len(matched), len($wanted)) AS coverage,
    matched,
    matched_as,
    [field FOR field IN $wanted IF field NOT IN matched] AS missing,
    len(fields) AS field_count,
    task_prompt,
    license,
    described_folders.downloads,
    repos,
    coalesce(same_schema, []) AS same_schema,
    outcomes,
    fields,
    family,
    is_broken,
    coalesce(errors.errors, []) AS errors
FROM scored
JOIN schemas USING (schema_id)
LEFT JOIN twins USING (schema_id)
JOIN described_folders USING (folder_key)
JOIN (SELECT repo_id, license FROM crawl_repos) USING (repo_id)
JOIN by_release USING (input_key)
LEFT JOIN errors USING (input_key)
ORDER BY
    is_broken, working_releases = 0, len(matched) DESC, working_releases DESC, errors.errors IS NOT NULL, typos,
    described_folders.downloads DESC NULLS LAST, field_count, folder_key
LIMIT $limit
