"""Checks one folder, file or repo with the rules and real loads that a crawl uses."""
