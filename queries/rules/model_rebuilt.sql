-- Checks: Real loads give other ids, since the later build makes a model of another type, or with other settings.
--   It is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 5.x
-- Remedy: Freeze the pipeline of the release that the model was trained with into tokenizer.json, under the class
--   PreTrainedTokenizerFast. Where the model type picks another class all the same, as qwen2 does, load it with
--   PreTrainedTokenizerFast and not AutoTokenizer.
-- Fix: safe
SELECT input_id, fires, severity, fix, message, evidence FROM id_changes WHERE blamed = 'model'
