-- The populations that questions draw on. The views of this folder run over one crawl's kept tables.

CREATE VIEW judged_inputs AS
SELECT * EXCLUDE (outcomes), loads_under(outcomes, 4) AS loads_v4, loads_under(outcomes, 5) AS loads_v5 FROM inputs;

-- One row for each tokenizer: all of them, all but checkpoint copies, and those of a surveyed family.
CREATE VIEW described_folders AS
SELECT tokenizer_folders.*, judged_inputs.* EXCLUDE (input_key, tokenizer_key) FROM tokenizer_folders JOIN judged_inputs USING (input_key);
CREATE VIEW candidates AS FROM described_folders WHERE NOT is_copy;
CREATE VIEW counted AS FROM described_folders WHERE is_counted;

-- The last two again, with one row for each distinct input.
CREATE VIEW candidate_inputs AS FROM judged_inputs WHERE is_candidate;
CREATE VIEW counted_inputs AS FROM candidate_inputs WHERE is_surveyed;

CREATE VIEW input_findings AS
SELECT
    * EXCLUDE (fires),
    breaks_under(breaks, may_break, 4) AS breaks_v4,
    breaks_under(breaks, may_break, 5) AS breaks_v5
FROM rule_results
WHERE fires;

CREATE VIEW folder_findings AS
SELECT
    own.*,
    finding.* EXCLUDE (input_key),
    CASE
        WHEN code IN base.fired_codes THEN 'inherited'
        WHEN unread_base IS NOT NULL THEN 'unknown'
        WHEN own.base_key IS NULL THEN 'no base'
        WHEN base.fired_codes IS NULL OR code IN base.unchecked_codes THEN 'unknown'
        ELSE 'introduced'
    END AS origin
FROM tokenizer_folders AS own
JOIN input_findings AS finding USING (input_key)
LEFT JOIN base_folders AS base ON base.base_key = own.base_key;

-- One row for each tokenizer and trait that `yearly_traits` counts it for.
CREATE VIEW folders_with_traits AS
SELECT year, repo_key, folder_key, trait_label(trait, before, after) AS trait
FROM (
    UNPIVOT (FROM tracked_traits('tokenizer_folders')) ON COLUMNS(* EXCLUDE (year, repo_key, folder_key)) INTO NAME trait VALUE has_trait
)
LEFT JOIN compared_builds ON true
WHERE has_trait;

-- These two need other crawls, so they are replaced only once a query names them.
CREATE VIEW kept_changes AS
SELECT
    NULL::VARCHAR AS repo_id, NULL::VARCHAR AS subfolder, NULL::VARCHAR AS change, NULL::VARCHAR AS detail,
    NULL::BIGINT AS downloads, NULL::STRUCT(fact VARCHAR, old VARCHAR, new VARCHAR)[] AS facts,
    NULL::INTEGER[] AS tokenizer_keys
WHERE CASE WHEN getvariable('has_previous') THEN error('name the view `changes` in the query itself') END;

CREATE VIEW crawl_traits AS SELECT NULL::VARCHAR AS snapshot_id, * FROM yearly_traits WHERE false;
