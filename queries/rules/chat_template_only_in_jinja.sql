-- Checks: The chat template is only in chat_template.jinja, where recent releases save it. Readers of
--   tokenizer_config.json alone find none.
-- Severity: info
-- Affects: 4.46 and earlier, and some servers and converters
-- Remedy: Nothing, unless such a reader must serve it; then copy the file's text into tokenizer_config.json, under
--   chat_template.
SELECT
    input_id,
    is_template_only_in_file AS fires,
    'the chat template is only in chat_template.jinja, which transformers 4.46 and earlier, and some servers, do not read'
        AS message,
    in_config('chat_template', NULL, 'the text of chat_template.jinja') AS evidence
FROM facts
