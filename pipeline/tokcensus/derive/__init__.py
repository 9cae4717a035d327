"""Computes what follows from the raw files, once, and keeps it. All of it can be thrown away."""
