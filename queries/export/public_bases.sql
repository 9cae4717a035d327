-- Stands in for the scripts on bases in keep/. A tokenizer whose base is withheld gets no other in its place.
CREATE TEMPORARY TABLE withheld_bases AS SELECT base_key FROM main.base_folders SEMI JOIN withheld_repos USING (repo_id);

CREATE TEMPORARY TABLE folder_bases AS
SELECT
    repo_id,
    subfolder,
    if(is_withheld, NULL, base_key) AS base_key,
    if(is_withheld, 'unknown', base_basis) AS base_basis,
    if(is_withheld OR lower(unread_base) IN (SELECT lower(repo_id) FROM withheld_repos WHERE is_left_out), '(not shared)', unread_base)
        AS unread_base,
    if(is_withheld, NULL, custom_key) AS custom_key,
    has_base AND NOT is_withheld AS has_base
FROM (SELECT *, coalesce(base_key IN (FROM withheld_bases), false) AS is_withheld FROM main.tokenizer_folders)
ANTI JOIN withheld_repos USING (repo_id);

CREATE TABLE custom_tokens AS FROM main.custom_tokens SEMI JOIN folder_bases USING (custom_key);

-- Only the direct bases stay, which is all that the views read.
CREATE TABLE base_folders AS
SELECT * REPLACE (if(false, parent_key, NULL) AS parent_key) FROM main.base_folders SEMI JOIN folder_bases USING (base_key);

-- With no row here, a trait is traced to the base itself and no further.
CREATE TABLE base_traits AS
WITH RECURSIVE descendants AS (
    FROM withheld_bases UNION SELECT child.base_key FROM descendants JOIN main.base_folders AS child ON parent_key = descendants.base_key
)

FROM main.base_traits SEMI JOIN folder_bases USING (base_key) ANTI JOIN descendants USING (base_key);
