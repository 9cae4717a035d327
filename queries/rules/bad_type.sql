-- Checks: A setting or a token has a type that the loader rejects.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Write extra_ids as a whole number and tokens as strings.
-- Fix: safe
SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL AND (
            rejects.text_extra_ids IS NOT NULL OR extra_ids IS NOT NULL OR 'extra_ids' NOT IN config_keys
        ),
        bad_values != []
    ) AS fires,
    fires AS breaks,
    if(
        [
            bad FOR bad IN bad_values
            IF NOT (contains(bad.expected, '__type') OR bad.found = 'null' OR regexp_full_match(bad.found, '"\d+"|\d+\.0'))
        ] = [],
        'safe', NULL
    ) AS fix,
    some_of([concat(bad.key, ' holds ', bad.found, ', not ', bad.expected) FOR bad IN bad_values]) AS message,
    bad_values AS evidence
FROM loads
