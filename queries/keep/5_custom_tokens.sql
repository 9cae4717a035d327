-- Holds each tokenizer's tokens against its base's, once for all that have the same tokens, base and task.
CREATE TEMPORARY TABLE comparable_bases AS
SELECT
    base_key AS reference_key, vocabulary_id AS base_vocabulary_id, piece_count AS base_piece_count, tokens,
    hash(vocabulary_id, piece_count, tokens) AS base_content
FROM possible_bases;

CREATE TEMPORARY TABLE compared_folders AS
SELECT
    found_bases.* EXCLUDE (task),
    base_content,
    coalesce(task, if(is_translation_class, 'translation', NULL)) AS task,
    hash(token_set_id, vocabulary_id, vocabulary_size, family, task_prompt, base_content, task, is_translation_class) AS custom_key
FROM found_bases
JOIN inputs USING (input_key)
JOIN (SELECT input_id, bool_or(is_translation_class) AS is_translation_class FROM known_release_rows GROUP BY ALL) USING (input_id)
-- A stock tokenizer is held against itself.
LEFT JOIN comparable_bases ON reference_key = if(base_basis = 'is a stock tokenizer', own_key, base_key);

CREATE TEMPORARY TABLE folder_bases AS
SELECT repo_id, subfolder, base_key, base_basis, unread_base, custom_key, base_content IS NOT NULL AS has_base FROM compared_folders;

-- The tokens that are custom, or may be. 6_purposes.sql says what they are for.
CREATE TEMPORARY TABLE new_tokens AS
WITH contents AS (SELECT DISTINCT ON (base_content) * FROM comparable_bases),

comparisons AS (
    SELECT
        custom_key, token_set_id, vocabulary_size, family, task, task_prompt, base_content, base_piece_count,
        -- With no vocabulary of its own at hand, it is taken to have its base's.
        coalesce(vocabulary_id = base_vocabulary_id, vocabulary_id IS NULL) AS has_same_vocabulary
    FROM (SELECT DISTINCT ON (custom_key) custom_key, input_key, task, base_content FROM compared_folders)
    JOIN inputs USING (input_key)
    LEFT JOIN contents USING (base_content)
)

SELECT
    custom_key, family, task, token, kind, style, name, is_paired,
    coalesce(token_id, written_id) AS token_id,
    coalesce(token = task_prompt, false) AS is_prompt,
    -- Only the pieces of the base's vocabulary could tell whether it has a word that is a piece of another.
    if(base_content IS NULL OR kind = 'word' AND NOT has_same_vocabulary AND token_id < vocabulary_size, NULL, true) AS is_custom
FROM comparisons
JOIN token_sets USING (token_set_id)
ANTI JOIN (SELECT base_content, unnest(tokens) AS token FROM contents) USING (base_content, token)
WHERE NOT coalesce(has_same_vocabulary AND token_id < base_piece_count, false)
    AND (base_content IS NOT NULL OR kind NOT IN ('core', 'sentinel'));

DROP TABLE found_bases;
DROP TABLE compared_folders;
