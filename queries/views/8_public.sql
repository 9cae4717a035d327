-- The public views. docs/data.md describes each column; a released column is never removed or renamed.
CREATE VIEW repos AS
WITH damaged AS (
    SELECT repo_key, string_agg(describe_damage(damage), '; ' ORDER BY placement_key) AS damage
    FROM placed
    WHERE damage != []
    GROUP BY repo_key
)

SELECT
    repo_id,
    revision,
    downloads,
    status,
    concat_ws('; ', reason, left(damage, 1000)) AS reason,
    owner_of(repo_id) AS owner,
    found_by,
    created_at,
    license,
    base_model
FROM ranked_repos
LEFT JOIN damaged USING (repo_key);

CREATE VIEW tokenizers AS
SELECT
    repo_id, subfolder, family, extra_ids, sentinel_count, sentinel_order, sentinel_0_id, tag_pair_count,
    loads_v4, loads_v5, verified_v4, verified_v5, finding_codes,
    revision, owner_of(repo_id) AS owner, downloads, created_at, is_copy, is_counted,
    tokenizer_id, variant_id, vocabulary_id, schema_id,
    variant, tokenizer_class, model_type, save_era, files, repairs, is_adapter,
    sentinel_first_id, sentinel_last_id, sentinel_list_order, sentinel_id_source, tokens_after_sentinels,
    added_token_count, vocabulary_size, highest_id, model_vocab_size,
    fields, class_tokens, task_prompt, task_prompt_basis,
    legacy, model_max_length, truncation_length, has_padding, config_keys
FROM placed
LEFT JOIN verified_verdicts USING (profile_key);

CREATE VIEW tokens AS
SELECT repo_id, subfolder, token, token_id, kind, written_id, style, name, is_paired, is_special, is_normalized
FROM placed
JOIN token_sets USING (token_set_id);

CREATE VIEW findings AS
SELECT repo_id, subfolder, code, severity, message, breaks_v4, breaks_v5, origin FROM placed_findings;

CREATE VIEW unchecked AS
SELECT repo_id, subfolder, code FROM placed JOIN rule_results USING (profile_id) WHERE fires IS NULL;

CREATE VIEW lineage AS
SELECT own.repo_id, own.subfolder, base.repo_id AS base_repo_id, base.subfolder AS base_subfolder, basis
FROM placements AS own
JOIN bases USING (placement_key)
LEFT JOIN placements AS base ON base.placement_key = base_key;

CREATE VIEW verified AS
SELECT
    repo_id, subfolder, transformers, outcome, loads, predicted, error, loaded_class, sentinel_ids, tag_ids, encodings
FROM placements
JOIN profile_verifications USING (profile_key);

CREATE VIEW changes AS FROM changes_between(getvariable('previous_id'), getvariable('snapshot_id'));
