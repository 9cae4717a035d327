-- Checks: tokenizer.json is valid JSON that the tokenizers library refuses: a merge or unk_id points outside the
--   vocabulary, as after cutting it down, or a step or the format's version is unknown.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Correct the value, such as by removing the merges whose pieces are gone, or copy the file from the base model.
SELECT
    input_id,
    release,
    faults != [] AND checked_if(doubt IS NULL, 'tokenizer.json' IN vocabulary_files) AS fires,
    fires AS breaks,
    some_of([concat(fault.key, ' holds ', fault.found, ', not ', fault.expected) FOR fault IN faults]) AS message,
    faults AS evidence
FROM (SELECT *, json_faults || coalesce(refused_steps, []) AS faults FROM loads)
