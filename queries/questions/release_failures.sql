-- Question: Under which profiled releases do tokenizers fail, load as a stub, or have no known outcome?
-- Grain: a release and an outcome other than works
-- Chapter: compatibility
-- Order: 6
-- Population: repos with a surveyed tokenizer
-- Finding: Commonest trouble: {answer} ({share} of repos)
-- Note: This counts every failure, also where it is only predicted and where the tokenizer failed before too. A repo
--   breaks in the upgrade only if real loads show it working before and not after, so that list is another.
-- Empty: Every tokenizer works under every profiled release.
-- Absent: unknown under .*
WITH trouble AS (
    SELECT concat(coalesce(outcome, 'unknown'), ' under ', release) AS answer, input_key
    FROM input_outcomes
    SEMI JOIN releases USING (release)
    WHERE outcome IS DISTINCT FROM 'works'
),

answers AS (
    SELECT answer, input_key FROM counted_inputs LEFT JOIN trouble USING (input_key)
)

FROM input_shares('answers')
ORDER BY repos DESC, answer
