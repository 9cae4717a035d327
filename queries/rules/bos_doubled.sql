-- Checks: The chat template writes the BOS token, and encoding adds one too. So a chat that is rendered as text and
--   then encoded, as many training scripts and servers do, starts with two. Stock Llama 3 and Gemma are like this.
-- Severity: info
-- Affects: 4.x, 5.x
-- Remedy: Encode a rendered chat with add_special_tokens=False, or let apply_chat_template encode it.
SELECT
    input_id,
    checked_if(has_tokenizer_config IS NOT NULL AND NOT is_single_file, doubled_bos IS NOT NULL) AS fires,
    concat(
        'the chat template writes the BOS token ', doubled_bos,
        ' and the post-processor adds it too, so a rendered chat is encoded with it twice'
    ) AS message,
    [seen(
        if('chat_template.jinja' IN files, 'chat_template.jinja', 'tokenizer_config.json'), 'chat_template',
        doubled_bos || ' twice', doubled_bos || ' once'
    )] AS evidence
FROM facts
