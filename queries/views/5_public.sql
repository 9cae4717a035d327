-- The public views. A released column is never removed or renamed.
-- docs/columns.md is written from the comments. A column without one has the meaning of the fact, or of the
-- earlier column, with its name.

-- One row for each repo that the crawl considered.
CREATE VIEW repos AS
SELECT
    repo_id, -- The repo's id, or the path of a local input
    revision, -- The commit that was read
    downloads, -- The Hub's count for the last 30 days
    status, -- `ok`, `no_tokenizer`, `gated`, `disabled`, `gone`, `failed`, `too_large`, `lost_file` if the Hub
    --   names a file that its storage does not serve, `unreadable` for a loose local file, or
    --   [`set_aside`](data.md#damage)
    concat_ws('; ', reason, damage) AS reason, -- Why it has that status, with any damaged files
    if(found_by = 'path', NULL, owner_of(repo_id)) AS owner, -- The part of `repo_id` before the slash; null for a local folder
    found_by, -- `tag NAME`, `listing`, `pipeline folder`, `spiece.model`, `tokenizer only`, `base model`, `name`,
    --   `unlisted files`, `named`, `reference list`, `path` or `constructed`
    creation_time(created_at) AS created_at, -- When the repo was created, as the Hub lists it
    license, -- As the Hub lists it
    base_model, -- The base that the repo declares
    task, -- As the Hub's tags give it, such as `translation`
    is_private, -- Only a token shows such a repo. Null for a model in a cache, which does not record it
    is_gated -- Access has to be requested. Null before store format 5
FROM crawl_repos
LEFT JOIN damaged_repos USING (repo_id);

-- One row for each folder that holds a tokenizer. The key is `repo_id` and `subfolder`.
CREATE VIEW tokenizers AS
SELECT
    repo_id,
    subfolder, -- The folder in the repo; empty at the root and for local input
    family, extra_ids, sentinel_count, sentinel_order, sentinel_0_id, tag_pair_count,
    loads_v4, -- Whether `AutoTokenizer` loads it under 4.57, if only as a stub: by a real load, or else predicted
    loads_v5, -- The same under the newest profiled release of version 5
    verified_v4, -- Whether it really loaded under the newest 4.57 release that was tried
    verified_v5, -- The same for version 5
    ids_change, -- [How far the ids change](verify.md#how-much-it-matters) from `compared_before` to `compared_after`:
    --   `none`, `ties`, `edge cases` or `ordinary text`. Null unless real loads show that it works under both
    ids_change_basis, -- `verified` by real loads; in an export of format 1, also `predicted`
    ids_change_reason, -- Why `ids_change` is null
    builds.before AS compared_before, -- The exact version of the earlier build
    builds.after AS compared_after, -- The exact version of the later build
    finding_codes, -- The codes in `findings`
    revision, if(owner_key IS NULL, NULL, owner_of(repo_id)) AS owner, downloads, created_at,
    is_copy, -- A training checkpoint that shares leave out
    is_counted, -- In the report's population: no copy, and of a family that the crawl asked for
    tokenizer_id, variant_id, vocabulary_id, schema_id,
    variant, tokenizer_class, model_type, save_era, files, repairs, is_adapter,
    sentinel_first_id, sentinel_last_id, sentinel_list_order, sentinel_id_source, tokens_after_sentinels,
    added_token_count, vocabulary_size, highest_id, model_vocab_size,
    schema_family, -- Donut only: [the family](tags.md#schema-families) of its fields
    fields, class_tokens, task_prompt, task_prompt_basis,
    legacy, model_max_length, truncation_length, has_padding, config_keys,
    tokenizer_model, normalizer, pre_tokenizer, split_regexes, post_processor, decoder, chat_template_id, pipeline_kind
FROM described_folders
JOIN input_upgrades USING (input_key)
LEFT JOIN compared_builds AS builds ON true
LEFT JOIN verified_verdicts USING (input_key)
LEFT JOIN (SELECT *, 'donut' AS family FROM schema_groups) USING (schema_id, family);

-- One row for each tokenizer and release. A folder that has a model config and no tokenizer has rows here too,
--   and none in `tokenizers`.
CREATE VIEW outcomes AS
SELECT
    repo_id, subfolder,
    release, -- A release of transformers that has a profile, such as `4.57`, or under which it was loaded
    outcome, -- `works`; `stub` if it loads with at most five tokens that are not added tokens; `fails`; or null
    basis, -- `predicted` from the files, or `verified` by a real load
    reason, -- Why it fails, is a stub or cannot be told; null if it works
    transformers -- The exact version that was loaded, or profiled
FROM (SELECT repo_id, subfolder, input_key FROM tokenizer_folders UNION ALL SELECT repo_id, subfolder, input_key FROM bare_models)
JOIN input_outcomes USING (input_key);

-- One row for each token that a file adds or names, or that the loader adds.
CREATE VIEW tokens AS
SELECT
    repo_id, subfolder, token, token_id, own.kind, written_id, own.style, own.name, own.is_paired, is_special, is_normalized,
    if(purpose IS NULL AND has_base, false, custom.is_custom) AS is_custom, -- It is not in [the base](tags.md#bases). Null
    --   where no base is known
    purpose -- [What it is for](tags.md#purposes), if it is custom. With no known base, tokens other than core tokens and
    --   sentinels have one too
FROM described_folders
JOIN token_sets AS own USING (token_set_id)
LEFT JOIN custom_tokens AS custom USING (custom_key, token);

-- One row for each tokenizer and [rule](rules.md) that fired.
CREATE VIEW findings AS
SELECT
    repo_id, subfolder,
    code, -- The rule
    severity, -- `error`, `warning` or `info`
    message, -- The offending values
    breaks_v4, -- Whether it stops the load under 4.57
    breaks_v5, -- Whether it stops the load under the newest profile of version 5
    origin, -- `inherited` if the base has it too, `introduced`, `unknown` or `no base`
    breaks, -- The releases under which it stops the load
    evidence, -- Up to 20 places of the fault: the `file`, the `key` or token in it, what was `found` and what was
    --   `expected`. A null `found` means that it is absent
    fix -- `safe` or `unsafe` if [`tokcensus fix`](fix.md) knows an edit for it
FROM folder_findings;

-- One row for each tokenizer and rule whose input was not at hand.
CREATE VIEW unchecked AS
SELECT repo_id, subfolder, code FROM tokenizer_folders JOIN rule_results USING (input_key) WHERE fires IS NULL;

-- One row for each tokenizer.
CREATE VIEW lineage AS
SELECT
    own.repo_id, own.subfolder,
    base.repo_id AS base_repo_id, -- The repo of [its base](tags.md#bases), which need not be in the crawl
    base.subfolder AS base_subfolder, -- That tokenizer's folder
    base_basis AS basis, -- `declared base model`, `stock tokenizer`, `is a stock tokenizer` or `unknown`. An export in
    --   format 1 also has `same vocabulary` and `oldest of its vocabulary`
    unread_base -- A base that it declares and that is missing, gated, circular or was not fetched
FROM tokenizer_folders AS own
LEFT JOIN base_folders AS base USING (base_key);

-- One row for each tag or marker of a tokenizer, and for a T5's `extra_ids`, sentinel count and sentinel order.
CREATE VIEW origins AS
SELECT
    repo_id, subfolder,
    trait, -- `extra_ids`, `sentinel count`, `sentinel order` or `tag`
    value, -- The number, the order or the token
    origin, -- [`inherited`, `introduced` or `unknown`](tags.md#origins)
    if(origin = 'introduced', repo_id, inherited_from) AS introduced_by -- The repo itself, or the furthest known ancestor from which the trait came down
FROM keyed_folders
JOIN key_origins USING (origin_key);

-- One row for each tokenizer and build of transformers under which it, or one that loads alike, was tried.
CREATE VIEW verified AS
SELECT
    repo_id, subfolder,
    transformers, -- The build; a checkout's version ends in a hash of its source
    outcome, -- `loads`, `fails`, `crash`, `timeout`, `memory`, `not_fetched`, or `unknown` if it needs a missing
    --   package or remote code, or a file is a Git LFS pointer
    loads, -- Whether it loaded; the last four outcomes give null
    inputs.predicted[release_of(transformers)] != 'fails' AS predicted, -- Whether it was predicted to load; null for a
    --   release that has no profile
    error, -- The message of a load that did not succeed, or what could not be compared of one that did
    loaded_class, -- The class that `AutoTokenizer` returned
    sentinel_ids, -- A JSON object from each sentinel to its id
    tag_ids, -- A JSON object from each tag to its id
    encodings, -- A JSON object from each built-in text to its ids
    decodings, -- A JSON object from each built-in text to what those ids decode to
    pipeline -- A JSON object from each part of the loaded pipeline to the types of its steps
FROM tokenizer_folders
JOIN inputs USING (input_key)
JOIN input_observations USING (input_key)
LEFT JOIN observation_texts USING (observation_id);

-- One row for each tokenizer and release of [the timeline](verify.md#in-a-crawl). A tokenizer that its loads have not
--   reached has no rows.
CREATE VIEW timeline AS
SELECT
    repo_id, subfolder,
    transformers, -- The exact version
    verdict, -- [The verdict](verify.md#what-is-compared) from `compared_before` to this release
    ids_change, -- [How far the ids change](verify.md#how-much-it-matters) from `compared_before` to this release
    cause, -- The parts that explain the first difference; or why it broke, fails or was not compared
    before AS compared_before, -- The first release of the timeline
    position -- The release's place in the timeline, from 1. Sort by this, since 5.10 comes before 5.2 as text
FROM tokenizer_folders
JOIN input_timeline USING (input_key);

-- One row for each [change](commands.md#diff) since an earlier crawl. That is the first of these that exists: for a
--   crawl by `periodic`, the last one reported; the last complete crawl of the same scope; for a census, the last
--   narrower census; the previous crawl.
CREATE VIEW changes AS
SELECT
    repo_id,
    subfolder, -- Null unless a tokenizer was edited
    change, -- The kind of change
    detail, -- A description
    downloads,
    facts -- The facts that differ
FROM kept_changes;

-- One row for each crawl in the store.
CREATE VIEW snapshots AS
SELECT
    snapshot_id, -- The crawl's id
    sequence, -- Its place in order
    started_at::TIMESTAMP AS started_at, -- When it began, in UTC
    finished_at::TIMESTAMP AS finished_at, -- When it ended, in UTC
    endpoint, -- The Hub that it read
    scope_id, -- Equal for crawls that can be compared
    kind, -- `census`, `top`, `sample`, `named`, `local` or `constructed`
    population, -- How the repos were drawn, in words
    repo_count, -- How many repos it considered
    is_complete, -- It covered all that it was asked to
    is_listing_finished, -- Its listing came to an end
    incomplete_reason, -- Why it is not complete
    caveats, -- Sentences that qualify its figures, such as an accepted collapse
    discovery, -- `tags` or `complete`, for a listing
    skips_config, -- It ran with `--no-config`
    api_requests, -- Requests to the api, summed over resumes. Counts are null for local input and in format 1
    resolver_requests, -- Requests to the Hub for files
    cdn_requests, -- Requests to the storage that the Hub redirects to
    rate_limited_requests, -- Requests that were answered with 429
    api_units, -- How far the Hub's api quota fell meanwhile, whoever else shared it; null if it reported none
    resolver_units -- The same for the quota on files
FROM manifests;
