-- Question: Which is the newest release before the build $label that was loaded, or up to it if that is no release?
-- Grain: at most one row
SELECT transformers
FROM (SELECT transformers FROM input_observations UNION SELECT transformers FROM stored_observations)
WHERE release_version(transformers) < release_version(regexp_extract($label, '^\d+(\.\d+)+'))
    OR (release_version(transformers) IS NOT NULL AND starts_with($label, transformers || '+'))
ORDER BY release_version(transformers) DESC
LIMIT 1
