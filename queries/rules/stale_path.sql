-- Checks: tokenizer_config.json holds a tokenizer_file or vocab_file from the machine that saved it, and
--   version 4 follows it instead of the file at hand.
-- Severity: error
-- Affects: 4.x
-- Remedy: Delete the key from tokenizer_config.json.
-- Fix: safe
WITH followed AS (
    SELECT
        *,
        [
            saved FOR saved IN saved_paths IF CASE
                WHEN saved.key != 'tokenizer_file' THEN rejects.stale_vocabulary_path AND NOT is_single_file
                    AND (saved.key = 'vocab_file' OR 'merges.txt' IN vocabulary_files)
                WHEN saved.path = 'null' THEN has_tokenizer_json AND vocabulary_fault = 'missing file'
                ELSE has_tokenizer_json AND rejects.stale_tokenizer_file
            END
        ] AS stale
    FROM loads
)

SELECT
    input_id,
    release,
    checked_if(
        has_tokenizer_config IS NOT NULL AND (saved_paths = [] OR NOT is_single_file AND doubt IS NULL), stale != []
    ) AS fires,
    fires AS breaks,
    some_of([saved.key || ' is ' || saved.path FOR saved IN stale]) AS message,
    [seen('tokenizer_config.json', saved.key, saved.path, 'no such key') FOR saved IN stale] AS evidence
FROM followed
