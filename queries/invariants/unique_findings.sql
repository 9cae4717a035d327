-- Holds: A rule has at most one result for an input
SELECT input_key, code FROM rule_results GROUP BY input_key, code HAVING count(*) > 1
