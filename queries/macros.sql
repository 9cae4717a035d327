-- Shorthand that the rules, the kept tables and the views share.

-- A condition that may fire on what is at hand, but passes only if all its input is there.
CREATE MACRO checked_if(has_input, condition) AS CASE WHEN condition OR has_input THEN condition END;

-- One piece of a finding's evidence: where the fault lies, what stands there, and what should.
CREATE MACRO seen(in_file, at_key, found, expected) AS
    {'file': in_file::VARCHAR, 'key': at_key::VARCHAR, 'found': found::VARCHAR, 'expected': expected::VARCHAR};

CREATE MACRO in_config(at_key, found, expected) AS [seen('tokenizer_config.json', at_key, found, expected)];

CREATE MACRO some_of(items) AS
    left(array_to_string(items[:5], ', '), 400) || if(len(items) > 5, concat(' and ', len(items) - 5, ' more'), '');

CREATE MACRO describe_damage(damage) AS array_to_string([d.file || ': ' || d.cause FOR d IN damage], '; ');

CREATE MACRO without_separators(name) AS regexp_replace(lower(name), '[\s\pZ_./:-]', '', 'g');

-- The words of a name such as item_quantity, itemQuantity or line1, in lower case and each between spaces.
CREATE MACRO spaced_words(name) AS ' ' || array_to_string(
    regexp_extract_all(lower(regexp_replace(name, '(\p{Ll})(\p{Lu})', '\1 \2', 'g')), '[\pL\pM]+|\pN+'), ' '
) || ' ';

-- Keeps the last part of each absolute path. Its folders may have a space in their names, or any if it is quoted.
CREATE MACRO without_paths(message) AS regexp_replace(
    regexp_replace(message, '(["''])(~?/|[A-Za-z]:[\\/])[^"'']*[\\/]', '\1…/', 'g'),
    '(^|[\s(=])(~?/\w|[A-Za-z]:[\\/])((\S* [^\s\\/]+[\\/])+(\S*[\\/])?|\S*[\\/])', '\1…/', 'g'
);

CREATE MACRO owner_of(repo_id) AS split_part(repo_id, '/', 1);

CREATE MACRO location(repo_id, subfolder) AS concat_ws('/', repo_id, nullif(subfolder, ''));

-- A release may pick another class for a name on the Hub, so the same files under such a name are another input.
CREATE MACRO named_fileset(fileset_id, repo_id) AS
    if(regexp_matches(lower(repo_id), getvariable('listed_names')), fileset_id || '@' || lower(repo_id), fileset_id);

-- A cast alone would take 'infinity', 'epoch' and years that no calendar library holds.
CREATE MACRO creation_time(text) AS
    if(try_cast(text AS TIMESTAMP) BETWEEN '2000-01-01' AND '2100-01-01', try_cast(text AS TIMESTAMP), NULL);

-- The release behind the public names that end in _v4 and _v5: the newest profile of that major version.
CREATE MACRO newest(major) AS getvariable('newest_' || major);

-- `outcomes` maps each release to its predicted outcome. A stub loads.
CREATE MACRO loads_under(outcomes, major) AS outcomes[newest(major)] != 'fails';

CREATE MACRO breaks_under(breaks, may_break, major) AS
    checked_if(newest(major) NOT IN may_break, newest(major) IN breaks);

-- Owners are counted as bits, 64 to a block, which is several times quicker than count(DISTINCT).
CREATE MACRO block_of(owner_key) AS owner_key >> 6;
CREATE MACRO bit_of(owner_key) AS 1::UBIGINT << (owner_key & 63)::UBIGINT;

-- The numbers of a release. Null for a checkout, a git build, an existing environment or a pre-release.
CREATE MACRO release_version(label) AS
    CASE WHEN regexp_full_match(label, '\d+(\.\d+)+') THEN try_cast(string_split(label, '.') AS INTEGER[]) END;

CREATE MACRO release_of(label) AS regexp_extract(label, '^\d+\.\d+');

CREATE MACRO release_order(release) AS try_cast(string_split(release, '.') AS INTEGER[]);

-- Gathers one input's rows of `input_outcomes`, the oldest release first.
CREATE MACRO outcome_list(release, transformers, outcome, basis, reason) AS list(
    {'release': release, 'transformers': transformers, 'outcome': outcome, 'basis': basis, 'reason': reason}
    ORDER BY release_order(release)
);

CREATE MACRO has_hub_name(found_by) AS getvariable('has_hub_names') AND found_by != 'path';

-- The twin of `FolderToLoad.id`. A fileset and a cached model may each end in @ and more.
CREATE MACRO folder_id(fileset_id, hub_name, subfolder) AS
    concat(split_part(fileset_id, '@', 1), ' ', split_part(hub_name, '@', 1), '/', subfolder);

CREATE MACRO did_load(outcome) AS CASE WHEN outcome = 'loads' THEN true WHEN outcome IN ('fails', 'crash') THEN false END;

CREATE MACRO real_outcome(loads, ordinary_tokens, is_tiny) AS CASE
    WHEN NOT loads THEN 'fails'
    WHEN loads AND is_tiny THEN 'works'
    WHEN loads AND ordinary_tokens IS NOT NULL THEN if(ordinary_tokens > getvariable('stub_tokens'), 'works', 'stub')
END;

CREATE MACRO upgrade_effect(verdict, ids_change) AS CASE
    WHEN verdict = 'broken' THEN 'breaks'
    WHEN verdict = 'fixed' THEN 'starts to work'
    WHEN verdict = 'fails' THEN 'stays broken'
    WHEN ids_change = 'none' THEN 'keeps its ids'
    WHEN ids_change = 'ties' THEN 'differs by ties only'
    ELSE 'changes ' || ids_change
END;

CREATE MACRO why_not_compared(verdict, cause, before, after) AS CASE verdict
    WHEN 'broken' THEN 'it does not work under ' || after
    WHEN 'fixed' THEN 'it does not work under ' || before
    WHEN 'fails' THEN if(before = 'tokenizer.json', 'it does not work under ' || after, 'it works under neither build')
    ELSE cause
END;

CREATE MACRO why_no_comparison(is_single_file, has_unread_config, was_loaded) AS CASE
    WHEN was_loaded THEN 'it has been loaded, but not compared under a pair of builds, or not under this pair'
    WHEN is_single_file THEN 'it was not loaded, since the rest of its folder is not at hand'
    WHEN has_unread_config THEN 'it was not loaded, since its config.json was not downloaded'
    ELSE 'it was not loaded'
END;

-- No chain of bases is followed further back.
CREATE MACRO most_ancestors() AS 30;

-- The traits of a T5 whose origin is traced. A value that is not known is null.
CREATE MACRO sentinel_traits(extra_ids, sentinel_count, sentinel_order) AS [
    {'trait': 'extra_ids', 'value': extra_ids::VARCHAR},
    {'trait': 'sentinel count', 'value': sentinel_count::VARCHAR},
    {'trait': 'sentinel order', 'value': nullif(sentinel_order, 'unknown')}
];

-- The short id tells two schemas apart where a plot has room only for their ends.
CREATE MACRO schema_label(fields, schema_id) AS array_to_string(fields, ', ') || ' [' || left(schema_id, 8) || ']';

-- The traits that are followed over time, a column each. Null means that the tokenizer is not in that trait's total.
CREATE MACRO tracked_traits(folders) AS TABLE
WITH by_input AS (
    SELECT
        input_key,
        if(family = 't5', coalesce(extra_ids = 100, false), NULL) AS "extra_ids = 100",
        if(family = 't5', sentinel_order = 'reversed', NULL) AS "reversed sentinels",
        tag_pair_count > 0 AS "paired tags",
        coalesce(NOT loads_under(predicted, 4), false) AS "a predicted failure on 4.57",
        coalesce(NOT loads_under(predicted, 5), false) AS "a predicted failure on 5",
        effect = 'breaks' AS "a break",
        effect = 'changes ordinary text' AS "other ids on ordinary text"
    FROM query_table('inputs')
    LEFT JOIN (
        FROM query_table('input_comparisons') WHERE EXISTS (FROM query_table('compared_builds') WHERE basis = 'verified')
    ) USING (input_key)
)

SELECT
    year(created_at) AS year, repo_key, folder_key, by_input.* EXCLUDE (input_key),
    if(has_base, custom_key IN (SELECT custom_key FROM query_table('custom_tokens') WHERE is_custom), NULL) AS "custom tokens"
FROM query_table(folders)
JOIN by_input USING (input_key)
WHERE is_counted;

-- An upgrade goes by the major version that it leads to, so that its series lasts as new releases come out.
CREATE MACRO trait_label(trait, before, after) AS
    if(trait IN ('a break', 'other ids on ordinary text'), concat(trait, ' from ', release_of(before), ' to ',
        if(split_part(before, '.', 1) = split_part(after, '.', 1), release_of(after), split_part(after, '.', 1))), trait);
