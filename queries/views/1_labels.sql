-- Names and labels that several queries share.

-- A numbered series within a group of tokens counts as one name, or Whisper's 1,501 timestamps would drown all else.
CREATE MACRO marker_name(token, group_key) AS if(
    count(*) OVER (PARTITION BY group_key, regexp_replace(token, '\d+', 'N', 'g')) > 5, regexp_replace(token, '\d+', 'N', 'g'), token
);

CREATE MACRO origin_label(trait, value, origin, inherited_from) AS concat(
    CASE trait
        WHEN 'extra_ids' THEN 'extra_ids = ' || value
        WHEN 'sentinel count' THEN value || if(value = '1', ' sentinel', ' sentinels')
        WHEN 'sentinel order' THEN if(value IN ('none', 'single'), 'no', value) || ' sentinel order'
        ELSE 'tags'
    END,
    CASE origin WHEN 'inherited' THEN ' inherited from ' || inherited_from WHEN 'introduced' THEN ' introduced' ELSE ' of unknown origin' END
);

-- Every Donut tokenizer has these, so as a prompt they name no task.
CREATE MACRO prompt_label(task_prompt) AS
    CASE WHEN task_prompt IN ('<s>', '</s>', '<pad>', '<unk>') THEN 'no prompt' ELSE coalesce(task_prompt, 'unknown') END;

-- What it means that this part of the pipeline explains other ids.
CREATE MACRO plain_cause(part) AS CASE part
    WHEN 'normalizer' THEN 'text is normalized differently'
    WHEN 'pre-tokenizer' THEN 'text is split into words differently'
    WHEN 'model' THEN 'words are split into pieces differently'
    WHEN 'model''s rounding' THEN 'equally good splits change places'
    WHEN 'post-processor' THEN 'other special tokens surround the text'
    WHEN 'added tokens' THEN 'added tokens are matched differently'
    WHEN 'chat template' THEN 'another chat template is loaded'
    WHEN 'tokenizers library' THEN 'the tokenizers library itself changed'
    WHEN 'class' THEN 'the Python class behaves differently'
    ELSE part
END;
