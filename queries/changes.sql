-- What changed between two crawls, whose tables have the prefixes old_ and new_.

-- What a diff compares. Downloads and commits are left out: they move without the tokenizer changing.
CREATE MACRO compared_facts(inputs) AS TABLE
SELECT DISTINCT ON (input_id)
    input_id,
    has_unhashed_files,
    has_hashed_json,
    has_unread_config,
    file_finding_codes AS finding_codes,
    file_unchecked_codes AS unchecked_codes,
    MAP {
        'family': family,
        'tokenizer_class': tokenizer_class,
        'save_era': save_era,
        'extra_ids': extra_ids::VARCHAR,
        'sentinel_count': sentinel_count::VARCHAR,
        'sentinel_order': sentinel_order,
        'sentinel_0_id': sentinel_0_id::VARCHAR,
        'tag_pair_count': tag_pair_count::VARCHAR,
        'fields': nullif(array_to_string(fields, ', '), ''),
        'task_prompt': task_prompt,
        'added_token_count': added_token_count::VARCHAR,
        'legacy': legacy::VARCHAR,
        'model_max_length': model_max_length::VARCHAR,
        'truncation_length': truncation_length::VARCHAR,
        'loads_v4': loads_under(predicted, 4)::VARCHAR,
        'loads_v5': loads_under(predicted, 5)::VARCHAR,
        'stub_under': nullif(array_to_string(list_sort([e.key FOR e IN map_entries(predicted) IF e.value = 'stub']), ', '), ''),
        'finding_codes': nullif(array_to_string(file_finding_codes, ', '), ''),
        'tokenizer_id': tokenizer_id
    } AS facts
FROM query_table(inputs);

-- Whether one side lacks what the other has only because less of it was read.
CREATE MACRO is_skipped(fact, own, other) AS
    coalesce(fact = 'tokenizer_id' AND own.has_unhashed_files AND NOT other.has_unhashed_files, false)
    OR coalesce(fact = 'tokenizer_id' AND own.has_hashed_json > other.has_hashed_json, false)
    OR coalesce(own.has_unread_config > other.has_unread_config OR own.has_unhashed_files > other.has_unhashed_files
        OR own.has_hashed_json > other.has_hashed_json, false)
    AND CASE
        WHEN fact = 'finding_codes' THEN list_has_all(other.finding_codes, own.finding_codes)
            AND list_has_all(own.finding_codes || own.unchecked_codes, other.finding_codes)
        ELSE fact IN ('tokenizer_class', 'task_prompt', 'loads_v4', 'loads_v5', 'stub_under') AND own.facts[fact] IS NULL
    END;

CREATE MACRO was_read(status) AS coalesce(status IN ('ok', 'no_tokenizer'), false);

CREATE TABLE changes AS
WITH crawls AS (
    SELECT
        o.scope_id = n.scope_id AS is_same_scope,
        getvariable('is_wider') AS is_wider,
        o.kind AS old_kind,
        n.kind AS new_kind,
        o.is_listing_finished AS was_listed,
        n.is_listing_finished AS is_listed,
        o.endpoint = n.endpoint AS is_from_hub,
        o.started_at::TIMESTAMP AS old_started_at
    FROM old_manifest AS o, new_manifest AS n
),

sides AS (
    SELECT
        repo_id,
        o.status AS old_status,
        n.status AS new_status,
        n.reason,
        coalesce(n.found_by, o.found_by) AS found_by,
        n.base_model,
        coalesce(o.revision = n.revision AND is_from_hub, false) AS is_same_commit,
        coalesce(n.downloads, o.downloads) AS downloads,
        creation_time(n.created_at) >= old_started_at AS is_younger,
        crawls.*
    FROM old_repos AS o
    FULL JOIN new_repos AS n USING (repo_id)
    CROSS JOIN crawls
),

-- Candidates only because the listing did not show all their files.
unlisted AS (SELECT repo_id FROM sides WHERE found_by = 'unlisted files'),

once_surveyed AS (
    SELECT repo_id
    FROM old_tokenizer_folders
    JOIN old_inputs USING (input_key)
    WHERE list_contains(getvariable('families'), family) AND repo_id IN (FROM unlisted)
),

-- An absence means removal only if a finished listing of the same, whole population lacks the repo.
repo_changes AS (
    SELECT
        repo_id,
        downloads,
        CASE
            WHEN new_status IS NULL THEN CASE
                WHEN old_status = 'gone' THEN NULL
                WHEN NOT is_listed THEN ['lost_coverage', 'the listing did not finish']
                WHEN NOT (is_same_scope OR is_wider) THEN ['left', 'outside what the newer crawl asked for']
                WHEN new_kind IN ('top', 'sample') THEN ['left', 'no longer among the repos drawn']
                WHEN found_by = 'unlisted files' AND repo_id NOT IN (FROM once_surveyed)
                    THEN ['left', 'no longer a candidate, and it held no surveyed tokenizer']
                ELSE ['removed', 'no longer listed: deleted, private, renamed or untagged']
            END
            WHEN old_status IS NULL THEN CASE
                WHEN NOT was_listed THEN ['regained_coverage', 'the older listing did not finish']
                WHEN is_wider AND is_younger AND found_by LIKE 'tag %' THEN ['new', reason]
                WHEN NOT is_same_scope THEN ['entered', 'outside what the older crawl asked for']
                WHEN found_by = 'unlisted files' AND is_younger IS NOT true
                    THEN ['entered', 'now a candidate, because the listing does not show all its files']
                WHEN found_by = 'base model' AND base_model IN (FROM unlisted) AND is_younger IS NOT true
                    THEN ['entered', 'now a candidate, because its base is one']
                WHEN old_kind IN ('top', 'sample') AND is_younger IS NOT true THEN ['entered', 'now among the repos drawn']
                ELSE ['new', reason]
            END
            WHEN new_status = 'gone' AND old_status != 'gone' THEN ['removed', reason]
            WHEN was_read(old_status) AND NOT was_read(new_status) THEN ['lost_coverage', new_status || ': ' || reason]
            WHEN was_read(new_status) AND old_status = 'gone' THEN ['new', reason]
            WHEN was_read(new_status) AND NOT was_read(old_status) THEN ['regained_coverage', 'was ' || old_status]
        END AS verdict
    FROM sides
),

touched AS (
    SELECT repo_id, subfolder, sides.downloads, o.input_id AS old_key, n.input_id AS new_key
    FROM (FROM old_tokenizer_folders JOIN old_inputs USING (input_key)) AS o
    FULL JOIN (FROM new_tokenizer_folders JOIN new_inputs USING (input_key)) AS n USING (repo_id, subfolder)
    JOIN sides USING (repo_id)
    WHERE was_read(old_status) AND was_read(new_status)
        -- One commit can give other facts only because more of it was read.
        AND NOT is_same_commit
        AND o.input_id IS DISTINCT FROM n.input_id
        AND (NOT o.is_copy OR NOT n.is_copy)
),

edits AS (
    SELECT
        repo_id,
        subfolder,
        downloads,
        CASE WHEN old_key IS NULL THEN 'tokenizer added' WHEN new_key IS NULL THEN 'tokenizer deleted' END AS event,
        [
            {'fact': fact, 'old': o.facts[fact], 'new': n.facts[fact]}
            FOR fact IN map_keys(coalesce(o.facts, n.facts))
            IF o.facts[fact] IS DISTINCT FROM n.facts[fact]
            AND NOT is_skipped(fact, o, n) AND NOT is_skipped(fact, n, o)
        ] AS facts,
        coalesce(n.facts, o.facts)['tokenizer_id'] AS tokenizer_id
    FROM touched
    LEFT JOIN compared_facts('old_inputs') AS o ON o.input_id = old_key
    LEFT JOIN compared_facts('new_inputs') AS n ON n.input_id = new_key
),

-- A repo that is gone, or was not read, counts with the tokenizers that it had.
held AS (
    SELECT repo_id, tokenizer_id
    FROM (
        SELECT repo_id, tokenizer_id, true AS is_new FROM new_tokenizer_folders JOIN new_inputs USING (input_key) WHERE NOT is_copy
        UNION
        SELECT repo_id, tokenizer_id, false FROM old_tokenizer_folders JOIN old_inputs USING (input_key) WHERE NOT is_copy
    )
    WHERE repo_id IN (SELECT repo_id FROM repo_changes WHERE verdict IS NOT NULL)
    QUALIFY is_new = max(is_new) OVER (PARTITION BY repo_id)
),

numbered AS (
    SELECT tokenizer_id, row_number() OVER (ORDER BY tokenizer_id)::INTEGER AS tokenizer_key
    FROM (SELECT tokenizer_id FROM held UNION SELECT tokenizer_id FROM edits)
),

by_repo AS (SELECT repo_id, list_sort(list(tokenizer_key)) AS tokenizer_keys FROM held JOIN numbered USING (tokenizer_id) GROUP BY ALL)

SELECT
    repo_id,
    subfolder,
    'edited' AS change,
    coalesce(
        event,
        nullif(array_to_string([
            concat(f.fact, ': ', coalesce(left(f.old, 80), 'none'), ' -> ', coalesce(left(f.new, 80), 'none'))
            FOR f IN facts IF f.fact != 'tokenizer_id'
        ], '; '), ''),
        'the files changed in other ways'
    ) AS detail,
    downloads,
    facts,
    [tokenizer_key] AS tokenizer_keys
FROM edits
JOIN numbered USING (tokenizer_id)
WHERE len(facts) > 0
UNION ALL
SELECT repo_id, NULL, verdict[1], verdict[2], downloads, [], tokenizer_keys
FROM repo_changes
LEFT JOIN by_repo USING (repo_id)
WHERE verdict IS NOT NULL;
