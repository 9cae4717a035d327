-- Checks: An added token is a space, or white space that the normalizer turns into one, as T5's does with a
--   newline. It then stands in for every space of every text. One that the normalizer removes altogether matches
--   everywhere, and cuts every word into letters.
-- Severity: warning
-- Affects: 4.x, 5.x
-- Remedy: Add white space as AddedToken(text, normalized=False), and never a single space.
SELECT
    input_id,
    space_takers != [] AS fires,
    if(
        space_takers[1].detail IS NULL,
        'every plain space becomes the added token ',
        'every word is cut into letters, since the normalizer leaves nothing of the added token '
    ) || some_of([to_json(t.token)::VARCHAR FOR t IN space_takers IF t.detail IS NOT DISTINCT FROM space_takers[1].detail])
        AS message,
    [
        seen(added_tokens_source, to_json(t.token), 'a match for ' || coalesce(t.detail, 'a space'), 'a text of its own')
        FOR t IN space_takers
    ] AS evidence
FROM facts
