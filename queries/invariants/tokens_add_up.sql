-- Holds: An input has as many tokens as its facts count
SELECT input_key, added_token_count AS expected, coalesce(held, 0) AS found
FROM inputs
LEFT JOIN (SELECT token_set_id, count(*) AS held FROM token_sets GROUP BY token_set_id) USING (token_set_id)
WHERE found != expected
