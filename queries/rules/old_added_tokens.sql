-- Checks: added_tokens.json does not number on from the end of the vocabulary. Every later slow save is
--   like this.
-- Severity: info
-- Affects: 4.33 and earlier
-- Remedy: Nothing, unless old releases must load it; then remove the tokens that the vocabulary already
--   holds.
SELECT
    profile_id,
    out_of_step_added_tokens != '' AS fires,
    concat('added_tokens.json has ', out_of_step_added_tokens) AS message
FROM facts
