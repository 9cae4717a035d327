-- Checks: The class builds its model from merges.txt, and a line of it is not a pair of pieces that vocab.json
--   has. The file is cut short, damaged, or from another model.
-- Severity: error
-- Affects: 4.x, 5.x
-- Remedy: Copy merges.txt and vocab.json from the base model, or add its tokenizer.json.
WITH stopping AS (
    SELECT
        input_id,
        release,
        [
            merge FOR merge IN bad_merges
            IF 'merges.txt' IN vocabulary_files
            AND (merge.missing_piece IS NULL OR rejects.unknown_merge)
            AND CASE merge.place
                WHEN 'first' THEN rejects.bad_first_merge
                WHEN 'last' THEN rejects.bad_last_merge
                ELSE rejects.bad_merge
            END
        ] AS merges
    FROM loads
)

SELECT
    input_id,
    release,
    merges != [] AS fires,
    fires AS breaks,
    concat(
        'line ', merges[1].line, ' of merges.txt is "', merges[1].text, '", ',
        coalesce('and the vocabulary lacks ' || merges[1].missing_piece, 'which is not a pair')
    ) AS message,
    [seen('merges.txt', 'line ' || m.line, m.text, 'two pieces that join into a third') FOR m IN merges] AS evidence
FROM stopping
