-- Question: Which repos must not be shared? A private one is left out whole, and a gated one loses its files.
-- Grain: a repo that is private, may be so, or is gated and was read with a token
SELECT repo_id, is_private IS NOT false AND NOT $keeps_private AS is_left_out
FROM crawl_repos
WHERE is_left_out OR (is_gated AND status IN ('ok', 'no_tokenizer') AND NOT $keeps_gated)
