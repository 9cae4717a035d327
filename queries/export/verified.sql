-- The results of `verify` that speak for an exported tokenizer. A store holds those of other crawls too.
CREATE TABLE exported.crawl_folders AS
SELECT repo_id, subfolder, fileset_id, is_copy FROM main.crawl_folders ANTI JOIN withheld_repos USING (repo_id);

CREATE TABLE exported.verified_variants AS
FROM verified_variants
WHERE variant_id IN (SELECT variant_id FROM exported.inputs) OR read_files_id IN (SELECT read_files_id FROM exported.inputs);

-- An error of a checkout or an environment can quote the user's paths and unreleased code.
CREATE TABLE exported.verifications AS
SELECT * REPLACE (
    if(release_version(transformers) IS NULL AND error IS NOT NULL, 'left out of the export', error) AS error,
    NULL::VARCHAR AS texts_id
)
FROM main.verifications
SEMI JOIN exported.verified_variants USING (fileset_id)
WHERE repo_id IS NULL OR repo_id IN (SELECT repo_id FROM exported.crawl_folders);

-- A comparison on the user's own texts quotes them. Those with other builds than releases are in no view.
CREATE TABLE exported.comparisons AS
FROM main.comparisons
SEMI JOIN exported.verified_variants USING (fileset_id)
WHERE texts_id IS NULL AND is_reported(before) AND is_reported(after)
    AND (repo_id IS NULL OR repo_id IN (SELECT repo_id FROM exported.crawl_folders));
