"""Turns the raw files of one folder into facts. Judging them is left to SQL."""
