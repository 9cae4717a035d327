-- Question: Which release brought each regression, and which mended it?
-- Grain: a cause and its effect, with the releases between which it shows. A repo may have several
-- Chapter: compatibility
-- Order: 3
-- Population: repos whose timeline was observed
-- Finding: The widest regression, in {share} of the observed repos, came with {answer}
-- Empty: No regression was seen, or no tokenizer has been loaded under more than two releases.
WITH observed AS (
    FROM input_timeline SEMI JOIN counted_inputs USING (input_key) WHERE (SELECT count(*) FROM timeline_builds) > 2
),

faults AS (
    SELECT input_key, position, 'load' AS part, 'breaks' AS effect, left(cause, 160) AS cause, NULL AS detail
    FROM observed
    WHERE verdict = 'broken'
    UNION ALL
    SELECT input_key, position, part, 'changes ' || extent, part, if(cause = part, detail, NULL)
    FROM (
        SELECT input_key, position, found.*, unnest(string_split(found.cause, ', ')) AS part
        FROM (SELECT input_key, position, unnest(id_causes) AS found FROM observed)
    )
    WHERE part != 'model''s rounding'
),

-- Only a release under which the tokenizer works, and was compared, can show that a fault is gone.
sound AS (
    SELECT input_key, part, position AS mended
    FROM (SELECT DISTINCT input_key, part FROM faults)
    JOIN observed USING (input_key)
    ANTI JOIN faults USING (input_key, part, position)
    WHERE ids_change IS NOT NULL
),

runs AS (
    SELECT
        faults.input_key, min(position) AS brought, mended, max(effect) AS effect, arg_min(cause, position) AS cause,
        arg_min(detail, (position, detail)) AS detail
    FROM faults
    ASOF LEFT JOIN sound ON faults.input_key = sound.input_key AND faults.part = sound.part AND position < mended
    GROUP BY faults.input_key, faults.part, mended
),

named AS (
    SELECT
        input_key, effect, cause, detail, first.transformers AS brought_by, last.transformers AS mended_by,
        concat(
            brought_by,
            coalesce(
                ', mended in ' || mended_by,
                ', not mended by ' || (SELECT arg_max(transformers, position) FROM timeline_builds)
            ),
            ': ',
            if(effect = 'breaks', 'breaks with ' || cause, cause || ', on ' || replace(effect, 'changes ', ''))
        ) AS answer
    FROM runs
    JOIN timeline_builds AS first ON first.position = brought
    LEFT JOIN timeline_builds AS last ON last.position = mended
),

-- `detail` says what changed in that part, for the most tokenizers.
described AS (
    SELECT answer, effect, cause, brought_by, mended_by, mode(detail ORDER BY detail) AS detail FROM named GROUP BY ALL
),

answers AS (SELECT answer, input_key FROM (SELECT DISTINCT input_key FROM observed) LEFT JOIN named USING (input_key))

FROM input_shares('answers')
JOIN described USING (answer)
ORDER BY repos DESC, answer
