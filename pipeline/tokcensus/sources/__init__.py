"""Reads tokenizers as whole files: from folders, Hub caches and single Hub repos."""
