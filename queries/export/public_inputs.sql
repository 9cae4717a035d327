-- Stands in for keep/2_inputs.sql when a crawl's tables are made again without its `withheld_repos`.
-- Inputs are numbered anew, since a gap would show where one was.
CREATE TABLE crawl_repos AS
SELECT repos.* REPLACE (
    if(lower(base_model) IN (SELECT lower(repo_id) FROM withheld_repos WHERE is_left_out), NULL, base_model) AS base_model,
    -- A gated repo is as a crawl with no token finds it.
    if(withheld_repos.repo_id IS NULL, status, 'gated') AS status,
    if(withheld_repos.repo_id IS NULL, reason, 'access has to be requested') AS reason
)
FROM main.crawl_repos AS repos
LEFT JOIN withheld_repos USING (repo_id)
WHERE is_left_out IS NOT true;

CREATE TEMPORARY TABLE public_folders AS
FROM (
    SELECT repo_id, subfolder, is_copy, input_key FROM main.tokenizer_folders
    UNION ALL
    SELECT repo_id, subfolder, false, input_key FROM main.bare_models
)
ANTI JOIN withheld_repos USING (repo_id);

CREATE TEMPORARY TABLE public_keys AS
SELECT input_key, row_number() OVER (ORDER BY input_key)::INTEGER AS new_key, NOT bool_and(is_copy) AS has_original
FROM public_folders
GROUP BY input_key;

CREATE TEMPORARY TABLE folder_inputs AS
SELECT repo_id, subfolder, is_copy, new_key AS input_key FROM public_folders JOIN public_keys USING (input_key);

CREATE TABLE inputs AS
SELECT whole.* REPLACE (
    new_key AS input_key,
    dense_rank() OVER (ORDER BY tokenizer_key)::INTEGER AS tokenizer_key,
    has_tokenizer AND has_original AS is_candidate
)
FROM main.inputs AS whole
JOIN public_keys USING (input_key);

-- A finding under a checkout or an environment can quote unreleased code, as their errors in verified.sql can.
CREATE TABLE rule_results AS
WITH unreleased AS (
    SELECT DISTINCT input_key, code, true AS is_unreleased
    FROM main.rule_results
    JOIN main.input_observations USING (input_key)
    WHERE release_version(transformers) IS NULL AND contains(message, transformers)
)

SELECT whole.* REPLACE (
    new_key AS input_key,
    if(is_unreleased, 'under a build that is no release; left out of the export', message) AS message,
    if(is_unreleased, [], evidence) AS evidence
)
FROM main.rule_results AS whole
JOIN public_keys USING (input_key)
LEFT JOIN unreleased USING (input_key, code);

CREATE TABLE predictions AS
SELECT whole.* REPLACE (new_key AS input_key) FROM main.predictions AS whole JOIN public_keys USING (input_key);

CREATE TABLE token_sets AS FROM main.token_sets SEMI JOIN exported.inputs USING (token_set_id);
CREATE TABLE tag_names AS FROM main.tag_names SEMI JOIN exported.inputs USING (token_set_id);
CREATE TABLE near_duplicate_names AS FROM main.near_duplicate_names SEMI JOIN exported.inputs USING (token_set_id);
