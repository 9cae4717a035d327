-- Makes today's tables from those of export format 1, which are given with the prefix `old_`.
CREATE VIEW tokenizer_folders AS SELECT * RENAME (placement_key AS folder_key) FROM old_placements;

CREATE VIEW crawled AS SELECT * RENAME (placement_key AS folder_key) FROM old_crawled;

CREATE VIEW input_examples AS SELECT * RENAME (placement_key AS folder_key) FROM old_input_examples;

-- These may quote whole paths from other machines.
CREATE VIEW inputs AS
SELECT
    * REPLACE ([struct_update(s, path := without_paths(s.path)) FOR s IN saved_paths] AS saved_paths),
    predicted AS outcomes
FROM old_inputs;

CREATE VIEW predictions AS SELECT * REPLACE (without_paths(reason) AS reason) FROM old_predictions;

CREATE VIEW rule_results AS
SELECT * REPLACE (
    if(code = 'STALE_PATH', without_paths(message), message) AS message,
    if(code = 'STALE_PATH', [struct_update(e, found := without_paths(e.found)) FOR e IN evidence], evidence) AS evidence
)
FROM old_rule_results;
