"""Observes what a build does with a tokenizer, and compares two observations."""
