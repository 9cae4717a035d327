-- Checks: Real loads give other ids, and no part of the pipeline accounts for it: the class's own code differs,
--   or the tokenizers library, or the chat template that is loaded. It is weighed as STEPS_REBUILT is.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Run `tokcensus fix`, which tries settings and a frozen pipeline. If it finds no repair, stay with the
--   release that the model was trained with.
SELECT input_id, fires, severity, message, evidence FROM id_changes WHERE blamed = 'code'
