-- Question: On which base does each tokenizer build?
-- Grain: the repo of a declared or stock base; a stock tokenizer counts for itself
-- Chapter: lineage
-- Order: 1
-- Population: repos with a surveyed tokenizer
-- Finding: {share} of repos build on the tokenizer of {answer}
-- Note: A stock tokenizer stands for all the models that share it, as t5-small does for t5-base and Flan-T5. Its row says
--   whose tokenizer a repo has, and not whose weights.
-- Featured: yes
WITH answers AS (
    SELECT coalesce(base.repo_id, if(has_base, own.repo_id, 'unknown')) AS answer, own.*
    FROM tokenizer_folders AS own
    LEFT JOIN base_folders AS base USING (base_key)
    WHERE is_counted
)

FROM shares('answers')
ORDER BY repos DESC, answer
