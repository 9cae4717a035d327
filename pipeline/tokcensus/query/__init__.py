"""Opens a crawl for SQL, and answers `impact` and `search`."""
