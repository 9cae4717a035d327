-- Puts the table `moved_ids` into `changes`. A moved id is the gravest edit, so it comes first.
UPDATE changes
SET
    detail = concat_ws('; ', summary, nullif(detail, 'the files changed in other ways')),
    facts = list_prepend({'fact': 'moved_ids', 'old': NULL, 'new': summary}, facts)
FROM moved_ids
WHERE changes.repo_id = moved_ids.repo_id AND changes.subfolder = moved_ids.subfolder;

DROP TABLE moved_ids;
