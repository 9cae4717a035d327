-- Checks: The tokenizer beside an adapter has more ids than the base model has embedding rows, so the adapter does not
--   load on the base as it is, or its new tokens raise IndexError. Only `check` has bases.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Call resize_token_embeddings(len(tokenizer)) on the base model before you load the adapter, or load it
--   with AutoPeftModelForCausalLM, which does so.
SELECT
    input_id,
    highest_id >= base_rows AS fires,
    concat(
        'the tokenizer has ', highest_id + 1, ' ids and the base ', base, ' has ', base_rows,
        ' embedding rows; resize the base to ', highest_id + 1, ' before you load the adapter'
    ) AS message,
    [seen('adapter_config.json', 'base_model_name_or_path', base_rows || ' rows', (highest_id + 1) || ' rows')] AS evidence
FROM loadable
LEFT JOIN bases USING (input_key)
WHERE is_adapter
