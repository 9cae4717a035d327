-- One row for each tag name of a token set, with its two halves side by side.
CREATE TABLE tag_names AS
SELECT
    token_set_id,
    style,
    name,
    bool_or(is_paired) AS is_paired,
    any_value(token) FILTER (kind = 'close_tag') AS closer,
    min(coalesce(token_id, written_id)) FILTER (kind = 'open_tag') AS opener_id,
    min(coalesce(token_id, written_id)) FILTER (kind = 'close_tag') AS closer_id,
    bool_or(is_special) AS is_special,
    bool_or(is_normalized) AS is_normalized
FROM token_sets
WHERE kind IN ('open_tag', 'close_tag')
GROUP BY token_set_id, style, name;

-- The runs of digits must match too, so that 1.1 and 11 stay two names.
CREATE TABLE near_duplicate_names AS
WITH names AS (
    SELECT name, without_separators(name) AS plain, regexp_extract_all(name, '\d+') AS numbers
    FROM (SELECT DISTINCT name FROM tag_names)
),

ambiguous AS (
    FROM names QUALIFY count(*) OVER (PARTITION BY plain, numbers) > 1
)

SELECT token_set_id, string_agg(name, ' and ' ORDER BY name) AS spellings
FROM tag_names
JOIN ambiguous USING (name)
GROUP BY token_set_id, style, plain, numbers
HAVING count(DISTINCT lower(name)) > 1;
