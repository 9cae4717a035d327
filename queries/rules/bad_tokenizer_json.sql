-- Checks: tokenizer.json is valid JSON that the tokenizers library refuses: a merge or unk_id points outside the
--   vocabulary, as after cutting it down, or the format's version is unknown. A Hub crawl that reads only the
--   file's ends sees only the last of these.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Remove the merges whose pieces are gone and correct unk_id, or copy the file from the base model.
SELECT
    input_id,
    release,
    json_faults != [] AND checked_if(doubt IS NULL, 'tokenizer.json' IN vocabulary_files) AS fires,
    fires AS breaks,
    some_of([concat(fault.key, ' holds ', fault.found, ', not ', fault.expected) FOR fault IN json_faults]) AS message,
    json_faults AS evidence
FROM loads
