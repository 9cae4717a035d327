-- Names and labels that several queries share.
CREATE MACRO is_base_prompt(token) AS token IN ('<s_iitcdip>', '<s_synthdog>');

CREATE MACRO verdict_label(loads) AS CASE WHEN loads THEN 'loads' WHEN NOT loads THEN 'fails' ELSE 'unknown' END;

-- The short id tells two schemas apart where a plot has room only for their ends.
CREATE MACRO schema_label(fields, schema_id) AS array_to_string(fields, ', ') || ' [' || left(schema_id, 8) || ']';

CREATE MACRO flag_label(flag, is_on_all, is_on_any) AS CASE
    WHEN is_on_all THEN flag
    WHEN is_on_any THEN 'partly ' || flag
    WHEN NOT is_on_any THEN 'not ' || flag
    ELSE flag || ' unknown'
END;

CREATE MACRO size_band(n) AS CASE
    WHEN n IS NULL THEN 'unknown'
    WHEN n <= 1 THEN n::VARCHAR
    WHEN n <= 5 THEN '2 to 5'
    WHEN n <= 20 THEN '6 to 20'
    WHEN n <= 100 THEN '21 to 100'
    ELSE 'over 100'
END;
