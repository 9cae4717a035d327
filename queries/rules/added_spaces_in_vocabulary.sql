-- Checks: Runs of white space are added tokens and also pieces of the vocabulary, as in GPT-NeoX. They are cut out of
--   a text only from tokenizers 0.14 on, so a model that was trained earlier saw other ids for indented text.
-- Severity: info
-- Affects: 4.34 and later
-- Remedy: Nothing, if the model was trained under 4.34 or later. Otherwise see which ids its training used:
--   `tokcensus verify --transformers 4.33 latest`.
SELECT
    input_id,
    blank_added_pieces != [] AS fires,
    concat(
        'the added tokens ', some_of([to_json(t.token)::VARCHAR FOR t IN blank_added_pieces]), ' are also in the vocabulary, ',
        'and are matched only from tokenizers 0.14 (transformers 4.34), so older training saw other ids'
    ) AS message,
    [seen(added_tokens_source, t.token, 'an added token', 'a piece only') FOR t IN blank_added_pieces] AS evidence
FROM facts
