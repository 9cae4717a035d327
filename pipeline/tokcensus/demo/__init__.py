"""Constructed tokenizers, for a run without a network. Tests and benchmarks build theirs here too."""
