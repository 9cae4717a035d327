-- Holds: Every outcome but "works" has a reason
SELECT input_key, release FROM predictions WHERE outcome IS DISTINCT FROM 'works' AND reason IS NULL
