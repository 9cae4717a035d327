-- Puts each Donut schema into a family with the schemas that have nearly the same fields.
CREATE TABLE schema_groups AS
WITH datasets (schema_family, fields) AS (VALUES
    ('CORD', [
        'menu', 'nm', 'num', 'unitprice', 'cnt', 'price', 'itemsubtotal', 'vatyn', 'etc', 'sub', 'void_menu', 'sub_total',
        'subtotal_price', 'discount_price', 'service_price', 'othersvc_price', 'tax_price', 'total', 'total_price', 'total_etc',
        'cashprice', 'changeprice', 'creditcardprice', 'emoneyprice', 'menutype_cnt', 'menuqty_cnt'
    ]),
    ('SROIE', ['company', 'date', 'address', 'total']),
    ('DocVQA', ['question', 'answer'])
),

crawled_schemas AS (
    SELECT schema_id, schema_label(any_value(fields), schema_id) AS schema_family, any_value(fields) AS fields, sum(repos) AS repos
    FROM inputs
    LEFT JOIN input_repos USING (input_key)
    WHERE family = 'donut' AND schema_id IS NOT NULL
    GROUP BY schema_id
),

-- The public datasets first, and then the most widespread.
ranked AS MATERIALIZED (
    SELECT
        row_number() OVER (ORDER BY schema_id IS NOT NULL, repos DESC NULLS LAST, schema_family) AS rank,
        schema_id,
        schema_family,
        list_distinct([without_separators(field) FOR field IN fields]) AS names
    FROM (FROM datasets UNION ALL BY NAME FROM crawled_schemas)
),

held AS MATERIALIZED (SELECT rank, len(names) AS size, unnest(names) AS name FROM ranked),

-- Only the first 1,000 can found a family, or every schema with a `total` would meet every other.
alike AS MATERIALIZED (
    SELECT own.rank, other.rank AS other_rank, count(*) / (own.size + other.size - count(*)) AS jaccard
    FROM held AS own
    JOIN held AS other ON own.name = other.name AND other.rank < own.rank AND other.rank <= 1000
    GROUP BY own.rank, other.rank, own.size, other.size
    HAVING jaccard >= 0.6
),

-- A schema that is like an earlier one founds no family, so that no chain of small steps joins unlike schemas.
nearest_founders AS (
    SELECT rank, arg_min(other_rank, (-jaccard, other_rank)) AS founder_rank
    FROM alike
    WHERE other_rank NOT IN (SELECT rank FROM alike)
    GROUP BY rank
)

SELECT own.schema_id, founder.schema_family
FROM ranked AS own
LEFT JOIN nearest_founders USING (rank)
JOIN ranked AS founder ON founder.rank = coalesce(founder_rank, own.rank)
WHERE own.schema_id IS NOT NULL;
