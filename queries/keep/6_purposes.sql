-- Says what each new token is for, by its shape, its neighbours and the repo's task. The first rule that fits decides.
CREATE MACRO has_word(words, choices) AS regexp_matches(words, ' (' || choices || ') ');

-- What a token's own text shows, worked out once for each distinct token.
CREATE TEMPORARY TABLE token_shapes AS
WITH spelled AS (
    SELECT
        token,
        spaced_words(token) AS words,
        regexp_replace(token, '\d+', 'N', 'g') AS series,
        regexp_full_match(token, '(?s)▁?(<.*\pL.*>|<.*\d.*>|\[/?[\pL\d].*[\pL\d]\]|\[\pL\]|__.+__|>>.+<<|⟦.+⟧|【.+】|###.+)') AS is_marker
    FROM (SELECT DISTINCT token FROM new_tokens)
)

SELECT
    *,
    regexp_matches(words, '^ (un ?used|reserved|dummy|placeholder|madeupword|special|extra token|additional|spare|pad|padding)( \pL+)* \d+ $')
        OR regexp_full_match(words, ' (unk \d+|(s )?notused|pad|padding|unk|unused|dummy) ') AND (is_marker OR contains(token, '<'))
        OR is_marker AND has_word(words, 'reserved|unused') AS is_filler,
    -- Whisper's <|de|>, M2M's __de__, Marian's >>deu<<, mBART's de_DE, NLLB's deu_Latn and MADLAD's <2de>.
    regexp_full_match(token, '__[a-z]{2,3}(_\w+)?__|>>[a-z]{2,3}(_\w+)?<<|[a-z]{2}_[A-Z]{2}|[a-z]{3}_[A-Z][a-z]{3}|<2[a-z]{2,3}(_\w+)?>')
        OR is_marker AND regexp_full_match(words, ' (lang|language|to|2) [a-z]{2,3} ') AS is_language_code,
    regexp_full_match(token, '(<\|?|\[)[a-zA-Z]{2,3}([-_][a-zA-Z]{2,4})?(\|?>|\])') AS may_be_language_code,
    may_be_language_code AND regexp_matches(
        words, '^ (ar|bn|cs|da|de|el|en|es|fa|fi|fr|he|hi|hu|it|ja|ko|nl|pl|pt|ro|ru|sv|sw|ta|th|tr|uk|ur|vi|zh) '
    ) AS names_a_language,
    is_marker AND regexp_full_match(words, ' (url|link|hashtag|mention|email|phone|number|num) ') AS stands_for_a_value,
    is_marker AND has_word(
        words,
        'user|usr|assistant|system|sys|human|bot|gpt|speaker|inst|im|turn|header|eot|eom|tools?|function|think|thinking|'
        || 'reasoning|observation|prompter'
    ) AS is_role,
    is_marker AND has_word(words, 'image|img|vision|video|audio') AS is_medium,
    regexp_full_match(token, '[\s\pZ▁ĠĊĉ]+|\\[nrt]|[{}<>\[\]()\\^~`|&=!+*/%;#@$_-]{1,3}|\\[a-zA-Z]+(\{\w*\}?)?')
        OR is_marker AND has_word(words, 'fim|code|indent|dedent|new ?line|nl|tab|space|br|jupyter|filename|repo ?name|commit') AS is_code,
    is_marker AND regexp_full_match(words, ' (s|cls|bos|eos|(start|end|begin) ?of ?\pL+|(\pL+ )?(sep|separator|hl|highlight)( \d+)?) ') AS is_separator,
    is_marker AND has_word(words, 'start|end|begin|mask|ent|entity|e \d|subj|obj|triplet')
        OR regexp_full_match(token, '[<\[]?[BIES]-[A-Z]\w+[>\]]?') AS is_span_mark,
    is_marker AND has_word(words, 'task|summarize|translate|paraphrase|classify|generate|transcribe|caption|ocr|nlu|nlg|s 2 s') AS is_task_name,
    is_marker AND has_word(words, 'label|positive|negative|neutral|yes|no|true|false|entailment|contradiction') AS is_label_name
FROM spelled;

CREATE TABLE custom_tokens AS
WITH among_neighbours AS (
    SELECT
        *,
        count(*) OVER (PARTITION BY custom_key, series) AS series_length,
        count(*) FILTER (may_be_language_code AND NOT is_paired) OVER neighbours AS short_codes,
        count(*) FILTER (names_a_language AND NOT is_paired) OVER neighbours AS languages,
        bool_or(is_role AND series = token) OVER neighbours AS is_beside_roles,
        bool_or(stands_for_a_value AND NOT is_paired) OVER neighbours AS is_beside_values,
        family = 'donut' OR coalesce(task IN ('document-question-answering', 'image-to-text'), false)
            -- Many pairs, some with names such as line_item_amount, are the keys of a record.
            OR task IS DISTINCT FROM 'token-classification'
            AND count(*) FILTER (kind = 'open_tag' AND NOT is_role) OVER neighbours >= 5
            AND bool_or(kind = 'open_tag' AND NOT is_role AND regexp_matches(name, '\p{Ll}_\p{Ll}')) OVER neighbours AS reads_documents
    FROM new_tokens
    JOIN token_shapes USING (token)
    WINDOW neighbours AS (PARTITION BY custom_key)
)

SELECT
    custom_key, token, kind, style, name, is_paired, is_custom,
    CASE
        WHEN kind = 'task_prompt' OR is_prompt AND kind != 'core' AND NOT is_paired THEN 'task prompt'
        WHEN kind IN ('open_tag', 'close_tag') AND (style = '<s_x>' OR reads_documents AND NOT is_role AND NOT is_medium) THEN 'document field'
        WHEN kind = 'self_closing_tag' THEN if(is_separator, 'separator or highlight', 'class label')
        WHEN is_filler THEN 'filler'
        WHEN kind = 'sentinel' THEN 'span or entity mark'
        WHEN is_language_code THEN 'language code'
        WHEN is_separator THEN 'separator or highlight'
        WHEN NOT is_paired AND (may_be_language_code AND short_codes >= 20 OR names_a_language AND (languages > 1 OR task = 'translation'))
            THEN 'language code'
        WHEN series_length >= 10 AND (is_marker OR series != 'N') AND NOT is_paired THEN 'position or codebook'
        -- In text from social media, <user> stands for a name, as <url> does for an address.
        WHEN NOT is_paired AND (stands_for_a_value OR is_beside_values AND words = ' user ') THEN 'span or entity mark'
        WHEN is_role OR is_medium AND NOT is_paired THEN 'chat or tool role'
        WHEN is_code THEN 'code and white space'
        WHEN kind IN ('open_tag', 'close_tag') OR is_span_mark THEN 'span or entity mark'
        WHEN is_task_name THEN 'task prompt'
        WHEN is_label_name OR is_marker AND task IN ('text-classification', 'image-classification') THEN 'class label'
        WHEN is_marker AND task = 'token-classification' THEN 'span or entity mark'
        -- A marker that is named after a part of the input, such as <question> or [history], stands before that part.
        WHEN is_marker AND has_word(
            words,
            'question|answer|context|history|knowledge|title|text|input|output|source|target|query|passage|document|'
            || 'summary|abstract|response|prompt|instruction|table|schema|col|row|persona|profile|topic|keywords?|goal'
        ) THEN 'separator or highlight'
        WHEN is_marker AND is_beside_roles THEN 'chat or tool role'
        WHEN NOT is_marker AND NOT regexp_matches(token, '^<\pL.*>') THEN 'domain word'
        ELSE 'unknown'
    END AS purpose
FROM among_neighbours;

DROP TABLE new_tokens;
