-- Question: Which schemas cover the fields $wanted best?
-- Grain: a distinct set of fields, with its most downloaded checkpoint
WITH wanted AS (
    SELECT field, position, without_separators(field) AS plain
    FROM unnest($wanted) WITH ORDINALITY AS given (field, position)
),

schemas AS (
    SELECT
        schema_id,
        any_value(fields) AS fields,
        min(placement_key) AS placement_key,
        count(DISTINCT repo_key) AS repos,
        min(placement_key, 6) AS placement_keys
    FROM candidates
    WHERE schema_id IS NOT NULL
    GROUP BY schema_id
),

held AS (
    SELECT schema_id, unnest(fields) AS name FROM schemas
),

-- One slip is forgiven from five letters and two from ten, but never in a number: line1 is not line2.
close_names AS (
    SELECT field, position, name, damerau_levenshtein(plain, without_separators(name)) AS distance
    FROM wanted, (SELECT DISTINCT name FROM held)
    WHERE abs(strlen(plain) - strlen(without_separators(name))) <= 2
        AND regexp_extract_all(plain, '\d+') = regexp_extract_all(without_separators(name), '\d+')
        AND distance <= CASE WHEN length(plain) >= 10 THEN 2 WHEN length(plain) >= 5 THEN 1 ELSE
            -- Two letters swapped cannot make much else of a short word.
            (length(plain) = 4 AND list_sort(split(plain, '')) = list_sort(split(without_separators(name), '')))::INTEGER
        END
),

best AS (
    SELECT schema_id, field, position, arg_min(name, (distance, name != field, name)) AS name, min(distance) AS distance
    FROM held
    JOIN close_names USING (name)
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

by_release AS (
    SELECT
        input_key,
        list({'release': release, 'outcome': outcome, 'basis': basis, 'reason': reason} ORDER BY release_order(release))
            AS outcomes
    FROM input_outcomes
    SEMI JOIN (FROM scored JOIN schemas USING (schema_id) JOIN placements USING (placement_key)) USING (input_key)
    GROUP BY input_key
),

twins AS (
    SELECT schema_id, list(location(repo_id, subfolder) ORDER BY placement_key) AS same_schema
    FROM (SELECT schema_id, unnest(placement_keys[2:]) AS placement_key FROM schemas)
    JOIN placements USING (placement_key)
    GROUP BY schema_id
)

SELECT
    placed.repo_id,
    subfolder,
    placed.revision,
    share(len(matched), len($wanted)) AS coverage,
    matched,
    matched_as,
    [field FOR field IN $wanted IF field NOT IN matched] AS missing,
    len(schemas.fields) AS field_count,
    task_prompt,
    license,
    placed.downloads,
    repos,
    coalesce(same_schema, []) AS same_schema,
    outcomes
FROM scored
JOIN schemas USING (schema_id)
LEFT JOIN twins USING (schema_id)
JOIN placed USING (placement_key)
JOIN (SELECT repo_id, license FROM crawl_repos) USING (repo_id)
JOIN by_release USING (input_key)
ORDER BY len(matched) DESC, typos, placed.downloads DESC NULLS LAST, field_count, placement_key
LIMIT $limit
