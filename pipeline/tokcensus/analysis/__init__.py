"""Opens a crawl for questions, and answers those of `check`, `impact` and `search`."""
