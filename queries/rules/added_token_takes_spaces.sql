-- Checks: An added token is a space, or white space that the normalizer turns into one, as T5's does with a line
--   end. It then stands in for every space of every text.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Add white space as AddedToken(text, normalized=False), and never a single space.
SELECT
    input_id,
    space_takers != [] AS fires,
    'every plain space becomes the added token ' || some_of([to_json(t.token)::VARCHAR FOR t IN space_takers]) AS message,
    [seen(added_tokens_source, to_json(t.token), 'a match for a space', 'no such match') FOR t IN space_takers] AS evidence
FROM facts
