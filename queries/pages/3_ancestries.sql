-- One row for all the tokenizers that have the same input and base, and so the same origins.
CREATE OR REPLACE TEMPORARY TABLE page_ancestries AS
SELECT
    (row_number() OVER (ORDER BY input, base_key, base_basis, unread_base, custom_key) - 1)::INTEGER AS ancestry,
    input_key, base_key, base_basis, unread_base, custom_key,
    min(folder_key) AS folder_key
FROM tokenizer_folders
JOIN page_inputs USING (input_key)
GROUP BY input, input_key, base_key, base_basis, unread_base, custom_key;
