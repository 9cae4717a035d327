-- Checks: The post-processor of tokenizer.json gives a token another id than the vocabulary does, or names one
--   that is not there, so every input gets the wrong token. It is a warning if only the name is out of date, and
--   information if the class builds a post-processor of its own, so that only other libraries are affected.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Correct the post-processor's tokens and ids, unless the model was trained with those written.
-- Fix: unsafe
SELECT
    input_id,
    release,
    stale_template_ids != [] AS fires,
    CASE
        WHEN 'post_processor' NOT IN kept_parts THEN 'info'
        WHEN [s FOR s IN stale_template_ids IF NOT s.is_renamed] = [] THEN 'warning'
        ELSE 'error'
    END AS severity,
    if([s FOR s IN stale_template_ids IF s.token_id IS NULL] = [], 'unsafe', NULL) AS fix,
    'the post-processor adds ' || some_of([
        concat(
            s.token, coalesce(' as id ' || s.written_id, ' with no id'), ' (' || s.written_token || ')',
            coalesce(' but its id is ' || s.token_id, ' but the vocabulary lacks it')
        ) FOR s IN stale_template_ids
    ]) AS message,
    [
        seen('tokenizer.json', s.token, s.written_id, coalesce(s.token_id::VARCHAR, 'a known token'))
        FOR s IN stale_template_ids
    ] AS evidence
FROM loads
