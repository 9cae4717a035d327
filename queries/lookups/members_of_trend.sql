-- Question: Which tokenizers are behind this crawl's rows of `trend`?
-- Grain: an input and a trait that it has
SELECT getvariable('snapshot_id') || ': ' || trait AS answer, input_key FROM input_traits
