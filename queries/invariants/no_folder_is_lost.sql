-- Holds: Each folder of the crawl is a tokenizer or a bare model
SELECT
    (SELECT count(*) FROM tokenizer_folders) + (SELECT count(*) FROM bare_models) AS found,
    (SELECT count(*) FROM crawl_folders) AS expected
WHERE found != expected
