-- Checks: A Split or Replace step of tokenizer.json holds a regex under String, so it is matched
--   literally and never applies.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Before training, wrap the pattern in tokenizers.Regex. A model trained without the step should stay so.
-- Fix: unsafe
SELECT
    input_id,
    literal_regexes != [] AS fires,
    'a regex is saved as a String, and is matched literally: ' || some_of([r.found FOR r IN literal_regexes]) AS message,
    literal_regexes AS evidence
FROM facts
