-- Checks: A real load fails or gives a stub, and no other finding says why for that release.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Go by the error's text, or stay with a release under which it works.
SELECT
    input_id,
    release,
    checked_if(outcome IS NOT NULL, outcome != 'works' AND NOT is_explained AND refused_values = []) AS fires,
    fires AND outcome = 'fails' AS breaks,
    'under ' || transformers || ': ' || problem AS message,
    [seen(NULL, transformers, problem, 'it works')] AS evidence
FROM (SELECT *, if(outcome = 'stub', loaded_class || ' has no vocabulary', error) AS problem FROM real_loads)
