-- Question: Which base does each tokenizer derive from?
-- Grain: the repo of a declared or stock base; a stock tokenizer counts for itself
-- Chapter: lineage
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos derive from {answer}
-- Featured: yes
WITH answers AS (
    SELECT coalesce(base.repo_id, if(has_base, own.repo_id, 'unknown')) AS answer, own.*
    FROM tokenizer_folders AS own
    LEFT JOIN base_folders AS base USING (base_key)
    WHERE is_counted
)

FROM shares('answers')
ORDER BY repos DESC, answer
