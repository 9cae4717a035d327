-- Checks: A key of tokenizer_config.json is the name of a tokenizer method, so loading raises
--   AttributeError.
-- Severity: error
-- Affects: 4.41 and later, 5.x
-- Remedy: Delete the key; it is an argument of a call and no setting.
SELECT
    profile_id,
    list_sort(list_intersect(config_keys, [
        'add_special_tokens', 'add_tokens', 'apply_chat_template', 'batch_decode',
        'convert_ids_to_tokens', 'convert_tokens_to_ids', 'convert_tokens_to_string', 'decode',
        'encode', 'from_pretrained', 'get_added_vocab', 'get_special_tokens_mask', 'get_vocab',
        'num_special_tokens_to_add', 'pad', 'push_to_hub', 'save_pretrained', 'save_vocabulary',
        'tokenize'
    ])) AS reserved,
    checked_if(has_tokenizer_config IS NOT NULL, reserved != []) AS fires,
    fires AS breaks_v4,
    fires AS breaks_v5,
    concat('tokenizer_config.json has the key ', some_of(reserved)) AS message
FROM facts
