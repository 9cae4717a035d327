"""Presents query results: tables, plots and the report. Nothing here counts anything."""
