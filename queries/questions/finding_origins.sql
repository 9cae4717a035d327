-- Question: Was a fault inherited from the base tokenizer, or introduced afterwards?
-- Grain: a rule and its origin
-- Chapter: lineage
-- Order: 4
-- Population: repos with a warning or an error
-- Finding: Commonest origin: {answer} ({share} of repos with a fault)
-- Absent: .*: (unknown|no base)
WITH answers AS (
    SELECT concat(code, ': ', origin) AS answer, * FROM folder_findings WHERE is_counted AND severity != 'info'
)

FROM shares('answers')
ORDER BY repos DESC, answer
