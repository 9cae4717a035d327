-- Question: What does a repo's page say of each comparison by real loads?
-- Grain: a comparison, as JSON
SELECT to_json({
    'before': before, 'after': after, 'verdict': verdict, 'cause': cause,
    'differences': (differences::JSON::JSON[])[:5],
    'difference_count': json_array_length(differences)
})::VARCHAR
FROM page_comparisons
ORDER BY comparison
