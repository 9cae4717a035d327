-- Holds: Every finding has a message and evidence
SELECT input_key, code FROM rule_results WHERE fires AND (message IS NULL OR coalesce(len(evidence), 0) = 0)
