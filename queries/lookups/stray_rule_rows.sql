-- Question: Which rules gave a severity or a release that does not exist?
-- Grain: a row of a rule
SELECT code, severity, release
FROM rule_rows
WHERE coalesce(severity, '') NOT IN ('error', 'warning', 'info') OR release NOT IN (SELECT release FROM releases)
