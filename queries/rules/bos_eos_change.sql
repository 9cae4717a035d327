-- Checks: In real loads, the tokens around every text differ between the builds, since one takes them from the
--   post-processor and the other from the class or the config: a BOS is missing or new, or the EOS has another id.
--   If only a pair of texts gets other ids, it is a warning for a model that takes pairs, and else information.
-- Severity: error
-- Affects: 5.x
-- Remedy: Find out which tokens the model was trained with. Put those in the post-processor of tokenizer.json,
--   and name the same ones as bos_token and eos_token. Version 5 ignores add_bos_token beside tokenizer.json.
-- Fix: safe
SELECT input_id, fires, severity, fix, message, evidence FROM id_changes WHERE blamed = 'post-processor'
