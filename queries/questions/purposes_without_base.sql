-- Question: Where no base is known, what are the added tokens for?
-- Grain: a purpose; a repo may have several
-- Chapter: tags
-- Order: 4
-- Population: repos with added tokens and no known base
-- Finding: With no known base, what added tokens are mostly for: {leaders}
-- Note: These tokens may be custom, or may have come with a base. Core tokens and sentinels are left out.
-- Empty: Every tokenizer with such tokens has a known base.
-- Headline: in place of tag_purposes
WITH answers AS (
    SELECT purpose AS answer, *
    FROM tokenizer_folders
    JOIN (SELECT DISTINCT custom_key, purpose FROM custom_tokens) USING (custom_key)
    WHERE is_counted AND NOT has_base
)

FROM shares('answers')
ORDER BY repos DESC, answer
