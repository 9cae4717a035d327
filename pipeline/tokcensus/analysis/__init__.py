"""Runs the SQL: rules, views and questions."""
