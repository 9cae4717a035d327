-- Checks: The class builds its own normalizer or pre-tokenizer in place of the one that version 4 uses, and texts
--   get other ids. It is an error for ordinary text, a warning around sentinels, tags, markers and added words,
--   and information for other edge cases.
-- Severity: error
-- Affects: 5.x
-- Remedy: Freeze the pipeline of the release that the model was trained with into tokenizer.json, under the class
--   PreTrainedTokenizerFast. Where the model type picks another class all the same, as qwen2 does, load it with
--   PreTrainedTokenizerFast and not AutoTokenizer.
-- Fix: safe
SELECT input_id, release, fires, severity, fix, message, evidence FROM release_differences WHERE cause = 'steps'
