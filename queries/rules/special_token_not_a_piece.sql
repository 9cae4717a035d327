-- Checks: The class looks a special token up in the base vocabulary while it is built, and the token is not
--   there.
-- Severity: error
-- Affects: Some classes, such as ALBERT's and Pegasus's in 5.x
-- Remedy: Name a token that the vocabulary has, or save a tokenizer.json under PreTrainedTokenizerFast.
-- Fix: safe
SELECT
    input_id,
    release,
    missing_pieces != [] AS fires,
    fires AS breaks,
    concat(loaded_class, ' needs ', some_of([m.token FOR m IN missing_pieces]), ' in the vocabulary itself') AS message,
    [seen('tokenizer_config.json', m.key, m.token, 'a piece of the vocabulary') FOR m IN missing_pieces] AS evidence
FROM loads
