-- Question: Under each release of transformers, which repos break or get other ids?
-- Grain: a release and an effect, against the first release of the timeline. A repo counts by its worst tokenizer
-- Chapter: compatibility
-- Order: 2
-- Population: repos whose timeline was observed
-- Finding: From transformers {before} to {after}, {share} of the observed repos break or get other ids under some release
-- Focus: breaks or changes under some release
-- Empty: No tokenizer has been loaded under more than two releases. `crawl --verify 4.46..latest` does that.
-- Observed: observed_timelines
-- Plot: releases
-- With: regressions
-- Featured: yes
WITH worst AS (
    SELECT repo_key, owner_key, tokenizer_key, folder_key, downloads, transformers, effect
    FROM counted
    JOIN input_timeline USING (input_key)
    WHERE (SELECT count(*) FROM timeline_builds) > 2
    QUALIFY rank() OVER (
        PARTITION BY repo_key, position
        ORDER BY list_position([
            'breaks', 'changes ordinary text', 'changes edge cases', 'unknown', 'stays broken', 'starts to work',
            'differs by ties only', 'keeps its ids'
        ], effect)
    ) = 1
),

answers AS (
    SELECT transformers || ': ' || effect AS answer, * FROM worst
    UNION ALL
    SELECT 'breaks or changes under some release', * FROM worst WHERE regexp_matches(effect, '^(breaks|changes)')
)

SELECT
    shares.*,
    transformers,
    nullif(split_part(answer, ': ', 2), '') AS effect,
    position,
    (SELECT any_value(before) FROM timeline_builds) AS before,
    (SELECT arg_max(transformers, position) FROM timeline_builds) AS after
FROM shares('answers') AS shares
LEFT JOIN timeline_builds ON transformers = split_part(answer, ': ', 1)
ORDER BY regexp_matches(answer, '(^|: )(breaks|changes)') DESC, repos DESC, position NULLS FIRST, answer
