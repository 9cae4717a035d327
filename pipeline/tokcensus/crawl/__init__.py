"""Finds repos or local folders, fetches their files, and publishes a snapshot."""
