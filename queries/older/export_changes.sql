-- An export of format 1 has one kind of change for repos that entered and left, and does not count their tokenizers.
CREATE OR REPLACE VIEW kept_changes AS
SELECT
    * REPLACE (if(change = 'scope', if(repo_id IN (SELECT repo_id FROM crawl_repos), 'entered', 'left'), change) AS change),
    NULL::INTEGER[] AS tokenizer_keys
FROM old_changes;
