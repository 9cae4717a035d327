-- Checks: Real loads give other ids, since the later build has another normalizer or pre-tokenizer. In version 5,
--   most classes build their own. It is an error for ordinary text, a warning around sentinels, tags, markers,
--   added words, chats and a classifier's pairs, and information for other edge cases.
-- Severity: error
-- Affects: 5.x
-- Remedy: Freeze the pipeline of the release that the model was trained with into tokenizer.json, under the class
--   PreTrainedTokenizerFast. Where the model type picks another class all the same, as qwen2 does, load it with
--   PreTrainedTokenizerFast and not AutoTokenizer.
-- Fix: safe
SELECT input_id, fires, severity, fix, message, evidence FROM id_changes WHERE blamed = 'steps'
