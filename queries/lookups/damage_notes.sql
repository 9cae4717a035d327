-- Question: Which inputs were repaired, and which could not be read?
-- Grain: a note on one repo or file
SELECT location(repo_id, subfolder) AS input, unnest(repairs) AS note FROM described_folders
UNION ALL
SELECT location(repo_id, subfolder), describe_damage(damage) FROM described_folders WHERE damage != []
ORDER BY ALL
