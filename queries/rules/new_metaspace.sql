-- Checks: The Metaspace step of tokenizer.json has no add_prefix_space. Newer releases always save it so.
-- Severity: info
-- Affects: 4.39 and earlier
-- Remedy: Nothing, unless old releases must load it; then save it with one of them.
SELECT
    input_id,
    release,
    has_tokenizer_json AND has_new_metaspace AS fires,
    fires AND rejects.new_metaspace AS breaks,
    'the Metaspace pre-tokenizer has prepend_scheme but no add_prefix_space' AS message,
    [seen('tokenizer.json', 'pre_tokenizer.add_prefix_space', NULL, 'true or false')] AS evidence
FROM loads
