"""Measurements against a Hub on loopback. Run them with `make bench`."""
