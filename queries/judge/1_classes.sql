-- Comparisons across releases, for the rules that tell one version's fault from a general one.
CREATE TEMPORARY TABLE across_releases AS
SELECT
    input_id,
    coalesce(min(major) FILTER (knows_declared_class) >= 5, false) AS came_with_version_5,
    bool_or(loaded_class IS NOT NULL AND NOT is_generic_class) AS has_a_class_of_its_own
FROM loads
JOIN releases USING (release)
GROUP BY input_id;
