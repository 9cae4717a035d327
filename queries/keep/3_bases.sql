-- Finds each tokenizer's base: the declared one, else the stock tokenizer with its vocabulary.

-- Every tokenizer at hand: those of the crawl, and those of the bases that were fetched for it.
CREATE TEMPORARY TABLE tokenizers_at_hand AS
WITH held AS (
    SELECT repo_id, subfolder, is_copy, input_key, fileset_id, base_model, found_by = 'path' AS is_local, task
    FROM folder_inputs
    JOIN crawl_folders USING (repo_id, subfolder, is_copy)
    JOIN crawl_repos USING (repo_id)
    UNION ALL
    SELECT DISTINCT ON (repo_id, subfolder) repo_id, subfolder, is_copy, NULL, fileset_id, base_model, false, task
    FROM fetched_folders
    JOIN fetched_repos USING (repo_id)
    ANTI JOIN crawl_repos USING (repo_id)
)

SELECT
    hash(repo_id, subfolder) AS own_key,
    repo_id, subfolder, is_copy, input_key, input_id, is_local, task, family, variant, vocabulary_id, token_set_id,
    [name FOR name IN [base_model] IF regexp_full_match(name, '\w[\w.-]*(/[\w.-]+)?')] || declared_repos AS declared_repos,
    if(is_local, declared_siblings, []) AS declared_siblings
FROM held
JOIN known_filesets USING (fileset_id)
JOIN known_facts USING (input_id)
WHERE has_tokenizer;

-- One row for each name that a tokenizer declares, other than its own.
CREATE TEMPORARY TABLE declarations AS
FROM (
    SELECT own_key, repo_id, unnest(names) AS declared_name, generate_subscripts(names, 1) AS position, position > repos AS is_path
    FROM (SELECT *, declared_repos || declared_siblings AS names, len(declared_repos) AS repos FROM tokenizers_at_hand)
)
WHERE lower(declared_name) != lower(repo_id);

-- The tokenizers that can be a base. A stock tokenizer that is at hand takes the place of its entry in the list.
CREATE TEMPORARY TABLE possible_bases AS
WITH wanted AS (
    SELECT lower(declared_name) AS name FROM declarations
    UNION SELECT lower(repo_id) FROM fetched_repos
    UNION SELECT lower(repo_id) FROM stock_list
),

read AS (
    SELECT
        own_key AS base_key, own.repo_id, subfolder, is_local, own.input_key, input_id, facts.family, facts.variant,
        facts.vocabulary_id, piece_count, sentinel_count, sentinel_order,
        if(has_tokenizer_config IS NULL, NULL, coalesce(extra_ids, sentinel_count)) AS extra_ids,
        facts.token_set_id, trailing_pieces
    FROM tokenizers_at_hand AS own
    JOIN known_facts AS facts USING (input_id)
    WHERE lower(own.repo_id) IN (FROM wanted) AND NOT is_copy AND is_readable
        -- Against a base whose added tokens could not be read, all would look custom.
        AND NOT list_has_any([d.file FOR d IN damage], ['tokenizer_config.json', 'tokenizer.json', 'added_tokens.json'])
),

token_lists AS (
    SELECT token_set_id, list(token ORDER BY token) AS added FROM known_token_sets SEMI JOIN read USING (token_set_id) GROUP BY ALL
),

at_hand AS (
    SELECT
        read.* EXCLUDE (token_set_id, trailing_pieces),
        coalesce(added, []) || trailing_pieces AS tokens,
        if(subfolder = '' AND NOT is_local AND read.vocabulary_id IS NOT NULL, stock_list.position, NULL) AS stock_position
    FROM read
    LEFT JOIN token_lists USING (token_set_id)
    LEFT JOIN stock_list ON lower(stock_list.repo_id) = lower(read.repo_id)
)

FROM at_hand
UNION ALL BY NAME
SELECT
    hash(position) AS base_key, repo_id, '' AS subfolder, false AS is_local, family, variant, vocabulary_id, piece_count,
    sentinel_count, sentinel_order, extra_ids, tokens, position AS stock_position
FROM stock_list
WHERE vocabulary_id IS NOT NULL
    AND NOT EXISTS (FROM at_hand WHERE stock_position = position AND at_hand.vocabulary_id = stock_list.vocabulary_id);

-- The names by which each of those may be declared. The Hub ignores case, and its oldest models go without an owner too.
CREATE TEMPORARY TABLE base_names AS
WITH stock_names AS (
    SELECT position, unnest([repo_id] || also_in) AS name, name != repo_id AS is_other_repo FROM stock_list
),

names AS (
    SELECT lower(repo_id) AS name, base_key, input_id IS NULL AS is_entry, false AS is_other_repo FROM possible_bases
    UNION
    SELECT lower(found_by), base_key, false, false FROM fetched_repos JOIN possible_bases USING (repo_id) WHERE input_id IS NOT NULL
    UNION
    SELECT lower(unnest([name, split_part(name, '/', 2)])), base_key, true, is_other_repo
    FROM stock_names
    JOIN possible_bases ON stock_position = position
)

-- What was read under a name outranks what the list says of it.
FROM names QUALIFY is_entry = min(is_entry) OVER (PARTITION BY name);

-- For each `token_set_id` and `base_key` of `pairs`, a number that is lower the more alike their tokens are.
CREATE MACRO token_distances(pairs) AS TABLE
WITH base_tokens AS (
    SELECT token_set_id, base_key, unnest(tokens) AS token FROM query_table(pairs) JOIN possible_bases USING (base_key)
)

SELECT token_set_id, base_key, count(*) - 2 * count(own.kind) AS distance
FROM base_tokens
LEFT JOIN known_token_sets AS own USING (token_set_id, token)
GROUP BY token_set_id, base_key;

-- Of the stock tokenizers with its vocabulary, the one whose tokens are nearest. Whisper's English models have
-- GPT-2's vocabulary, so where the list knows a tokenizer's variant, no other variant can match.
CREATE TEMPORARY TABLE stock_matches AS
WITH stock AS (FROM possible_bases WHERE stock_position IS NOT NULL),

matches AS (
    SELECT own.*, base_key, stock_position,
        count(*) OVER (PARTITION BY vocabulary_id, own.variant, token_set_id) AS match_count
    FROM (SELECT DISTINCT vocabulary_id, variant, token_set_id FROM tokenizers_at_hand) AS own
    JOIN stock USING (vocabulary_id)
    WHERE own.variant = stock.variant OR own.variant NOT IN (SELECT variant FROM stock)
),

rivals AS (SELECT DISTINCT token_set_id, base_key FROM matches WHERE match_count > 1)

SELECT vocabulary_id, variant, token_set_id, arg_min(base_key, (distance, stock_position)) AS stock_key
FROM matches
LEFT JOIN token_distances('rivals') USING (token_set_id, base_key)
GROUP BY vocabulary_id, variant, token_set_id;

-- The first declared base that fits. A stock tokenizer has none, whatever it declares.
CREATE TEMPORARY TABLE declared_matches AS
WITH rivals AS (
    SELECT DISTINCT own.token_set_id, base_key
    FROM (FROM base_names QUALIFY count(*) OVER (PARTITION BY name) > 1)
    JOIN declarations ON name = lower(declared_name)
    JOIN tokenizers_at_hand AS own USING (own_key)
)

SELECT DISTINCT ON (own_key) own_key, base.base_key AS declared_key, position, is_other_repo
FROM declarations
JOIN tokenizers_at_hand AS own USING (own_key)
JOIN base_names ON name = lower(declared_name)
JOIN possible_bases AS base USING (base_key)
LEFT JOIN token_distances('rivals') AS nearness ON (nearness.token_set_id, nearness.base_key) = (own.token_set_id, base.base_key)
LEFT JOIN stock_matches ON (stock_matches.vocabulary_id, stock_matches.variant, stock_matches.token_set_id)
    = (own.vocabulary_id, own.variant, own.token_set_id),
LATERAL (SELECT own.vocabulary_id = base.vocabulary_id AS has_same_vocabulary)
WHERE (base.repo_id != own.repo_id OR base.input_id IS NULL)
    AND own_key NOT IN (SELECT base_key FROM possible_bases WHERE stock_position IS NOT NULL)
    -- A model may come from one repo and its tokenizer from another.
    AND (has_same_vocabulary OR base.family = own.family AND (has_same_vocabulary IS NULL OR stock_key IS NULL))
    AND (NOT is_path OR base.is_local AND has_same_vocabulary)
ORDER BY
    has_same_vocabulary IS false, position, has_same_vocabulary IS NULL, distance, base.subfolder != own.subfolder,
    base.variant != own.variant, base.subfolder, base.base_key;

CREATE TEMPORARY TABLE circular AS
WITH RECURSIVE ancestors AS (
    SELECT own_key, declared_key, 1 AS depth FROM declared_matches WHERE own_key IN (SELECT declared_key FROM declared_matches)
    UNION ALL
    SELECT ancestors.own_key, further.declared_key, depth + 1
    FROM ancestors
    JOIN declared_matches AS further ON further.own_key = ancestors.declared_key
    WHERE ancestors.own_key != ancestors.declared_key AND depth < most_ancestors()
)

SELECT own_key FROM ancestors WHERE own_key = declared_key;

-- One row for each tokenizer at hand.
CREATE TEMPORARY TABLE found_bases AS
WITH unread AS (
    SELECT own_key, min(position) AS unread_position, arg_min(declared_name, position) AS unread_name
    FROM declarations
    WHERE NOT is_path AND (lower(declared_name) NOT IN (SELECT name FROM base_names) OR own_key IN (FROM circular))
    GROUP BY own_key
),

stock AS (SELECT base_key AS own_key, true AS is_stock FROM possible_bases WHERE stock_position IS NOT NULL)

SELECT
    own_key, repo_id, subfolder, input_key, task,
    if(is_stock, NULL, coalesce(declared_key, stock_key)) AS base_key,
    CASE
        WHEN is_stock THEN 'is a stock tokenizer'
        WHEN NOT is_other_repo THEN 'declared base model'
        WHEN base_key IS NOT NULL THEN 'stock tokenizer'
        ELSE 'unknown'
    END AS base_basis,
    -- What it has beyond its base may then have come with this one.
    if(is_stock OR position < unread_position, NULL, unread_name) AS unread_base
FROM tokenizers_at_hand
LEFT JOIN (FROM declared_matches ANTI JOIN circular USING (own_key)) USING (own_key)
LEFT JOIN stock_matches USING (vocabulary_id, variant, token_set_id)
LEFT JOIN unread USING (own_key)
LEFT JOIN stock USING (own_key);

-- These are as long as the crawl, and would stay in memory.
DROP TABLE tokenizers_at_hand;
DROP TABLE declarations;
DROP TABLE declared_matches;
