-- The releases of the timeline: those that the crawl was run with, or else all that were compared with one earlier
-- release, whichever that has the most. Checkouts and other builds that are no release stay out.
CREATE TABLE timeline_builds AS
WITH candidates AS (
    SELECT getvariable('timeline_builds')[1] AS before, unnest(getvariable('timeline_builds')) AS transformers, true AS is_own
    UNION ALL
    SELECT DISTINCT before, after, false FROM folder_comparisons
),

by_first AS (
    SELECT before, is_own, list(transformers) AS builds
    FROM candidates
    WHERE release_version(before) <= release_version(transformers)
    GROUP BY before, is_own
    HAVING count(*) > 1
    ORDER BY is_own DESC, len(builds) DESC, before IN (SELECT before FROM compared_builds) DESC, release_version(before) DESC
    LIMIT 1
)

SELECT before, transformers, row_number() OVER (ORDER BY release_version(transformers))::INTEGER AS position
FROM (SELECT before, unnest(builds) AS transformers FROM by_first);

-- One row for each input and release of the timeline that was compared with the first.
CREATE TABLE input_timeline_loads AS
WITH chosen AS (
    SELECT input_key, before_id, after_id, compared_at
    FROM folder_comparisons
    SEMI JOIN timeline_builds AS builds ON (builds.before, builds.transformers) = (folder_comparisons.before, after)
    JOIN folder_inputs USING (repo_id, subfolder)
    QUALIFY row_number() OVER (PARTITION BY input_key, after ORDER BY compared_at DESC, after_id) = 1
)

SELECT DISTINCT ON (input_key, after)
    input_key,
    after AS transformers,
    verdict,
    ids_change,
    without_paths(cause) AS cause,
    -- Every part of the pipeline that gives a text other ids, which `cause` names only for the first difference.
    [
        {'cause': d.cause, 'detail': left(d.detail, 200), 'extent': d.extent}
        FOR d IN differences IF d.extent IN ('edge cases', 'ordinary text')
    ] AS id_causes
FROM chosen
JOIN stored_comparisons USING (before_id, after_id, compared_at);
