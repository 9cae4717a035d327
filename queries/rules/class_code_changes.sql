-- Checks: The class is written in Python, and the releases' profiles recorded other ids for it on the probe texts.
--   It is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 5.x
-- Remedy: Use the release that the model was trained with. `tokcensus verify` shows the texts that differ.
SELECT
    input_id,
    release,
    fires,
    severity,
    loaded_class || ' gives other ids on ' || change.extent || ' than ' || old_place AS message,
    in_config('tokenizer_class', loaded_class, NULL) AS evidence
FROM release_differences
JOIN loads USING (input_id, release)
WHERE cause = 'class code'
