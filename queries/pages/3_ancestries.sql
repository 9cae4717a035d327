-- Numbers the records of origins and custom tokens. Those of one base are neighbours, so that they compress well.
-- `origin_key` differs each time that the files are parsed, and so cannot order them.
CREATE OR REPLACE TEMPORARY TABLE page_ancestries AS
SELECT (row_number() OVER (ORDER BY base_key, base_basis, first_folder) - 1)::INTEGER AS ancestry, *
FROM origin_keys
JOIN (SELECT origin_key, min(folder_key) AS first_folder FROM keyed_folders GROUP BY origin_key) USING (origin_key);
