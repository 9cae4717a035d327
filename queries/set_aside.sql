-- The folders whose input, one of `set_aside_inputs`, breaks an invariant. They are in no other table.
CREATE TABLE set_aside AS
WITH marked AS (
    SELECT repo_id, subfolder, reason
    FROM stored_folders
    JOIN known_filesets USING (fileset_id)
    JOIN set_aside_inputs USING (input_id)
),

sizes AS (SELECT repo_id, count(*) AS folders FROM stored_folders SEMI JOIN marked USING (repo_id) GROUP BY repo_id)

SELECT marked.*, count(*) OVER (PARTITION BY repo_id) = folders AS is_whole_repo FROM marked JOIN sizes USING (repo_id);
