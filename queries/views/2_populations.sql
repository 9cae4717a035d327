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
        WHEN has_hidden_base THEN 'unknown'
        WHEN base_key IS NULL THEN 'no base'
        WHEN in_base.code IS NULL THEN 'introduced'
        WHEN in_base.fires THEN 'inherited'
        ELSE 'unknown'
    END AS origin
FROM tokenizer_folders AS own
JOIN input_findings AS finding USING (input_key)
LEFT JOIN rule_results AS in_base ON in_base.input_key = base_input_key AND in_base.code = finding.code;

-- The traits that `yearly_traits` counts.
CREATE VIEW input_traits AS
SELECT input_key, unnest(list_filter([
    if(family = 't5' AND sentinel_order = 'reversed', 'reversed sentinels', NULL),
    if(tag_pair_count > 0, 'paired tags', NULL),
    if(NOT loads_under(predicted, 4), 'a predicted failure on 4.57', NULL),
    if(NOT loads_under(predicted, 5), 'a predicted failure on 5', NULL)
], lambda name: name IS NOT NULL)) AS trait
FROM counted_inputs;

-- These two need other crawls, so they are replaced only once a query names them.
CREATE VIEW kept_changes AS
SELECT
    NULL::VARCHAR AS repo_id, NULL::VARCHAR AS subfolder, NULL::VARCHAR AS change, NULL::VARCHAR AS detail,
    NULL::BIGINT AS downloads, NULL::STRUCT(fact VARCHAR, old VARCHAR, new VARCHAR)[] AS facts
WHERE CASE WHEN getvariable('has_previous') THEN error('name the view `changes` in the query itself') END;

CREATE VIEW crawl_traits AS SELECT NULL::VARCHAR AS snapshot_id, * FROM yearly_traits WHERE false;
