-- What `verify` found between the newest two releases, numbered once for all the tokenizers that it speaks for.
CREATE OR REPLACE TEMPORARY TABLE page_comparisons AS
SELECT (row_number() OVER (ORDER BY case_id) - 1)::INTEGER AS comparison, *
FROM newest_comparisons
SEMI JOIN placed_comparisons USING (case_id);
