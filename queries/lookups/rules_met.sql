-- Question: Which rules fired in this crawl, or could not be checked?
-- Grain: a rule
SELECT code, bool_or(fires AND is_candidate) AS has_fired FROM rule_results JOIN inputs USING (input_key) GROUP BY code
