-- Question: Which folders and repos are behind each row of a figure?
-- Grain: an answer
-- Given: members
SELECT answer, list(entry) AS numbers
FROM members
JOIN page_entries AS entries
    ON entries.repo_key = members.repo_key AND entries.folder_key IS NOT DISTINCT FROM members.folder_key
WHERE answer IS NOT NULL AND NOT entries.is_copy
GROUP BY ALL
