-- Checks: The class builds a model of another type, or with other settings, than version 4 does, and texts get
--   other ids. It is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 5.x
-- Remedy: Use the release that the model was trained with. To get its ids under both, save the tokenizer from that
--   release and set tokenizer_class to PreTrainedTokenizerFast, which loads tokenizer.json as it stands. Where
--   the model type picks the class all the same, as qwen2 does, load it with that class and not AutoTokenizer.
-- Fix: safe
SELECT input_id, release, fires, severity, fix, message, evidence FROM release_differences WHERE cause = 'model'
