-- Numbers the records of origins and custom tokens. Those of one base are neighbours, so that they compress well.
CREATE OR REPLACE TEMPORARY TABLE page_ancestries AS
SELECT (row_number() OVER (ORDER BY base_key, base_basis, origin_key) - 1)::INTEGER AS ancestry, * FROM origin_keys;
