-- Checks: added_tokens.json has tokens that no other file has. It is not read beside an
--   added_tokens_decoder, so they are dropped. It is an error, with a safe fix, if they are just the tokens that
--   the model's last embedding rows are for.
-- Severity: warning
-- Affects: 4.34 and later, 5.x
-- Remedy: List the tokens in added_tokens_decoder, with the same ids. added_tokens.json may be the only record
--   of them, so keep it unless the model has no rows for them, or you know that it was trained without them.
-- Fix: unsafe
WITH dropped AS (
    SELECT
        *,
        list_sort([c.written_id FOR c IN tokens_only_in_added_tokens]) AS ids,
        -- A load gives them the next free ids, whatever ids they are listed with.
        ids[1] = highest_id + 1 AND list_unique(ids) = len(ids) AND len(ids) = ids[-1] - highest_id AS keep_their_ids,
        coalesce(keep_their_ids AND ids[-1] = model_vocab_size - 1, false) AS fill_the_rows
    FROM facts
)

SELECT
    input_id,
    tokens_only_in_added_tokens != [] AS fires,
    if(fill_the_rows, 'error', 'warning') AS severity,
    CASE
        WHEN fill_the_rows THEN 'safe'
        WHEN NOT keep_their_ids OR ids[-1] >= model_vocab_size THEN NULL
        ELSE 'unsafe'
    END AS fix,
    concat('only added_tokens.json has ', some_of([c.token FOR c IN tokens_only_in_added_tokens])) AS message,
    [seen(c.file, c.token, c.written_id, 'an entry in added_tokens_decoder') FOR c IN tokens_only_in_added_tokens]
        AS evidence
FROM dropped
