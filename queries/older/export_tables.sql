-- Makes today's tables from those of export format 1, which are given with the prefix `old_`.
CREATE VIEW tokenizer_folders AS
SELECT
    * EXCLUDE (has_hidden_base, base_input_key) RENAME (placement_key AS folder_key),
    if(has_hidden_base, '(not shared)', NULL) AS unread_base,
    NULL::UBIGINT AS custom_key,
    false AS has_base
FROM old_placements;

-- It keeps its bases and the origins of its findings. Many of those bases are only siblings, so nothing else is traced.
CREATE VIEW base_folders AS
SELECT
    placement_key AS base_key, repo_id, subfolder, NULL::INTEGER AS parent_key,
    NULL::BIGINT AS extra_ids, NULL::BIGINT AS sentinel_count, NULL::VARCHAR AS sentinel_order,
    finding_codes AS fired_codes, unchecked_codes
FROM old_placements
JOIN old_inputs USING (input_key)
WHERE placement_key IN (SELECT base_key FROM old_placements);

CREATE TABLE base_traits (base_key INTEGER, trait VARCHAR, value VARCHAR, introduced_by VARCHAR);

CREATE TABLE custom_tokens (
    custom_key UBIGINT, token VARCHAR, kind VARCHAR, style VARCHAR, name VARCHAR, is_paired BOOLEAN, is_custom BOOLEAN, purpose VARCHAR
);

CREATE VIEW crawled AS SELECT * RENAME (placement_key AS folder_key) FROM old_crawled;

CREATE VIEW input_examples AS SELECT * RENAME (placement_key AS folder_key) FROM old_input_examples;

-- These may quote whole paths from other machines.
CREATE VIEW inputs AS
SELECT
    * REPLACE ([struct_update(s, path := without_paths(s.path)) FOR s IN saved_paths] AS saved_paths),
    predicted AS outcomes
FROM old_inputs;

CREATE VIEW predictions AS SELECT * REPLACE (without_paths(reason) AS reason) FROM old_predictions;

CREATE VIEW rule_results AS
SELECT * REPLACE (
    if(code = 'STALE_PATH', without_paths(message), message) AS message,
    if(code = 'STALE_PATH', [struct_update(e, found := without_paths(e.found)) FOR e IN evidence], evidence) AS evidence
)
FROM old_rule_results;
